"""Compares what an installed copy exports with what the checkout does, run from source."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageSequence
from safetensors.numpy import load_file

from nnviz import cli
from nnviz.formats.words.vectors import read_vectors

SVG = "{http://www.w3.org/2000/svg}"


def from_source(path, *words):
    assert cli.main(["export", *map(str, words), "-o", str(path)]) == 0
    return path


def both(copy, folder, suffix, *words):
    """The same export from the installed copy, and from source."""
    ours = folder / f"saída{suffix}"
    assert copy.nnviz("export", *words, "-o", ours).stderr == b""
    return ours, from_source(folder / f"source{suffix}", *words)


def pictures(path):
    """The pages of a PDF, the frames of a GIF, or the one picture."""
    if path.suffix == ".pdf":
        return [page.render().to_pil() for page in pypdfium2.PdfDocument(path.read_bytes())]
    with Image.open(path) as image:
        return [frame.convert("RGB") for frame in ImageSequence.Iterator(image)]


def texts(path):
    """The labels of an SVG, or each page's words in a PDF."""
    if path.suffix == ".pdf":
        pages = pypdfium2.PdfDocument(path.read_bytes())
        return ["".join(page.get_textpage().get_text_range().split()) for page in pages]
    return ["".join(text.itertext()) for text in ElementTree.parse(path).iter(f"{SVG}text")]


def close_to(number):
    """Systems may differ in the last digits of a 32-bit float."""
    return pytest.approx(float(number), rel=1e-4, abs=1e-6)


def same_pictures(ours, right):
    for pair in zip(pictures(ours), pictures(right), strict=True):
        first, second = (np.asarray(picture.convert("L").reduce(8), int) for picture in pair)
        assert np.ptp(second) > 20  # it is not blank
        assert (abs(first - second) > 40).mean() < 0.002  # patches that differ by more than smoothing does


def same_drawing(ours, right):
    assert texts(ours) == texts(right) != []


def same_pages(ours, right):
    same_drawing(ours, right)
    same_pictures(ours, right)


def same_numbers(ours, right):
    assert json.loads(ours.read_bytes()) == json.loads(right.read_bytes(), parse_float=close_to) != {}


def same_text(ours, right):
    first, second = (
        re.split(rb"(-?\d+(?:\.\d*)?(?:e[-+]?\d+)?)", path.read_bytes()) for path in (ours, right)
    )
    assert first[::2] == second[::2]
    assert list(map(float, first[1::2])) == list(map(close_to, second[1::2])) != []


def same_notebook(ours, right):
    """Large arrays are compressed, and each system's zlib may do that differently."""
    for path in (ours, right):
        path.with_suffix(".txt").write_bytes(re.sub(rb"[\w+/=]{200,}", b"", path.read_bytes()))
    same_text(ours.with_suffix(".txt"), right.with_suffix(".txt"))


def same_tensors(ours, right):
    first, second = load_file(ours), load_file(right)
    assert first.keys() == second.keys() >= {"0.weight"}
    assert all(first[name] == pytest.approx(second[name], rel=1e-4, abs=1e-6) for name in first)


def same_vectors(ours, right):
    first, second = read_vectors(ours), read_vectors(right)
    assert first.words == second.words
    assert first.vectors == pytest.approx(second.vectors, rel=1e-4, abs=1e-6)


def same_lesson(ours, right):
    same_numbers(*(from_source(path.with_suffix(".json"), path) for path in (ours, right)))


COMPARISONS = {
    ".png": same_pictures,
    ".gif": same_pictures,
    ".svg": same_drawing,
    ".pdf": same_pages,
    ".json": same_numbers,
    ".nnviz": same_lesson,
    ".csv": same_text,
    ".py": same_text,
    ".ipynb": same_notebook,
    ".safetensors": same_tensors,
    ".vec": same_vectors,
    ".bin": same_vectors,
}


def assert_same_export(copy, folder, suffix, *words):
    assert suffix in COMPARISONS, f"comparing.py does not say how to compare {suffix} files"
    ours, right = both(copy, folder, suffix, *words)
    COMPARISONS[suffix](ours, right)
    return ours
