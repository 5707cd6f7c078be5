"""Each kind of installed copy: how it is installed, started and removed."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import wine
from project import CONTENTS, DIST, VERSION, run
from screens import wait_for

AS_ROOT = [] if sys.platform == "win32" or os.geteuid() == 0 else ["sudo"]


def built(ending):
    found = list(DIST.glob(f"nnviz?{VERSION}?{ending}"))
    assert found, f"dist/ has no {ending}: run `make installers` first"
    return found[0]


class Copy:
    """`terminal` and `desktop` are the commands that start it from each."""

    megabytes = 80

    def __init__(self, home, screen):
        self.home, self.screen, self.name = home, screen, type(self).__name__.lower()
        self.package = built(self.ending)
        self.environment = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "DISPLAY": screen.display,
        }

    @property
    def resources(self):
        return self.folder / CONTENTS / "nnviz" / "resources"

    def path(self, path):
        return str(path)

    def words(self, words):
        return [self.path(word) if isinstance(word, Path) else word for word in words]

    def call(self, *words, code=0):
        done = subprocess.run(words, cwd=self.home, env=self.environment, capture_output=True, timeout=600)
        assert done.returncode == code, done.stderr.decode(errors="replace")
        return done

    def nnviz(self, *words, code=0):
        return self.call(*self.terminal, *self.words(words), code=code)

    @contextmanager
    def started(self, *words):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(words, cwd=self.home, env=self.environment, **pipes) as process:
            try:
                yield process
            finally:
                process.kill()

    def opened(self, *words):
        return self.started(*self.desktop, *self.words(words))

    def quit(self, window, process):
        self.screen.press(window, "ctrl+q")
        assert process.wait(60) == 0

    def close(self):
        """Undoes what a failed test may have left."""


class Given(Copy):
    """The program that --program names, which is installed already."""

    def __init__(self, home, program):
        self.home, self.terminal, self.environment = home, (program,), os.environ


class Deb(Copy):
    ending, folder = "*.deb", Path("/usr/lib/nnviz")
    terminal = desktop = ("nnviz",)

    def install(self):
        assert not self.folder.exists(), "nnviz is installed on this machine, and this test would remove it"
        run(*AS_ROOT, "apt-get", "install", "-y", "--no-install-recommends", self.package)

    def uninstall(self):
        run(*AS_ROOT, "dpkg", "--purge", "nnviz")

    close = uninstall


class Tarball(Copy):
    ending, megabytes = "linux-*.tar.gz", 95

    def install(self):
        self.folder = self.home / "Meus programas, versão 1" / "nnviz"
        self.folder.parent.mkdir()
        run("tar", "-xf", self.package, "-C", self.folder.parent)
        self.terminal = self.desktop = (self.folder / "nnviz",)

    def uninstall(self):
        shutil.rmtree(self.folder)


class Zip(Copy):
    """In a Wine prefix of its own, which has no Python."""

    ending, megabytes = "windows-portable.zip", 70

    def __init__(self, home, screen):
        super().__init__(home, screen)
        self.prefix = wine.Prefix(home / "prefix")
        self.prefix.create()
        self.environment |= self.prefix.environment
        # Wine's own services start now, or the first program's pipes would stay open in them.
        quiet = {"env": self.environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(["wineserver", "-p"], check=True, **quiet)
        subprocess.run(["wine", "wineboot"], check=True, **quiet)

    def path(self, path):
        return wine.path(path)

    @property
    def terminal(self):
        return "wine", self.folder / "nnviz.com"

    @property
    def desktop(self):
        return "wine", self.folder / "nnviz.exe"

    def install(self):
        self.folder = self.home / "Pendrive do João" / "nnviz"
        shutil.unpack_archive(self.package, self.folder.parent)

    def uninstall(self):
        shutil.rmtree(self.folder)

    def close(self):
        self.prefix.stop()
        shutil.rmtree(self.prefix.folder)


class Setup(Zip):
    ending, megabytes = "windows-setup.exe", 60

    @property
    def user(self):
        return next(path for path in self.prefix.folder.glob("drive_c/users/*") if path.name != "Public")

    @property
    def folder(self):
        return self.user / "AppData/Local/Programs/nnviz"

    def install(self, code=0):
        self.call("wine", self.package, "/S", code=code)

    def uninstall(self):
        uninstaller = self.folder / "nnviz-uninstall.exe"
        self.call("wine", uninstaller, "/S")
        wait_for(
            lambda: not uninstaller.exists(), "end of the uninstaller"
        )  # it hands over to a copy of itself

    def registry(self, key, value=None):
        """A text in the user's registry, or None."""
        words = ["wine", "reg", "query", f"HKCU\\{key}", *(["/v", value] if value else ["/ve"])]
        printed = subprocess.run(words, env=self.environment, capture_output=True, timeout=60).stdout
        _name, found, text = printed.decode(errors="replace").partition("_SZ")
        return text.strip() if found else None


@contextmanager
def installed(kind, home, screen):
    copy = kind(home, screen)
    copy.install()
    try:
        yield copy
    finally:
        copy.close()
