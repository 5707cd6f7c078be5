"""The worked examples, by id, each with its `inputs` and its exact `expected` results."""

import json
from pathlib import Path

DATA = Path(__file__).parent / "data"
EXAMPLES = {
    example["id"]: example
    for example in json.loads((DATA / "worked_examples.json").read_text(encoding="utf-8"))["examples"]
}
