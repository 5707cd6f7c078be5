"""Toy models as the transformers library saves them, with a tokenizer of eleven words."""

import json
import shutil
from pathlib import Path

from nnviz.app.jobs.work import drained
from nnviz.formats.pretrained import reading_model
from nnviz.formats.weights import read_config, read_weights

REFERENCE = Path(__file__).parent / "data" / "transformer_reference"
WORDS = ["[UNK]", "[CLS]", "[SEP]", "the", "bank", "river", "money", "of", "in", "##s", "."]


def reference_model(name):
    """`bert`, `gpt2-relu` or `gpt2-gelu_new`."""
    return drained(read_weights(REFERENCE / name / "model.safetensors", read_config(REFERENCE / name)))


def read_model(folder, kind=None):
    return drained(reading_model(folder, kind))


def model_folder(parent, name, **options):
    """A whole folder, with these options changed in its config.json. It takes up to eight tokens."""
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

    folder = parent / name
    folder.mkdir()
    shutil.copyfile(REFERENCE / name / "model.safetensors", folder / "model.safetensors")
    config = json.loads((REFERENCE / name / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | options))
    tokenizer = Tokenizer(models.WordPiece({word: row for row, word in enumerate(WORDS)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Whitespace(), decoders.WordPiece()
    if name == "bert":
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.enable_padding(length=8)  # as published ones ask for
    tokenizer.enable_truncation(8)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder
