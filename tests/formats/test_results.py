import csv
import io

import numpy as np
import pytest

from nnviz import i18n
from nnviz.formats.results import to_csv


def cells(data, delimiter=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter))


def test_numbers_keep_full_precision_in_every_language():
    rows = [["época", 'a,"b"'], [1, 0.1 + 0.2], [np.int64(-3), np.float64(-1e-300)]]
    english = to_csv(rows)
    i18n.set_language("pt_BR")
    assert to_csv(iter(rows)) == english
    assert english.startswith(b"\xef\xbb\xbf")
    assert cells(english) == [rows[0], ["1", "0.30000000000000004"], ["-3", "-1e-300"]]


@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "\r=1", "a;=1", 'a;"=1'])
def test_text_never_becomes_a_formula(text, delimiter):
    written = [cell.strip() for row in cells(to_csv([[text, text]]), delimiter) for cell in row]
    assert written
    assert not any(cell.startswith(tuple("=+-@")) for cell in written)


def test_harmless_text_is_unchanged():
    assert cells(to_csv([["-1", "a-b", "e=mc2"]])) == [["-1", "a-b", "e=mc2"]]
