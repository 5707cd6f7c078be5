"""The Debian package's desktop files, its policy checks, and its dependencies in a minimal system."""

import subprocess

import pytest
from copies import AS_ROOT, Deb, Tarball, built
from project import BUILD, ID, MEDIA_TYPE, need, run
from trimming import CARRIED

from nnviz.app.libraries import PACKAGES


@pytest.mark.deb
def test_the_desktop_files_are_valid(tmp_path):
    need({"desktop-file-validate": "desktop-file-utils", "update-mime-database": "shared-mime-info"})
    run("dpkg-deb", "--extract", built(Deb.ending), tmp_path)
    share = tmp_path / "usr" / "share"
    assert run("desktop-file-validate", share / "applications" / "nnviz.desktop") == ""
    run("update-mime-database", share / "mime", stderr=subprocess.DEVNULL)
    assert f"{MEDIA_TYPE}:*.nnviz" in (share / "mime" / "globs2").read_text()
    assert (share / "icons/hicolor/48x48/apps/nnviz.png").exists()


@pytest.mark.minimal
def test_appstream_accepts_it(tmp_path):
    need({"appstreamcli": "appstream"})
    run("dpkg-deb", "--extract", built(Deb.ending), tmp_path)
    run("appstreamcli", "validate", "--no-net", tmp_path / f"usr/share/metainfo/{ID}.metainfo.xml")


@pytest.mark.minimal
def test_lintian_has_no_complaint():
    need({"lintian": "lintian"})
    done = subprocess.run(
        ["lintian", "--fail-on=error,warning", built(Deb.ending)], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def inside(screen):
    """The command that runs another in a new, minimal Debian 12, which has dist/ as /mnt."""
    need({"debootstrap": "debootstrap"})
    root = BUILD / "minimal"
    run(*AS_ROOT, "rm", "-rf", "--one-file-system", root)
    run(*AS_ROOT, "debootstrap", "--variant=minbase", "bookworm", root)
    run(*AS_ROOT, "cp", built(Deb.ending), root / "mnt" / "nnviz.deb")
    run(*AS_ROOT, "tar", "-xf", built(Tarball.ending), "-C", root / "mnt")
    variables = [f"DISPLAY={screen.display}", "LANG=C.UTF-8", "PATH=/usr/sbin:/usr/bin", "HOME=/tmp"]
    # /proc is mounted for this one command, so nothing is left to unmount.
    yield [
        *AS_ROOT,
        "unshare",
        "--pid",
        "--kill-child",
        "--mount-proc",
        f"--root={root}",
        "env",
        "-i",
        *variables,
    ]
    run(*AS_ROOT, "rm", "-rf", "--one-file-system", root)


@pytest.mark.minimal
def test_in_a_minimal_system(inside, screen):
    def refusal(*words):
        done = subprocess.run([*inside, *words], capture_output=True, text=True)
        assert done.returncode == 2 and done.stderr.count("\n") == 1, done.stderr
        return done.stderr

    def shows_a_window(name, *words):
        with subprocess.Popen([*inside, *words, "boundary"], stdout=subprocess.PIPE) as process:
            try:
                window = screen.window("Untitled.*nnviz", process)
                screen.wait_for_points(f"minimal-{name}")
                screen.press(window, "ctrl+q")
                assert process.wait(60) == 0
            finally:
                process.kill()

    portable = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "/mnt/nnviz/nnviz"]
    apt = [*inside, "DEBIAN_FRONTEND=noninteractive", "apt-get", "-y", "--no-install-recommends"]
    run(*apt, "update")

    # The archive names what it lacks, and those packages are enough.
    run(*apt, "install", *refusal(*portable).partition("sudo apt install ")[2].split())
    shows_a_window("tarball", *portable)

    run(*apt, "install", "/mnt/nnviz.deb")
    links = "find /usr/lib/nnviz -name '*.so*' -type f | LD_LIBRARY_PATH=$(echo /usr/lib/nnviz/*/) xargs ldd"
    assert "not found" not in run(*inside, "sh", "-c", links)
    shows_a_window("deb", "nnviz")

    lost = "libxcb-cursor.so.0"
    assert lost in CARRIED
    run(*inside, "dpkg", "--remove", "--force-depends", PACKAGES[lost])
    assert f"sudo apt install {PACKAGES[lost]}\n" in refusal("nnviz")
    run(*inside, "nnviz", "export", "network", "-o", "/tmp/network.png")  # which needs no X11 helper
