"""Installs the wheel, and the last commit by its git URL, outside the checkout, and referees the demo with each."""

import json
import os
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
PIP_OPTIONS = ("--quiet", "--disable-pip-version-check", "--only-binary=:all:")


def output_of(*command: object, folder: Path) -> str:
    """Nothing from the checkout, or from the user's own games and settings, may help it."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment["WALKABOUT_HOME"] = str(folder / "home")
    done = subprocess.run(list(map(str, command)), cwd=folder, env=environment, stdout=subprocess.PIPE, check=True)
    return done.stdout.decode()


def new_environment(folder: Path) -> Path:
    venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    return folder / SCRIPTS


def build_wheel(scripts: Path, folder: Path) -> Path:
    output_of(scripts / "python", "-m", "pip", "wheel", *PIP_OPTIONS, "--no-deps", ROOT, folder=folder)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        missing = set(output_of("git", "ls-files", "referee", folder=ROOT).splitlines()) - set(archive.namelist())
    if missing:
        sys.exit(f"The wheel lacks {', '.join(sorted(missing))}.")
    return wheel


def check(name: str, requirement: object, scripts: Path, folder: Path) -> None:
    output_of(scripts / "python", "-m", "pip", "install", *PIP_OPTIONS, requirement, folder=folder)
    events = map(json.loads, output_of(scripts / "referee", "demo", "--json", folder=folder).splitlines())
    truth = json.loads((ROOT / "referee" / "demo" / "truth.json").read_text("utf-8"))["events"]
    called = [event for event in events if event["event"] in ("move", "win")]
    positions = [event["position"] for event in called if event["event"] == "move"]
    if positions != [event["position"] for event in truth if event["event"] == "move"] or called[-1]["event"] != "win":
        sys.exit(f"Installed from {name}, it called the demo wrongly: {called}")
    print(f"Installed from {name}, it called the demo's {len(positions)} moves and its win.", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        outside = Path(scratch)
        for_wheel = new_environment(outside / "wheel")
        check("the wheel", build_wheel(for_wheel, outside), for_wheel, outside)
        commit = output_of("git", "rev-parse", "HEAD", folder=ROOT).strip()
        check("its git URL", f"git+{ROOT.as_uri()}@{commit}", new_environment(outside / "git"), outside)
