"""Sets up a private environment on first use, then runs the referee or its checks.

python run.py [COMMAND ...]   the same as `referee COMMAND ...`
python run.py test [ARGS]     lint, types, import rules and tests; with ARGS, only pytest
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(SCRIPTS / "python")


def run(*command: str) -> None:
    """Its chatter goes to standard error, so that `--json` output stays clean."""
    if status := subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit(status)


def set_up(extras: str) -> None:
    stamp, wanted = ENVIRONMENT / f"installed{extras.strip('[]')}.toml", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up; this takes a minute, once.", file=sys.stderr)
    if not SCRIPTS.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extras}")
    stamp.write_bytes(wanted)


def set_up_browser() -> None:
    """The page's tests use a Chromium on PATH, or else Playwright's own."""
    if any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))):
        return
    if sys.platform == "linux" and os.geteuid() == 0 and shutil.which("apt-get"):
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-qq", "--yes", "chromium")
    else:
        run(PYTHON, "-m", "playwright", "install", "chromium")


def main(arguments: list[str]) -> int:
    if arguments[:1] != ["test"]:
        set_up("")
        if os.name != "nt":
            os.execv(PYTHON, [PYTHON, "-m", "referee", *arguments])
        return subprocess.call([PYTHON, "-m", "referee", *arguments])
    set_up("[test]")
    set_up_browser()
    if not arguments[1:]:
        run(PYTHON, "-m", "ruff", "check")
        run(PYTHON, "-m", "ruff", "format", "--check")
        run(PYTHON, "-m", "mypy")
        run(str(SCRIPTS / "lint-imports"))
    return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - whichever Python is at hand runs this file
        sys.exit("The referee needs Python 3.11 or later.")
    sys.exit(main(sys.argv[1:]))
