"""Trains the default network of `digits`, and stores it for the panel to open on.

Run it after any change to that panel's defaults or to how it trains: .venv/bin/python scripts/train_digits.py
"""

from nnviz.core.scene import State
from nnviz.panels.digits.scene import DigitsScene
from nnviz.panels.digits.scene.settings import DigitsSettings
from nnviz.panels.digits.scene.stored import store

scene = DigitsScene(State(DigitsSettings()))
for _slice in scene.seek(scene.end):
    pass
store(scene.runs[0].snapshot())
print(f"Test accuracy: {scene.runs[0].metrics.test_accuracy}")
