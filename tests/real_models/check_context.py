"""`context` with the published encoders. `make test-models` runs these, and downloads what they need."""

import numpy as np
import pytest
from tokenizers import Tokenizer

from nnviz import RESOURCES
from nnviz.app.jobs.work import drained
from nnviz.cli import main
from nnviz.formats.hub import ENGLISH, MULTILINGUAL, PUBLISHED, downloaded
from nnviz.formats.pretrained import FILES
from nnviz.model.words.embedding_space import similarity_matrix
from nnviz.panels.context.scene.reading import ARRAYS, known_reading, reading_of, stored_texts
from tests.model_folders import read_model
from tests.support import scene_of


def folder_of(name):
    assert main(["download", name]) == 0
    return downloaded(name)


@pytest.fixture(scope="module")
def model():
    return read_model(folder_of(MULTILINGUAL))


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_download_has_the_size_that_is_stated(name):
    folder = folder_of(name)
    assert round(sum((folder / file).stat().st_size for file in FILES) / 1e6) == PUBLISHED[name].megabytes


@pytest.mark.parametrize("text", stored_texts())
def test_the_stored_results_are_the_models(model, text):
    stored, real = known_reading(MULTILINGUAL, text, None), drained(reading_of(model, text))
    assert (stored.tokens, stored.spans, stored.heads) == (real.tokens, real.spans, real.heads)
    for name in ARRAYS:
        assert np.allclose(getattr(stored, name), getattr(real, name), rtol=1e-3, atol=1e-4), name
    for layer in range(1, real.layers + 1):
        assert np.allclose(*(similarity_matrix(one.hidden[layer]) for one in (stored, real)), 0, 2e-4)
        assert np.allclose(*(one.attention(layer).weights for one in (stored, real)), 0, 1e-3)


def test_texts_are_divided_as_by_the_whole_vocabulary(model):
    whole = Tokenizer.from_file(str(model.folder / "tokenizer.json"))
    whole.no_padding()
    whole.no_truncation()
    lines = (RESOURCES / "locale" / "pt_BR" / "app.po").read_text(encoding="utf-8").splitlines()
    for text in [*lines, "銀行 بنك 🏦🦩 ﬁ c\u0327 \u200b<mask> a</s>b \U00013000\U00013001", "  ", ""]:
        right = whole.encode(text)
        assert model.tokenizer.encode(text) == (right.ids, right.tokens, right.offsets)


@pytest.mark.parametrize("name", [MULTILINGUAL, ENGLISH])
def test_the_panel_agrees_with_transformers(name):
    transformers, torch = pytest.importorskip("transformers"), pytest.importorskip("torch")
    folder, sentences = folder_of(name), ["Two riverbanks flooded.", "Ela viu as Riverbanks, de longe!"]
    peer = transformers.BertModel.from_pretrained(folder, attn_implementation="eager")
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
    frame = scene_of("context", model=name, sentences=sentences, word="riverbanks").frame()
    means = []
    for text, reading in zip(sentences, frame.readings, strict=True):
        encoded, start = tokenizer(text, return_tensors="pt"), text.lower().index("riverbanks")
        with torch.no_grad():
            out = peer(encoded["input_ids"], output_hidden_states=True, output_attentions=True)
        assert list(reading.tokens) == encoded.tokens()
        assert np.allclose(reading.hidden, torch.cat(out.hidden_states).numpy(), atol=1e-4)
        for layer, weights in enumerate(out.attentions, 1):
            assert np.allclose(reading.attention(layer).weights, weights[0].numpy(), atol=1e-4)
        pieces = sorted({encoded.char_to_token(start + k) for k in range(len("riverbanks"))})
        assert len(pieces) > 1
        means.append(torch.cat(out.hidden_states)[:, pieces].mean(dim=1))
    assert np.allclose(frame.paths.cosines[1:, 0, 1], torch.cosine_similarity(*means).numpy(), atol=1e-5)
