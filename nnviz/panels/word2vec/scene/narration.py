"""What the card says, at each step and about each number. Results are given away only in the notes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Matrix, Num, Word, math, matrix, numbers_in
from nnviz.i18n import N_, _, ngettext
from nnviz.panels.word2vec.scene.equations import equation, lookup
from nnviz.panels.word2vec.scene.matrices import Block, Strip
from nnviz.panels.word2vec.scene.steps import StepName
from nnviz.panels.word2vec.scene.values import INPUT, KINDS, OUTPUT, ExampleValues

_MOST_ASKED = 13  # scores on a worksheet. Those of a larger vocabulary are given
# A title and a sentence, for a step or for a step under one objective.
_TEXTS: dict[StepName | tuple[StepName, str], tuple[str, str]] = {
    "start": (
        N_("Two tables of vectors."),
        N_(
            "Each word has a row in the first table. Training moves the rows until they predict the "
            "neighbours."
        ),
    ),
    "example": (N_("One example."), N_("Given {inputs}, the network should predict {target}.")),
    "one-hot": (N_("One-hot."), N_("A word enters as a vector of zeros with a single 1, at its own place.")),
    "lookup": (
        N_("The product is a lookup."),
        N_("The zeros cancel every row but one, so a program just reads that row."),
    ),
    "mean": (N_("The context’s mean."), N_("CBOW averages its C input vectors. Their order is lost.")),
    "draw": (
        N_("Draw the negatives."),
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
        N_("The pull and the pushes."),
        N_(
            "The error δ is predicted minus observed. Below zero it pulls a vector along h; above, it pushes."
        ),
    ),
    "output gradients": (
        N_("Gradients of the output vectors."),
        N_("Each is h times its own error. A row without a score gets none."),
    ),
    "hidden gradient": (
        N_("The error flows back to h."),
        N_("Every scored output vector counts, weighted by its error."),
    ),
    "input gradients": (
        N_("Gradients of the input vectors."),
        N_("Only a row that was looked up gets one. The zeros of x cancel the others."),
    ),
    "output update": (N_("Update the output vectors."), N_("Each number takes a step against its gradient.")),
    "input update": (N_("Update the input vectors."), N_("These are the embeddings that word2vec keeps.")),
    "result": (N_("Did it help?"), N_("The same example again, with the new vectors.")),
}
_WORKED: dict[StepName, str] = {  # the kind of number that each step works out in full
    **{KINDS[kind].step: kind for kind in ("noise", "z", "p", "loss", "delta", "loss after")},
    **{KINDS[kind].step: kind for kind in ("gu", "gh", "gv", "nu", "nv")},
    "mean": "h",
}


def _quoted(v: ExampleValues, rows: list[int]) -> str:
    return ", ".join(f"“{v.names[INPUT][row][:30]}”" for row in rows)


def _texts(v: ExampleValues, step: StepName) -> tuple[str, str]:
    title, text = _TEXTS.get((step, v.objective)) or _TEXTS[step]
    inputs, target = _quoted(v, list(v.example.inputs)), _quoted(v, [v.example.target])
    return _(title), _(text).format(inputs=inputs, target=target)


def _worked(v: ExampleValues, kind: str) -> Equation:
    """The number of this kind that stands for them all: the true word's, in the first dimension."""
    row = v.example.inputs[0] if KINDS[kind].table == INPUT else v.focus
    if kind == "noise":
        row = int(v.trace.output_rows[-1])
    return equation(v, kind, *(row, 0)[KINDS[kind].table is None :][: v.arrays[kind].ndim])


def _in_symbols(v: ExampleValues, strip: Strip) -> Equation:
    """The whole step, as its matrices' names. Its result is what the class can be asked for."""
    *factors, _equals, result = (part.entries if isinstance(part, Block) else part for part in strip)
    symbols = " ".join(f"{{{part.symbol}}}" if isinstance(part, Matrix) else part for part in factors)
    assert isinstance(result, Matrix)
    ids: list[tuple[Any, Num]] = [(number.id, number) for number in numbers_in(result)]
    used = (number for id, number in ids if id[0] not in ("gv", "nv") or id[1] in v.times[INPUT])
    return Equation(
        matrix([used], result.symbol), None, math(symbols.replace("( ", "(").replace(" )", ")")), brief=True
    )


