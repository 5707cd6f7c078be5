"""A virtual screen, on which the tests find windows, press keys and take screenshots."""

import os
import subprocess
import time
from contextlib import contextmanager

import numpy as np
from PIL import ImageGrab
from project import BUILD, need

SHOTS = BUILD / "screenshots"


def wait_for(find, what, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, f"no {what} after {seconds} s"
        time.sleep(0.2)
    return found


class Screen:
    def __init__(self, display):
        self.display = display

    def xdotool(self, *words):
        environment = {**os.environ, "DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        return subprocess.run(["xdotool", *words], env=environment, capture_output=True, text=True).stdout

    def window(self, title, process):
        """Waits for a window whose title matches, unless `process` fails first."""

        def find():
            assert not process.poll(), process.communicate(timeout=10)[0]
            return self.xdotool("search", "--onlyvisible", "--name", title).split()

        return wait_for(find, f"window named {title}")[0]

    def press(self, window, keys):
        self.xdotool("windowfocus", "--sync", window, "sleep", "0.5", "key", keys)

    def shot(self, name):
        picture = ImageGrab.grab(xdisplay=self.display)
        SHOTS.mkdir(parents=True, exist_ok=True)
        picture.save(SHOTS / f"{name}.png", compress_level=1)
        return np.asarray(picture)

    def wait_for_points(self, name):
        """Until both classes' points are drawn, each in its colour."""

        def drawn():
            pixels = self.shot(name)
            return all((pixels == color).all(axis=2).sum() > 1000 for color in ((0, 114, 178), (213, 94, 0)))

        wait_for(drawn, f"points in {SHOTS / name}.png", 60)


@contextmanager
def virtual_screen():
    need({"Xvfb": "xvfb", "xdotool": "xdotool"})
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x900x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield Screen(f":{int(server.stdout.readline())}")
        finally:
            server.terminate()
