"""Sets up a private environment on first use, then runs the referee or its checks.

python run.py [COMMAND ...]   the same as `referee COMMAND ...`
python run.py test            lint and types (the page's too), import rules and every test
python run.py test --quick    only the tests that are not marked slow
python run.py test ARGS       only pytest, with these arguments
"""

# Whichever Python is at hand runs this file, so it keeps to the syntax of 3.7.
from __future__ import annotations

import os
import platform
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
WINDOWS = os.name == "nt"
SCRIPTS = ENVIRONMENT / ("Scripts" if WINDOWS else "bin")
PYTHON = str(SCRIPTS / ("python.exe" if WINDOWS else "python"))
OLDEST_PYTHON = (3, 11)
OLDEST_MACOS = {"arm64": 13, "x86_64": 14}  # for OpenCV's wheels
OLDEST_NODE = 18


def obstacle() -> str | None:
    """Why the libraries have no wheels for this Python, if that is known without asking."""
    target, machine, macos = sysconfig.get_platform(), platform.machine(), platform.mac_ver()[0]
    if sys.version_info < OLDEST_PYTHON:
        return f"The referee needs Python 3.11 or later, and this is {platform.python_version()}."
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "OpenCV has no build for free-threaded Python. Run this with the ordinary Python."
    if target == "win-arm64":
        return "OpenCV 5.0 has no build for Windows on ARM. Install the x64 Python, which Windows 11 can also run."
    if sys.maxsize < 2**32:
        return "The referee's libraries have no 32-bit builds. Run this with a 64-bit Python."
    if "musl" in (sysconfig.get_config_var("HOST_GNU_TYPE") or ""):
        return "OpenCV has no build for a Linux with musl, such as Alpine. Use one with glibc."
    # To a Python built with old tools, every macOS from 11 on calls itself 10.16.
    if macos and macos != "10.16" and int(macos.split(".")[0]) < OLDEST_MACOS.get(machine, 0):
        kind = "an Intel" if machine == "x86_64" else "an Apple silicon"
        return f"With {kind} Python, OpenCV needs macOS {OLDEST_MACOS[machine]} or later, and this is {macos}."
    return None


def run(*command: str, failure: str | None = None) -> None:
    """Its chatter goes to standard error, so that `--json` output stays clean."""
    status = subprocess.call(command, cwd=ROOT, stdout=sys.stderr)
    if status:
        sys.exit(failure or status)


def works(*arguments: str) -> bool:
    """Whether the environment's Python runs this without an error."""
    try:
        return subprocess.run([PYTHON, *arguments], cwd=ROOT, capture_output=True).returncode == 0
    except OSError:
        return False


def make_environment() -> None:
    """Mends whatever an earlier try left, and keeps an environment that works."""
    if not works("-c", "import run, sys; sys.exit(run.obstacle())"):
        reason = obstacle()
        if reason:
            sys.exit(reason)
        try:
            venv.create(ENVIRONMENT, clear=True, symlinks=not WINDOWS)
        except OSError as error:
            sys.exit(f"I can't make {ENVIRONMENT}: {error}")
    if not works("-m", "pip", "--version") and not works("-m", "ensurepip"):
        package = f"python{sys.version_info[0]}.{sys.version_info[1]}-venv"
        sys.exit(f"This Python can't set up pip. On Debian or Ubuntu, run `sudo apt install {package}`, and try again.")


