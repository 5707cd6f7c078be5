"""What the Windows installer does besides copying files."""

import struct

import pytest
from copies import Setup, installed
from project import CONTENTS, VERSION

pytestmark = pytest.mark.windows
ENTRY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\nnviz"


@pytest.fixture(scope="module")
def setup(tmp_path_factory, screen):
    with installed(Setup, tmp_path_factory.mktemp("home"), screen) as made:
        yield made


def set_path(setup, text):
    setup.call(
        "wine", "reg", "add", r"HKCU\Environment", "/v", "Path", "/t", "REG_EXPAND_SZ", "/d", text, "/f"
    )


def test_only_the_terminal_program_has_a_console(setup):
    def subsystem(name):
        program = (setup.folder / name).read_bytes()
        (header,) = struct.unpack_from("<I", program, 0x3C)
        return {2: "window", 3: "console"}[program[header + 92]]

    assert (subsystem("nnviz.exe"), subsystem("nnviz.com")) == ("window", "console")


def test_a_terminal_finds_it_by_name(setup):
    assert VERSION.encode() in setup.call("wine", "cmd", "/c", "nnviz", "--version").stdout


def test_ships_none_of_the_stand_ins(setup):
    assert not [path for path in setup.folder.rglob("*.dll") if path.name.startswith(("icu", "ucrt"))]


def test_a_double_click_opens_a_lesson_and_an_open_program_is_not_replaced(setup, screen, tmp_path):
    lesson = tmp_path / "Revisão da prova.nnviz"
    setup.nnviz("export", "boundary", "-o", lesson)
    # Windows merges the user's file types with the machine's. Wine does not.
    for key in (".nnviz", "nnviz.lesson"):
        setup.call(
            "wine",
            "reg",
            "copy",
            *(rf"{root}\Software\Classes\{key}" for root in ("HKCU", "HKLM")),
            "/s",
            "/f",
        )
    with setup.started("wine", "start", "/wait", setup.path(lesson)) as process:
        window = screen.window("da prova.*nnviz", process)
        setup.install(code=2)
        assert setup.resources.exists()
        setup.quit(window, process)


@pytest.mark.parametrize("language, title", [("en_US", "nnviz Setup"), ("pt_BR", "Instala.*o do nnviz")])
def test_speaks_the_language_of_windows(setup, screen, language, title):
    with setup.started("env", f"LC_ALL={language}.UTF-8", "wine", setup.package) as process:
        window = screen.window(title, process)
        screen.press(window, "shift")
        screen.shot(f"setup-{language}")
        screen.press(window, "Escape")
        assert process.wait(60) == 1  # cancelled


def test_an_upgrade_and_the_uninstaller_leave_what_is_the_users(setup):
    lesson, stale = setup.folder / "minha aula.nnviz", setup.folder / CONTENTS / "older.dll"
    lesson.write_text("mine")
    stale.write_text("of an older version")
    setup.call("wine", "reg", "add", f"HKCU\\{ENTRY}", "/v", "DisplayVersion", "/d", "0.9.0", "/f")
    set_path(setup, path := r"%USERPROFILE%\tools;C:\other")
    for _time in range(2):
        setup.install()
    assert not stale.exists() and setup.registry(ENTRY, "DisplayVersion") == VERSION
    assert setup.registry("Environment", "Path") == f"{path};{setup.registry(ENTRY, 'InstallLocation')}"
    (shortcut,) = setup.user.rglob("Start Menu/Programs/nnviz.lnk")

    setup.uninstall()
    assert list(setup.folder.iterdir()) == [lesson] and not shortcut.exists()
    assert setup.registry("Environment", "Path") == path
    assert setup.registry(ENTRY, "DisplayVersion") is None
    assert setup.registry(r"Software\Classes\.nnviz") is None


def test_installs_in_a_chosen_folder_and_upgrades_there(setup):
    chosen = setup.prefix.folder / "drive_c" / "Laboratório" / "nnviz"
    for place in ([r"/D=C:\Laboratório\nnviz"], []):
        (chosen / "nnviz.com").unlink(missing_ok=True)
        setup.call("wine", setup.package, "/S", *place)
        assert VERSION.encode() in setup.call("wine", chosen / "nnviz.com", "--version").stdout


@pytest.mark.parametrize("folders", [100, 300])
def test_a_path_too_long_for_the_installer_is_left_whole(setup, folders):
    set_path(setup, path := ";".join(rf"C:\dir{number:03}" for number in range(folders)))
    setup.install()
    assert setup.registry("Environment", "Path") == path
