"""Asks the package index whether every library has a wheel for each platform in docs/players/setup.md."""

import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

PYTHONS = sys.argv[1:] or ["3.11", "3.14"]
# Each platform's sys_platform, platform_machine and wheel tags.
PLATFORMS = {
    "Linux, x86-64": ("linux", "x86_64", ["manylinux_2_28_x86_64", "manylinux2014_x86_64"]),
    "Linux, ARM": ("linux", "aarch64", ["manylinux_2_28_aarch64", "manylinux2014_aarch64"]),
    "macOS 13, Apple silicon": ("darwin", "arm64", ["macosx_13_0_arm64"]),
    "macOS 14, Intel": ("darwin", "x86_64", ["macosx_14_0_x86_64"]),
    "Windows, x64": ("win32", "AMD64", ["win_amd64"]),
}


def needs(system, machine):
    """pip would apply markers to the computer that it runs on, so they are applied here."""
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))["project"]
    for need in map(Requirement, project["dependencies"]):
        if not need.marker or need.marker.evaluate({"sys_platform": system, "platform_machine": machine}):
            yield f"{need.name}{need.specifier}"
    if system == "darwin":
        yield "pyobjc-framework-AVFoundation"  # cv2-enumerate-cameras asks for it, by a marker


def has_wheels(python, system, machine, tags, folder):
    options = ["--quiet", "--only-binary=:all:", f"--python-version={python}", f"--dest={folder}"]
    options += [f"--platform={tag}" for tag in tags]
    return subprocess.call([sys.executable, "-m", "pip", "download", *options, *needs(system, machine)]) == 0


if __name__ == "__main__":
    results = []
    with tempfile.TemporaryDirectory() as downloads:
        for name, target in PLATFORMS.items():
            for version in PYTHONS:
                results.append(has_wheels(version, *target, downloads))
                print(f"{name}, Python {version}: {'ok' if results[-1] else 'NO WHEEL'}", flush=True)
    sys.exit(not all(results))
