"""The first run on other people's computers, through stand-ins for their Pythons."""

import ast
import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import tomllib
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

from tests.support.footage import ROOT


@pytest.fixture
def launcher(tmp_path):
    """A copy of run.py in a folder of its own."""
    for name in ("run.py", "pyproject.toml", "package-lock.json"):
        shutil.copy(ROOT / name, tmp_path)
    spec = importlib.util.spec_from_file_location("run", tmp_path / "run.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def pretend(launcher, target, machine, macos="", bits=64, python=(3, 12), **config):
    launcher.sysconfig = SimpleNamespace(get_platform=lambda: target, get_config_var=config.get)
    launcher.platform = SimpleNamespace(
        machine=lambda: machine, mac_ver=lambda: (macos,), python_version=lambda: "{}.{}".format(*python)
    )
    launcher.sys = SimpleNamespace(version_info=python, maxsize=2 ** (bits - 1) - 1, exit=sys.exit)


@pytest.mark.parametrize(
    ("computer", "cause"),
    [
        ({"target": "win-arm64", "machine": "ARM64"}, "Windows on ARM"),
        ({"target": "win32", "machine": "AMD64", "bits": 32}, "64-bit Python"),
        ({"target": "macosx", "machine": "x86_64", "macos": "13.7.1"}, "macOS 14 or later, and this is 13.7.1"),
        ({"target": "macosx", "machine": "arm64", "macos": "12.6"}, "macOS 13 or later"),
        ({"target": "macosx", "machine": "arm64", "macos": "15.1", "python": (3, 9)}, "Python 3.11 or later"),
        ({"target": "linux", "machine": "x86_64", "HOST_GNU_TYPE": "x86_64-alpine-linux-musl"}, "musl"),
        ({"target": "linux", "machine": "x86_64", "Py_GIL_DISABLED": 1}, "free-threaded"),
    ],
)
def test_a_platform_without_wheels_is_stopped_before_anything_is_made(launcher, computer, cause):
    pretend(launcher, **computer)
    with pytest.raises(SystemExit, match=cause):
        launcher.main(["demo"])
    assert not launcher.ENVIRONMENT.exists()


@pytest.mark.parametrize(
    "computer",
    [
        ("win-amd64", "ARM64"),
        ("macosx", "x86_64", "14.0"),
        ("macosx", "x86_64", "10.16"),
        ("macosx", "arm64", "26.1"),
        ("linux", "aarch64"),
    ],
)
def test_a_platform_with_wheels_is_let_through(launcher, computer):
    pretend(launcher, *computer)
    assert launcher.obstacle() is None


def test_an_old_python_gets_as_far_as_the_message():
    tree = ast.parse((ROOT / "run.py").read_text("utf-8"), feature_version=(3, 7))
    assert tree.body[1].module == "__future__"


@pytest.mark.parametrize(("machine", "allowed"), [("x86_64", ["48.0.1"]), ("arm64", ["48.0.1", "49.0.0"])])
def test_an_intel_mac_gets_the_last_cryptography_with_a_wheel(machine, allowed):
    versions, mac = ["48.0.1", "49.0.0"], {"sys_platform": "darwin", "platform_machine": machine}
    for need in map(
        Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    ):
        if need.name == "cryptography" and (not need.marker or need.marker.evaluate(mac)):
            versions = list(need.specifier.filter(versions))
    assert versions == allowed


@pytest.mark.slow
def test_without_python3_venv_it_names_the_package_and_later_recovers(launcher, tmp_path, monkeypatch):
    """Debian's Python makes the folder, but has no ensurepip until that package is installed."""
    (tmp_path / "debian").mkdir()
    (tmp_path / "debian" / "ensurepip.py").write_text("raise ImportError('No module named ensurepip')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "debian"))
    for _ in range(2):
        with pytest.raises(SystemExit, match=rf"apt install python3\.{sys.version_info.minor}-venv"):
            launcher.make_environment()
    monkeypatch.delenv("PYTHONPATH")
    (launcher.ENVIRONMENT / "mine").touch()
    launcher.make_environment()
    assert launcher.works("-m", "pip", "--version")
    assert (launcher.ENVIRONMENT / "mine").exists()


@pytest.fixture
def installs(launcher, monkeypatch):
    """The commands that would have been run, in a real environment that claims to have pip."""
    commands, works = [], launcher.works
    launcher.works = lambda *arguments: "pip" in arguments or works(*arguments)
    monkeypatch.setattr(subprocess, "call", lambda command, **_: commands.append(command) or 0)
    return commands


def test_it_installs_once_and_never_from_source(launcher, installs):
    launcher.set_up("")
    launcher.set_up("")
    assert ["--only-binary=:all:" in command for command in installs] == [True]


def test_an_environment_whose_python_is_gone_is_made_again(launcher, installs):
    launcher.set_up("")
    os.remove(launcher.PYTHON)
    launcher.set_up("")
    assert (len(installs), os.path.exists(launcher.PYTHON)) == (2, True)


def test_a_failed_install_says_why_and_is_tried_again(launcher, installs, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="has no build for Python"):
        patch.setattr(subprocess, "call", lambda *_, **__: 1)
        launcher.set_up("")
    launcher.set_up("")
    assert len(installs) == 1


@pytest.mark.parametrize(
    ("on_path", "user", "system", "last_command"),
    [
        ({"chromium", "apt-get"}, 0, "debian", []),
        ({"apt-get"}, 0, "debian", ["--yes", "chromium"]),
        ({"apt-get"}, 0, "ubuntu", ["--with-deps", "chromium"]),
        ({"apt-get"}, 1000, "debian", ["install", "chromium"]),
        (set(), 0, None, ["install", "chromium"]),
    ],
)
def test_the_tests_get_a_browser(launcher, installs, on_path, user, system, last_command):
    launcher.shutil = SimpleNamespace(which=on_path.__contains__)
    launcher.os = SimpleNamespace(geteuid=lambda: user)
    launcher.platform = SimpleNamespace(freedesktop_os_release=lambda: {"ID": system})
    launcher.set_up_browser()
    assert [word for command in installs for word in command][-2:] == last_command


@pytest.mark.parametrize(
    ("on_path", "node", "user", "system", "installed", "works"),
    [
        ({"node", "npm", "apt-get"}, 20, 0, "debian", [], True),
        ({"apt-get"}, 18, 0, "debian", ["nodejs", "npm"], True),
        ({"node", "npm"}, 16, 0, None, [], False),
        ({"node"}, 20, 0, None, [], False),
        ({"apt-get"}, None, 0, "ubuntu", [], False),
        ({"apt-get"}, None, 1000, "debian", [], False),
    ],
)
def test_the_checks_get_node_or_say_how_to(launcher, installs, on_path, node, user, system, installed, works):
    launcher.shutil = SimpleNamespace(which=lambda name: name if name in on_path or installs else None)
    launcher.os = SimpleNamespace(geteuid=lambda: user)
    launcher.platform = SimpleNamespace(freedesktop_os_release=lambda: {"ID": system})
    launcher.node_major = lambda: node
    with nullcontext() if works else pytest.raises(SystemExit, match=r"needs Node\.js 18 or later"):
        assert launcher.set_up_npm() == "npm"
    assert [word for command in installs for word in command][-2:] == installed


def test_the_page_checkers_are_installed_once_for_each_lock_file(launcher, installs):
    (launcher.ROOT / "node_modules").mkdir()
    launcher.set_up_page_checkers("npm")
    launcher.set_up_page_checkers("npm")
    assert [command[:2] for command in installs] == [("npm", "ci")]
    (launcher.ROOT / "package-lock.json").write_text("{}")
    launcher.set_up_page_checkers("npm")
    assert len(installs) == 2


@pytest.mark.parametrize(
    ("arguments", "needs_node"),
    [(["test"], True), (["test", "--quick"], False), (["test", "tests/page"], False), (["demo"], False)],
)
def test_only_the_full_test_command_needs_node(launcher, installs, monkeypatch, arguments, needs_node):
    monkeypatch.chdir(launcher.ROOT)
    launcher.set_up = launcher.set_up_browser = launcher.hand_over = lambda *_: None
    launcher.shutil = SimpleNamespace(which=lambda _: None)
    with pytest.raises(SystemExit, match=r"Node\.js") if needs_node else nullcontext():
        launcher.main(arguments)


def test_ctrl_c_on_windows_leaves_the_ending_to_the_referee(launcher, monkeypatch):
    """Windows sends it to every process of the console, and `subprocess.call` kills the child on the way out."""
    launcher.WINDOWS, launcher.set_up = True, lambda _: None
    monkeypatch.setattr(subprocess, "call", lambda _: signal.raise_signal(signal.SIGINT) or 0)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert launcher.main(["watch"]) == 0
    finally:
        signal.signal(signal.SIGINT, before)


def test_ctrl_c_while_setting_up_leaves_no_traceback(launcher):
    def interrupt(_):
        raise KeyboardInterrupt

    launcher.set_up = interrupt
    assert launcher.main([]) == 130


def run_main(body, **environment):
    """Runs the `referee` command with this in place of its commands."""
    program = (
        "import sys, types, click, rich, segno\n"
        f"def main(): {body}\n"
        "sys.modules['referee.cli.main'] = types.SimpleNamespace(main=main)\n"
        "from referee.__main__ import _main; _main()"
    )
    return subprocess.run([sys.executable, "-c", program], capture_output=True, env=os.environ | environment, cwd=ROOT)


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_no_text_is_too_wide_to_print(encoding):
    text = ascii("Zoë 対局 █ \udcff!")
    done = run_main(
        f"segno.make('a').terminal(compact=True); click.echo({text}); click.echo({text}, err=True); rich.print({text})",
        PYTHONIOENCODING=encoding,
    )
    assert done.returncode == 0, done.stderr
    assert (done.stdout + done.stderr).decode(encoding).count("Zoë") == 3


@pytest.mark.slow
def test_ctrl_c_while_the_libraries_load_leaves_no_traceback():
    done = run_main("raise KeyboardInterrupt")
    assert (done.returncode, done.stderr) == (130, b"")


@pytest.mark.slow
def test_a_windows_that_lacks_opencvs_libraries_is_told_what_to_add():
    done = run_main(
        "raise ImportError('DLL load failed while importing cv2: The specified module could not be found.')"
    )
    assert (done.returncode, b"Media Feature Pack" in done.stderr, b"Traceback" in done.stderr) == (2, True, False)
