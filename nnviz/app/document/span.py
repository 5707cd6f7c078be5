"""How much of its process a slide shows, for the clicker and for paper alike."""

from nnviz.core.scene import AnyScene

_MOST_CLICKS = 40  # a longer process is played instead


def last_position(scene: AnyScene, until: float | None) -> float:
    """At which a slide is left."""
    if until is None:
        return scene.end
    return until if scene.pacing.endless else min(until, scene.end)


def is_stepwise(scene: AnyScene, first: float, last: float) -> bool:
    """Whether it is gone through a step at a time."""
    return scene.pacing.scrubs and not scene.pacing.endless and last - first <= _MOST_CLICKS
