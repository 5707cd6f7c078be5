"""What the card says, at each step and about each number. Results are given away only in the notes."""

from collections.abc import Sequence
from dataclasses import replace

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Id, Matrix, Num, Word, math, matrix, numbers_in, total
from nnviz.core.quantity import Quantity
from nnviz.core.steps import Step
from nnviz.i18n import N_, _, ngettext
from nnviz.panels.word2vec.scene.matrices import Block, Strip
from nnviz.panels.word2vec.scene.values import INPUT, OUTPUT, ExampleValues

_MOST_ASKED = 13  # scores on a worksheet. Those of a larger vocabulary are given
# A title and a sentence, for a step or for a step under one objective.
_TEXTS: dict[str | tuple[str, str], tuple[str, str]] = {
    "overview": (
        N_("Two vectors for each word."),
        N_("Training pulls the input vector along its neighbour’s output vector, and against the others."),
    ),
    ("overview", "hierarchical"): (
        N_("Vectors for words and for nodes."),
        N_("Training pulls the input vector along the nodes where the path goes left, and against the rest."),
    ),
    "example": (N_("One example."), N_("Given {inputs}, the network should predict {target}.")),
    "one-hot": (N_("One-hot."), N_("A word enters as a vector of zeros with a single 1, at its own place.")),
    "lookup": (
        N_("The product is a lookup."),
        N_("The zeros cancel every row but one, so a program just reads that row."),
    ),
    "mean": (N_("The context’s mean."), N_("CBOW averages its C input vectors. Their order is lost.")),
    "draw": (
        N_("Draw the negative samples."),
        N_("Words are drawn by count to the power ¾, which lifts the rare ones. The true word is left out."),
    ),
    "path": (
        N_("The path to the word."),
        N_(
            "The output vectors belong to the Huffman tree’s inner nodes. Only those above {target} take "
            "part."
        ),
    ),
    "scores": (N_("Scores."), N_("Each score is the dot product of h with one output vector.")),
    ("predictions", "softmax"): (
        N_("Softmax."),
        N_("The scores become one probability for each word of the vocabulary, and these sum to 1."),
    ),
    ("predictions", "negative"): (
        N_("One sigmoid each."),
        N_("Each rates its own pair as real or noise. They do not sum to 1."),
    ),
    ("predictions", "hierarchical"): (
        N_("One sigmoid each."),
        N_("Each node on the path gives its probability of going left."),
    ),
    "product": (
        N_("Multiply along the path."),
        N_("A turn to the left has probability σ(s), and a turn to the right has the rest, σ(−s)."),
    ),
    "loss": (N_("The loss."), N_("The less probable the network finds {target}, the larger it is.")),
    ("loss", "negative"): (
        N_("The loss."),
        N_("It asks for a 1 from the true word, and a 0 from each drawn word."),
    ),
    "errors": (
        N_("The prediction errors."),
        N_(
            "The error δ is predicted minus observed. Below zero it pulls a vector along h; above, it pushes."
        ),
    ),
    "output gradients": (
        N_("Gradients of the output vectors."),
        N_("Each is h times its own error. A row without a score gets none."),
    ),
    "hidden gradient": (
        N_("The gradient of h."),
        N_("Every scored output vector counts, weighted by its error."),
    ),
    "input gradients": (
        N_("Gradients of the input vectors."),
        N_("Only a row that was looked up gets one. The zeros of x cancel the others."),
    ),
    "output update": (N_("Update the output vectors."), N_("Each number takes a step against its gradient.")),
    "input update": (N_("Update the input vectors."), N_("These are the embeddings that word2vec keeps.")),
    "result": (N_("The loss after the update."), N_("The same example again, with the new vectors.")),
}
_TYPE_OVER = N_("Click it and type, or drag it up and down. Training goes on from your number.")
_GIVEN = {
    "v": (N_("An input vector’s number."), _TYPE_OVER),
    "u": (N_("An output vector’s number."), _TYPE_OVER),
    "y": (N_("A label."), N_("It is 1 for the true word, or where the path goes left. Otherwise it is 0.")),
    "count": _TEXTS["draw"],
}


def _quoted(v: ExampleValues, rows: list[int]) -> str:
    return ", ".join(f"“{v.names[INPUT][row][:30]}”" for row in rows)


