"""Stores the results that the presets of `context` show. Run it after changing their sentences.

It needs the multilingual model: `nnviz download paraphrase-multilingual-MiniLM-L12-v2`.
"""

import json

import numpy as np

from nnviz import RESOURCES
from nnviz.app.jobs.work import drained
from nnviz.core import models
from nnviz.formats.hub import MULTILINGUAL
from nnviz.panels.context.scene.reading import ARRAYS, STORED, reading_of
from nnviz.panels.context.scene.settings import ContextSettings


def main():
    slides = json.loads((RESOURCES / "presets" / "context.json").read_bytes())["slides"]
    lists = [ContextSettings().sentences, *(slide["settings"].get("sentences", ()) for slide in slides)]
    texts = list(dict.fromkeys(text for sentences in lists for text in sentences))
    model = drained(models.loading(MULTILINGUAL, "bert"))
    stored = {"texts": texts, "heads": model.model.config.heads}
    for place, text in enumerate(texts):
        reading = drained(reading_of(model, text))
        stored |= {f"{place}.tokens": reading.tokens, f"{place}.spans": reading.spans}
        # Half the size, and no cosine moves by more than 0.0002.
        stored |= {f"{place}.{name}": getattr(reading, name).astype(np.float16) for name in ARRAYS}
    np.savez_compressed(STORED, **stored)


if __name__ == "__main__":
    main()
