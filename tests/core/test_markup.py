import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz.core.markup import Span, escaped, parse, plain

# What Markdown might take for markup, and what it might tidy away.
FRAGMENTS = (
    *("*", "**", "_", "`", "```", "~~~", "$", "$$", "\\", "&amp;", "&#35;", "<b>", "[a](b)", "#", "# ", "+ "),
    *("- ", "-", "* ", "• ", "1. ", "2)", "a", "é", "7", " ", "    ", "\t", "\xa0", "\n", "\n\n", "=", ">"),
)
nasty_texts = st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join)


def test_styles_nest():
    [block] = parse(r"a **b *c*** `d*e*` $\eta$")
    assert [span for span in block.spans if span.text.strip()] == [
        Span("a "),
        Span("b ", bold=True),
        Span("c", bold=True, italic=True),
        Span("d*e*", "code"),
        Span(r"\eta", "math"),
    ]
    assert block.plain == "a b c d*e* η"


@pytest.mark.parametrize(
    "text",
    [
        *("R$ 5 e R$ 10", "R$5 e R$10", "from $5 to $10", "5$ or 10$", "a_b_c", "2*3*4", "2**3**4"),
        *("(a+b)*(c+d)*e", "2 * 3 * 4", "<b>x</b> <img src='x.png'>", "![a](x.png) [b](c)", "<a@b.c>"),
        *("> 0.5", "a\n---", "C:\\data\\x", "#1"),
    ],
)
def test_text_stays_text(text):
    assert [block.kind for block in parse(text)] == ["text"] and plain(text) == text
    assert all(span == Span(span.text) for span in parse(text)[0].spans)


def test_lists_nest_and_count():
    blocks = parse("3. a\n   - b\n\n     c\n1. d\n\ne")
    assert [(b.depth, b.marker, b.plain) for b in blocks] == [
        *((1, "3.", "a"), (2, "•", "b"), (2, "", "c"), (1, "4.", "d"), (0, "", "e"))
    ]


def test_a_displayed_formula_needs_no_blank_lines():
    for text in ("a $$x$$ b", "a\n$$x$$\nb", "a\n\n$$\nx\n$$\n\nb"):
        assert [(b.kind, b.plain) for b in parse(text)] == [("text", "a"), ("math", "x"), ("text", "b")]


def test_python_is_coloured():
    [block] = parse("```python\nif format:\n\tx = '#in'  # for\n```")
    assert block.plain == "if format:\n    x = '#in'  # for"
    coloured = [(span.text, span.syntax) for span in block.spans if span.syntax]
    assert coloured == [("if", "keyword"), ("'#in'", "string"), ("# for", "comment")]


def test_only_so_much_of_a_text_is_typeset():
    [block] = parse(" ".join(f"$x_{{{index:04}}}$" for index in range(400)))
    assert sum(span.kind == "math" for span in block.spans) == 2500 // 8


@given(nasty_texts)
def test_escaped_text_reads_as_it_was(text):
    assert plain(escaped(text)) == "\n".join(line.rstrip() for line in text.rstrip().split("\n"))
    assert len(escaped(text)) <= 4 * len(text)


def test_plain_text_needs_no_parser():
    code = "import sys; from nnviz.core.markup import plain; plain('a_b, 1.5 - c'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert "nnviz.core.markup" in modules and not {"markdown_it", "ziamath"} & set(modules)