def set_up(extras: str) -> None:
    # An editable install points at this folder, so moving the folder undoes it.
    wanted = os.fsencode(f"# {ROOT}\n") + (ROOT / "pyproject.toml").read_bytes()
    stamp = ENVIRONMENT / f"installed{extras.strip('[]')}.toml"
    if os.path.exists(PYTHON) and stamp.exists() and stamp.read_bytes() == wanted:
        return
    make_environment()
    print("Setting up; this takes a minute, once.", file=sys.stderr)
    run(
        *(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"),
        "--only-binary=:all:",  # building OpenCV takes an hour, and then usually fails
        *("--editable", f".{extras}"),
        failure="The libraries could not be installed. Either the package index can't be reached, or the one named "
        f"above has no build for Python {platform.python_version()} on {sysconfig.get_platform()}; "
        "see docs/players/setup.md.",
    )
    stamp.write_bytes(wanted)


def may_use_apt() -> bool:
    return bool(shutil.which("apt-get")) and os.geteuid() == 0


def may_install_from_debian() -> bool:
    """Ubuntu doesn't count: its Chromium is a snap, and its Node.js may be too old."""
    return may_use_apt() and platform.freedesktop_os_release()["ID"] == "debian"


def install_from_debian(*packages: str) -> None:
    run("apt-get", "update", "-qq")
    run("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-qq", "--yes", *packages)


def set_up_browser() -> None:
    """The page's tests use a Chromium on PATH, or else Playwright's own."""
    if any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))):
        return
    if may_install_from_debian():
        install_from_debian("chromium")
    else:
        run(PYTHON, "-m", "playwright", "install", *(["--with-deps"] if may_use_apt() else []), "chromium")


def set_up_webkit() -> None:
    """The app is also tested in Safari's engine, where that is installed or can be."""
    if not (shutil.which("WebKitWebDriver") and shutil.which("Xvfb")) and may_install_from_debian():
        plugins = ("gstreamer1.0-plugins-good", "gstreamer1.0-plugins-bad")
        install_from_debian("--no-install-recommends", "webkit2gtk-driver", "xvfb", *plugins)


def node_major() -> int:
    version = subprocess.check_output(["node", "--version"], text=True)
    return int(version.lstrip("v").split(".")[0])


def set_up_npm() -> str:
    """Returns the path of npm, which on Windows can't be run by its name alone."""
    if not (shutil.which("node") and shutil.which("npm")) and may_install_from_debian():
        install_from_debian("nodejs", "npm")
    npm = shutil.which("npm")
    if not (npm and shutil.which("node") and node_major() >= OLDEST_NODE):
        sys.exit(
            f"Checking the page's JavaScript needs Node.js {OLDEST_NODE} or later, with npm, on PATH. "
            "Install it from nodejs.org, or run `python run.py test --quick`, which needs neither."
        )
    return npm


def set_up_page_checkers(npm: str) -> None:
    wanted = (ROOT / "package-lock.json").read_bytes()
    stamp = ROOT / "node_modules" / ".installed.json"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    run(
        *(npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund"),
        failure="Biome and TypeScript could not be installed. npm has given its reason above.",
    )
    stamp.write_bytes(wanted)


def check_python() -> None:
    run(PYTHON, "-m", "ruff", "check")
    run(PYTHON, "-m", "ruff", "format", "--check")
    run(PYTHON, "-m", "mypy")
    run(str(SCRIPTS / "lint-imports"))


def check_page() -> None:
    npm = set_up_npm()
    set_up_page_checkers(npm)
    run(npm, "run", "--silent", "lint", failure="`npm run fix` mends the layout, and some of the rest.")
    run(PYTHON, "-m", "tools.page_types")
    run(npm, "run", "--silent", "types")


def hand_over(command: list[str]) -> int:
    if not WINDOWS:
        os.execv(command[0], command)
    # Windows has no exec, and sends Ctrl-C to both processes. The other one decides how to end.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def test(arguments: list[str]) -> int:
    set_up("[test]")
    if "--quick" not in arguments:
        set_up_browser()
    if not arguments:
        set_up_webkit()
        check_python()
        check_page()
    os.chdir(ROOT)
    return hand_over([PYTHON, "-m", "pytest", "-n", "logical", "--maxprocesses=8", "--dist=worksteal", *arguments])


def main(arguments: list[str]) -> int:
    try:
        if arguments[:1] == ["test"]:
            return test(arguments[1:])
        set_up("")
        return hand_over([PYTHON, "-m", "referee", *arguments])
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
