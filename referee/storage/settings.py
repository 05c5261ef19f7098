"""The choices made on the page, remembered for next time."""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import platformdirs

from referee.errors import InputError
from referee.files import check_version, read_json, write_whole
from referee.rules.rules import Rules

VERSION = 1
LONGEST_NAME = 40


def home() -> Path:
    return Path(os.environ.get("WALKABOUT_HOME") or platformdirs.user_data_dir("walkabout-referee", appauthor=False))


def names_from(value: Any) -> tuple[str, str]:
    if (
        not isinstance(value, list | tuple)
        or len(value) != 2
        or not all(isinstance(name, str) and len(name) <= LONGEST_NAME for name in value)
    ):
        raise InputError(f"There must be two names, each of at most {LONGEST_NAME} characters.")
    one, other = ("".join(letter for letter in name if letter.isprintable()).strip() for name in value)
    return one, other


def rules_from(value: Any) -> Rules:
    try:
        return Rules(**value)
    except TypeError:
        raise InputError("The house rules are backtrack, height, line and both_lines.") from None


@dataclass(frozen=True)
class Settings:
    camera: str = ""
    names: tuple[str, str] = ("", "")
    rules: Rules = field(default_factory=Rules)
    move_sound: bool = False

    def changed(self, changes: dict[str, Any]) -> Settings:
        new = asdict(self) | changes
        return Settings(str(new["camera"]), names_from(new["names"]), rules_from(new["rules"]), bool(new["move_sound"]))

    @classmethod
    def load(cls) -> Settings:
        path = home() / "settings.json"
        if not path.exists():
            return cls()
        document = read_json(path, 1)
        check_version(document, "settings", VERSION, path)
        try:
            return cls().changed(document)
        except InputError as error:
            raise InputError(f"In {path}: {error}") from None

    def save(self) -> None:
        document = {"format": "walkabout-settings", "version": VERSION, **asdict(self)}
        write_whole(home() / "settings.json", json.dumps(document, indent=1, ensure_ascii=False).encode())