def _texts(v: ExampleValues, step: str) -> tuple[str, str]:
    title, text = _TEXTS.get((step, v.objective)) or _TEXTS[step]
    inputs, target = _quoted(v, list(v.example.inputs)), _quoted(v, [v.example.target])
    return _(title), _(text).format(inputs=inputs, target=target)


def _lookup(v: ExampleValues) -> Equation:
    """The first word's one-hot vector times the table's first column. The 1 is never among the dots."""
    table, word, rows = v.vectors[INPUT], v.example.inputs[0], v.rows(INPUT, 12)
    rows = rows if len(rows) <= 5 else [word, *(row for row in rows if row != word)]
    cells = (table[row, 0] if row == word else replace(table[row, 0], id=None) for row in rows)
    terms = [math("# × #", Num(int(cell.id is not None), given=True), cell) for cell in cells]
    result = v.h[0] if len(v.example.inputs) == 1 else Num(table[word, 0].value)
    return Equation(result, total(terms), math("Σ_w x_w v_{w,1}"))


def _in_symbols(v: ExampleValues, strip: Strip) -> Equation:
    """The whole step, as its matrices' names. Its result is what the class can be asked for."""
    *factors, _equals, result = (part.entries if isinstance(part, Block) else part for part in strip)
    symbols = " ".join(f"{{{part.symbol}}}" if isinstance(part, Matrix) else part for part in factors)
    assert isinstance(result, Matrix)
    if isinstance(divisor := factors[-1], str) and divisor.startswith("/ "):
        symbols = rf"\frac{{{symbols.removesuffix(divisor).strip()}}}{{{divisor[2:]}}}"
    used = [number for number in numbers_in(result) if not _is_idle(v, number)]
    return Equation(
        matrix([used], result.symbol), None, math(symbols.replace("( ", "(").replace(" )", ")")), brief=True
    )


def _is_idle(v: ExampleValues, number: Num) -> bool:
    """Whether it is a result in the row of a word that was not looked up."""
    match number.id:
        case Id("gv" | "nv", (row, _)):
            return row not in v.times[INPUT]
    return False


def _worked(v: ExampleValues, step: Step) -> list[Equation]:
    """The entry that stands for all that the step computes."""
    return v.steps.equations(Id(step.computes[-1].name, step.about.place))


def _equations(v: ExampleValues, step: Step) -> list[Equation]:
    target, *inputs = (Word(v.names[INPUT][row]) for row in (v.example.target, *v.example.inputs))
    match step.about.name:
        case "overview" if v.objective == "hierarchical":  # the picture does not show this product
            return [v.tree.probability_equation(v.example.target), v.loss.equation()]
        case "overview":
            return [v.loss.equation()]
        case "example":
            return [Equation(symbols=math("P(# | #)", target, math(", ".join("#" * len(inputs)), *inputs)))]
        case "one-hot":
            rows = v.rows(INPUT, 50)
            added = math(" + ".join([r"\text{one-hot}(#)"] * len(inputs)), *inputs)
            return [Equation(matrix([[v.x[row] for row in rows]], "x"), None, added, brief=len(rows) > 5)]
        case "lookup":
            return [_lookup(v)]
        case "path":
            bits = "".join(map(str, v.recipe.tree.code(v.example.target)))
            return [Equation(symbols=math("# → #", target, Word(bits)))]
        case "product":
            return [v.tree.probability_equation(v.example.target)]
        case "predictions" if v.objective == "softmax" and not v.overflows:
            return [v.exp_sum.equation(), *_worked(v, step)]
        case "result":
            before = Equation(symbols=math("L = #", replace(v.loss[()], symbol="")))
            return [before, *(_worked(v, step) if v.objective == "softmax" else [Equation(v.loss_after[()])])]
    return _worked(v, step)


def narrate(v: ExampleValues, step: Step, strip: Strip, has_target: bool) -> Explanation:
    name = step.about.name
    looked_up = [Id("v", (row, i)) for row in v.times[INPUT] for i in range(v.dimensions)]
    if name == "overview" and not has_target:
        return Explanation(*_texts(v, "lookup"), [_lookup(v)], uses=looked_up)
    if name == "example" and not has_target:
        text = _("A network takes numbers. How does {word} get in?")
        return Explanation(_("One word."), text.format(word=_quoted(v, list(v.example.inputs))))
    equations = _equations(v, step)
    if "=" in strip and not (name == "lookup" and len(v.example.inputs) > 1):
        equations.insert(0, _in_symbols(v, strip))
    uses = looked_up if name in ("lookup", "mean") else ()
    return Explanation(*_texts(v, name), equations, _note(v, name), uses)