def narrate(v: ExampleValues, step: StepName, strip: Strip, has_target: bool) -> Explanation:
    title, text = _texts(v, step)
    first, size = v.example.inputs[0], len(v.example.inputs)
    target, *inputs = (Word(v.names[INPUT][row]) for row in (v.example.target, *v.example.inputs))
    equations = [_worked(v, _WORKED[step])] if step in _WORKED else []
    if step in ("start", "example") and has_target:
        chance = math(f"P(# | {', '.join('#' * size)})", target, *inputs)
        equations = [Equation(symbols=chance)] if step == "example" else [_worked(v, "loss")]
        if step == "start" and v.objective == "hierarchical":  # the picture does not show this product
            equations.insert(0, v.tree.probability_equation(v.example.target))
    elif step == "start":
        title, text = _texts(v, "lookup")
        equations = [lookup(v, first, v("h", 0))]
    elif step == "example":
        title, text = _("One word."), _("A network takes numbers. How does {word} get in?")
        text = text.format(word=_quoted(v, [first]))
    elif step == "one-hot":
        rows = v.rows(INPUT, 50)
        x = matrix([[v("x", row) for row in rows]], "x")
        added = math(" + ".join([r"\text{one-hot}(#)"] * size), *inputs)
        equations = [Equation(x, None, added, brief=len(rows) > 5)]
    elif step == "lookup":
        equations = [lookup(v, first, v("h", 0) if size == 1 else Num(v("v", first, 0).value))]
    elif step == "path":
        bits = "".join(map(str, v.recipe.tree.code(v.example.target)))
        equations = [Equation(symbols=math("# → #", target, Word(bits)))]
    elif step == "product":
        equations = [v.tree.probability_equation(v.example.target)]
    elif step == "predictions" and v.objective == "softmax" and equations[0].formula:
        equations.insert(0, equation(v, "exp sum"))
    if "=" in strip and not (step == "lookup" and size > 1):
        equations.insert(0, _in_symbols(v, strip))
    if step == "result":
        before = Equation(symbols=math("L = #", replace(v("loss"), symbol="")))
        equations = [before, equations[0] if v.objective == "softmax" else Equation(v("loss after"))]
    looked_up = [("v", row, i) for row in v.times[INPUT] for i in range(v.dimensions)]
    looks_up = step in ("lookup", "mean") or (step == "start" and not has_target)
    return Explanation(title, text, equations, _note(v, step), looked_up if looks_up else ())


def questions(v: ExampleValues) -> list[Explanation]:
    """The whole example by hand: every number that a later one needs, and the update of two rows."""
    columns, scored = range(v.dimensions), v.rows_in_use(OUTPUT, _MOST_ASKED)
    word, size = v.example.inputs[0], len(v.example.inputs)

    def of(kind: str, places: Iterable[int], *row: int) -> list[Equation]:
        return [equation(v, kind, *row, place) for place in places]

    asked: dict[StepName, list[Equation]] = {"mean" if size > 1 else "lookup": of("h", columns)}
    if v.objective == "negative" and not v.picked:
        asked["draw"] = [equation(v, "power sum"), *of("noise", scored[1:])]
    asked["scores"] = of("z", scored)
    asked["predictions"] = [equation(v, "exp sum")] if v.objective == "softmax" else []
    asked["predictions"] += of("p", scored)
    if v.objective == "hierarchical":
        lefts = set(map(v.left_of, scored))
        rights = [v.tree.branch_equation(node) for node in v.tree.way(v.example.target) if node not in lefts]
        asked["product"] = [*rights, v.tree.probability_equation(v.example.target)]
    asked |= {
        "loss": [equation(v, "loss")],
        "errors": of("delta", scored),
        "output gradients": of("gu", columns, v.focus),
        "hidden gradient": of("gh", columns),
        "input gradients": of("gv", columns, word),
        "output update": of("nu", columns, v.focus),
        "input update": of("nv", columns, word),
    }
    return [Explanation(_texts(v, step)[0], equations=equations) for step, equations in asked.items()]


def changed_rows(v: ExampleValues, table: int) -> str:
    count = len(v.changed[table])
    wording = ngettext("{count} of {rows} rows changes", "{count} of {rows} rows change", count)
    return wording.format(count=i18n.integer(count), rows=i18n.integer(len(v.old[table])))


def _note(v: ExampleValues, step: StepName) -> str:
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


def explain(v: ExampleValues, kind: str, *place: int) -> Explanation:
    """One number."""
    if kind in ("v", "u"):
        text = _("Click it and type, or drag it up and down. Training goes on from your number.")
        title = _("An input vector’s number.") if kind == "v" else _("An output vector’s number.")
        return Explanation(title, text, [equation(v, kind, *place)])
    if kind == "y":
        text = _("It is 1 for the true word, or where the path goes left. Otherwise it is 0.")
        return Explanation(_("A label."), text, [equation(v, kind, *place)])
    step = "mean" if kind == "h" and len(v.example.inputs) > 1 else KINDS[kind].step
    return Explanation(*_texts(v, "draw" if kind == "count" else step), [equation(v, kind, *place)])
