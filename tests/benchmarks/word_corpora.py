"""Real texts from Debian's packages, and scores for word vectors. None of the data is in this repository."""

import gzip
import re
from pathlib import Path

import numpy as np

from nnviz.formats.words.text import corpus_of


def _installed(path, package):
    if not Path(path).exists():
        raise SystemExit(f"This benchmark reads {path}: install Debian's package {package}.")
    return Path(path)


def dictionary_text(name):
    """`gcide`, `wn` or `foldoc`: a paragraph to a sentence, without pronunciations and notes in brackets."""
    text = gzip.decompress(_installed(f"/usr/share/dictd/{name}.dict.dz", f"dict-{name}").read_bytes())
    text = re.sub(r"\\[^\\\n]*\\|\[[^\]]*\]", " ", text.decode("latin-1")).lower()
    ends = r"\n(?=\S)" if name == "wn" else r"\n\s*\n"  # WordNet has no empty lines between its entries
    paragraphs = (re.findall("[a-z]+", paragraph) for paragraph in re.split(ends, text))
    return "".join(" ".join(words) + ".\n\n" for words in paragraphs if len(words) > 1)


def fortunes():
    text = _installed("/usr/share/games/fortunes/brasil", "fortunes-br").read_text(encoding="utf-8")
    return corpus_of(text.replace("\n%\n", "\n\n"))


def english_scores(words, vectors):
    """By the evaluation sets that come with gensim, among the 30,000 most frequent words for analogies."""
    from gensim.models import KeyedVectors
    from gensim.test.utils import datapath

    space = KeyedVectors(vectors.shape[1])
    space.add_vectors(list(words), vectors)
    unit, rows = space.get_normed_vectors()[:30_000], {word: row for row, word in enumerate(words[:30_000])}
    lines = Path(datapath("questions-words.txt")).read_text(encoding="utf-8").lower().splitlines()
    known = [line.split() for line in lines if all(word in rows for word in line.split())]
    questions = np.array([[rows[word] for word in question] for question in known])
    right = 0
    for part in np.array_split(questions, 20):
        cosines = (unit[part[:, 1]] - unit[part[:, 0]] + unit[part[:, 2]]) @ unit.T
        np.put_along_axis(cosines, part[:, :3], -np.inf, axis=1)
        right += np.count_nonzero(cosines.argmax(axis=1) == part[:, 3])
    return {
        "WordSim-353": space.evaluate_word_pairs(datapath("wordsim353.tsv"))[1].statistic,
        "SimLex-999": space.evaluate_word_pairs(datapath("simlex999.txt"))[1].statistic,
        "analogies": right / len(questions),
    }


def plural_scores(words, vectors):
    """The share of all words that lie farther from a word than its plural in -s does. Chance is 0.5."""
    rows = {word: row for row, word in enumerate(words)}
    singular, plural = np.transpose([(rows[w], rows[w + "s"]) for w in words if w + "s" in rows])
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = unit[singular] @ unit.T
    return {"plurals": float(np.mean(cosines < np.take_along_axis(cosines, plural[:, None], axis=1)))}