def questions(v: ExampleValues, has_targets: bool) -> list[Explanation]:
    """The whole example by hand: every number that a later one needs, and the update of two rows."""
    if not has_targets:
        return [Explanation(_texts(v, "lookup")[0], equations=v.steps.equations(v.h.id))]
    scored, target = v.rows_in_use(OUTPUT, _MOST_ASKED), v.example.target

    def of(quantity: Quantity, *rows: int) -> list[Equation]:
        return v.steps.equations(*(Id(quantity.name, (row,)) for row in rows))

    asked = {"mean" if len(v.example.inputs) > 1 else "lookup": v.steps.equations(v.h.id)}
    if v.objective == "negative" and not v.picked:
        asked["draw"] = [v.power_sum.equation(), *of(v.noise, *scored[1:])]
    asked["scores"] = of(v.z, *scored)
    asked["predictions"] = [v.exp_sum.equation()] if v.objective == "softmax" else []
    asked["predictions"] += of(v.p, *scored)
    if v.objective == "hierarchical":
        lefts = v.recipe.tree.children[scored, 0].tolist()
        rights = [v.tree.branch_equation(node) for node in v.tree.way(target) if node not in lefts]
        asked["product"] = [*rights, v.tree.probability_equation(target)]
    asked |= {
        "loss": [v.loss.equation()],
        "errors": of(v.delta, *scored),
        "output gradients": of(v.gradients[OUTPUT], v.focus),
        "hidden gradient": v.steps.equations(v.gh.id),
        "input gradients": of(v.gradients[INPUT], v.example.inputs[0]),
        "output update": of(v.updated[OUTPUT], v.focus),
        "input update": of(v.updated[INPUT], v.example.inputs[0]),
    }
    return [Explanation(_texts(v, step)[0], equations=equations) for step, equations in asked.items()]


def changed_rows(v: ExampleValues, table: int) -> str:
    count = len(v.changed[table])
    wording = ngettext("{count} of {rows} rows changes", "{count} of {rows} rows change", count)
    return wording.format(count=i18n.integer(count), rows=i18n.integer(len(v.old[table])))


def _note(v: ExampleValues, step: str) -> str:
    size = len(v.example.inputs)
    if step == "one-hot" and size > 1:
        return _("x adds up the one-hot vectors of the context.")
    if step == "lookup" and size > 1:
        return _("This is the first word of the context. Each of the others picks out its row likewise.")
    if step == "lookup":
        return _("There is no bias and no activation here.")
    if step == "draw":
        drawn = v.trace.output_rows[1:].tolist()
        if not drawn:
            return _("The only word that you picked is the true one, so this example has no negatives.")
        wording = _("Picked by hand: {words}.") if v.picked else _("Drawn: {words}.")
        return wording.format(words=_quoted(v, drawn))
    if step == "path":
        return _("Left is bit 0, with label y = 1. Right is bit 1, with y = 0.")
    if step == "product":
        return _("The probabilities of all the words sum to 1, with no sum over the vocabulary.")
    if step == "scores":
        note = _("Dot products: {count}, for a vocabulary of {words}.")
        return note.format(count=len(v.times[OUTPUT]), words=len(v.names[INPUT]))
    if step == "errors" and max(v.times[OUTPUT].values()) > 1:
        return _("m counts how often each word was drawn.")
    if step == "input gradients" and size > 1:
        return _("This is the true gradient of a mean. word2vec and gensim leave the division out.")
    if step in ("output update", "input update"):
        return changed_rows(v, INPUT if step == "input update" else OUTPUT) + "."
    if step == "result":
        before, after = v.trace.loss, v.trace.loss_after
        if after > before:
            return _("The loss rose: the step was too long. Try a smaller learning rate.")
        fall = i18n.number(float(f"{before - after:.2g}"))
        return _("The loss fell by {amount}.").format(amount=fall) if after < before else ""
    return ""


def card(v: ExampleValues, number: Id, equations: Sequence[Equation]) -> Explanation:
    """A computed number has the words of its step."""
    if number.name in _GIVEN:
        title, text = _GIVEN[number.name]
        return Explanation(_(title), _(text), equations)
    return Explanation(*_texts(v, v.steps.order[v.steps.position_of(number)].about.name), equations)
