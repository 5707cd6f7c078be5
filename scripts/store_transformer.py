"""Stores the results that the pretrained presets of `transformer` show. Run it after changing their prompt.

It needs the model: `nnviz download distilgpt2`.
"""

import msgspec
import numpy as np
from safetensors.numpy import save

from nnviz.app.document.presets import preset
from nnviz.app.jobs.work import drained
from nnviz.core import models
from nnviz.panels.transformer.scene.pretrained import computing
from nnviz.panels.transformer.scene.results import STORED, request_of


def main():
    request = request_of(preset("transformer", "distilgpt2").state.settings)
    results, _live = drained(computing(drained(models.loading(request.model, "gpt2")), request))
    arrays = {}

    def attach(array):
        arrays[name := str(len(arrays))] = np.ascontiguousarray(array)
        return name

    text = msgspec.json.encode(results, enc_hook=attach).decode()
    STORED.write_bytes(save(arrays, {"results": text}))


if __name__ == "__main__":
    main()
