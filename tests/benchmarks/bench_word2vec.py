"""Training beside gensim's one worker, an epoch each in turn, with the same settings on the same tokens.

It needs Debian's dict-gcide, dict-wn, dict-foldoc and fortunes-br. Nothing was tuned to the second and third.

Speed and quality come from the same runs. One seed moves either side's score by 0.01 on fortunes-br, and
by 0.05 on FOLDOC, so scores there are means over several. Neither side's time includes reading the text. Ours
includes its set-up, and gensim's leaves out building the vocabulary and the tree.
"""

import multiprocessing
import re
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from nnviz.core.runs.word_corpus import CorpusTrainer
from nnviz.formats.words.text import corpus_of, read_corpus
from nnviz.model.word2vec.options import options_for
from nnviz.model.words.corpus import Corpus
from tests.benchmarks.harness import Row
from tests.benchmarks.word_corpora import dictionary_text, english_scores, fortunes, plural_scores

TARGETS = {
    ("skipgram", "negative"): 4,
    ("cbow", "negative"): 2,
    ("skipgram", "hierarchical"): 2,
    ("cbow", "hierarchical"): 2,
}


def race(corpus, options):
    """Words per second in the median epoch, and the vectors: ours, then gensim's."""
    from gensim.models import Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    trainer, ours, theirs = CorpusTrainer(corpus, options), [], []

    class TakeTurns(CallbackAny2Vec):
        def on_epoch_begin(self, model):
            start = time.process_time()
            for _ in trainer.run(len(ours) + 1):
                pass
            self.start = time.process_time()
            ours.append(self.start - start)

        def on_epoch_end(self, model):
            theirs.append(time.process_time() - self.start)

    known = corpus.tokens < len(trainer.words)  # gensim is spared the rare words, which we skip as we go
    tokens = np.array(corpus.words, object)[corpus.tokens[known]]
    starts = np.flatnonzero(np.diff(corpus.sentence_of(np.flatnonzero(known)))) + 1
    sentences = [sentence.tolist() for sentence in np.split(tokens, starts)]
    tree = options.objective == "hierarchical"
    peer = Word2Vec(
        sentences,
        sg=options.model == "skipgram",
        hs=tree,
        negative=0 if tree else options.negatives,
        vector_size=options.dimensions,
        window=options.window,
        min_count=1,
        sample=options.subsample,
        epochs=options.epochs,
        alpha=options.learning_rate,
        workers=1,
        seed=options.seed + 1,
        callbacks=[TakeTurns()],
    )
    speeds = [trainer.epoch_words / statistics.median(seconds) for seconds in (ours, theirs)]
    return speeds, trainer.words, [trainer.vectors, peer.wv[trainer.words]]


def against_gensim(title, corpus, score, targets, seeds=1, **chosen):
    for (model, objective), target in targets.items():
        speeds, scores = [], []
        for seed in range(seeds):
            options = options_for(corpus, model=model, objective=objective, seed=seed, **chosen)
            pair, words, vectors = race(corpus, options)
            speeds.append(pair)
            scores.append([score(words, table) for table in vectors])
        yield Row(f"{title}, {model}, {objective}", "words/s", *map(round, np.median(speeds, axis=0)), target)
        for test in scores[0][0]:
            ours, peer = np.mean([[side[test] for side in both] for both in scores], axis=0).tolist()
            yield Row(f"  {test}: gensim's {peer:.3f} less 0.02", "", round(ours, 3), round(peer - 0.02, 3))


def peak_megabytes(path):
    corpus = read_corpus([path])
    for model, objective in TARGETS:
        for _ in CorpusTrainer(corpus, options_for(corpus, model=model, objective=objective)).run(0.1):
            pass
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def memory(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "text.txt"
        path.write_text(text + text[: len(text) // 5], encoding="utf-8")
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            peak = fresh.submit(peak_megabytes, path).result()
    return Row("Reading and training 5 million words: peak memory", "MB", round(peak), 600, 1, True)


def longest_pause():
    """In set-up and the start of training, on as many tokens as 100 MB hold, with Zipf's counts."""
    size, length = 300_000, 17_000_000
    tokens = (size ** np.random.default_rng(0).random(length) - 1).astype(np.int32)
    tokens[:size] = np.arange(size)
    corpus = Corpus.ranked([f"w{row}" for row in range(size)], tokens, np.arange(0, length, 20))
    longest = 0
    for model, objective in TARGETS:
        last = time.process_time()
        for _ in CorpusTrainer(corpus, options_for(corpus, model=model, objective=objective)).run(0.02):
            longest, last = max(longest, time.process_time() - last), time.process_time()
    return Row("Longest time between two yields, 17 million words", "ms", round(1000 * longest), 100, 1, True)


def rows():
    texts, portuguese = {name: dictionary_text(name) for name in ("gcide", "wn", "foldoc")}, fortunes()
    for name, text in texts.items():
        seeds = 6 if name == "foldoc" else 1
        yield from against_gensim(name, corpus_of(text), english_scores, TARGETS, seeds, epochs=3)
    yield from against_gensim("fortunes-br", portuguese, plural_scores, dict.fromkeys(TARGETS, 1), seeds=8)
    yield longest_pause()
    yield memory(texts["gcide"])
