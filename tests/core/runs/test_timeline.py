import numpy as np

from nnviz.core.runs.timeline import MOST_CHECKPOINTS, Checkpoints
from nnviz.core.runs.trainable import Checkpoint


def state(epoch):
    return Checkpoint(float(epoch), np.zeros(4), np.zeros((0, 4)), epoch)


def trained(epochs):
    checkpoints = Checkpoints([state(0)], MOST_CHECKPOINTS)
    for reached in map(state, range(1, epochs + 1)):
        checkpoints.extend(reached)
        checkpoints.passed(reached)
    return checkpoints


def test_scrubbing_replays_few_epochs_and_no_more_is_saved():
    checkpoints = trained(1500)
    assert all(0 <= epoch - checkpoints.nearest(epoch).position < 4 for epoch in range(1500))
    assert len(checkpoints.states) <= MOST_CHECKPOINTS


def test_no_state_outlives_an_edit_before_it():
    checkpoints = trained(100)
    checkpoints.end_at(state(50))
    checkpoints.extend(state(100))
    assert checkpoints.nearest(80).position <= 50
