"""The course, as a student and as a class have it: the longest stall of each move, over all the lessons."""

from collections import defaultdict

from nnviz.app.document.presets import course
from tests.benchmarks.screen import limit, stall, warmed, window_on


def rows():
    stalls = defaultdict(list)
    with window_on("boundary") as window:
        workspace, store = window.workspace, window.store
        warmed(window)
        for number in range(1, len(course()) + 1):
            stalls["the welcome page"].append(stall(workspace.welcome))
            stalls["opening a lesson"].append(stall(window.files.open_course, str(number)))
            slides = range(1, len(store.slides))
            stalls["turning a slide, studying"] += [stall(workspace.open_slide, index) for index in slides]
            stalls["the summary"].append(stall(window.clicker.sum_up))
            stalls["beginning to present"].append(stall(window.presenter.start, False))
            stalls["turning a slide, presenting"] += [stall(workspace.open_slide, index) for index in slides]
            window.presenter.stop()
    for move, times in stalls.items():
        slow = sum(time > 100 for time in times)
        yield limit(f"The course: {move}, {slow} of {len(times)} slow", max(times), 100)
