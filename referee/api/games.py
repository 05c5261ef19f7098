"""A game in whatever form people have it: saved, filmed, or written as a list of moves."""

from __future__ import annotations

import json
import mimetypes
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from referee.api.arguments import AnyPath, as_path
from referee.api.films import FilmOptions, filmed_game
from referee.api.saved_game import SavedGame, saved_path
from referee.common.errors import InputError
from referee.common.files import blaming, read_bytes
from referee.rules.arguments import described
from referee.rules.move_list import EXAMPLE, names_a_square
from referee.rules.position import Move, Square
from referee.rules.rules import Rules
from referee.storage.library import PicturedGame, pictures_folder
from referee.storage.record import Record

AnyGame = SavedGame | AnyPath | Sequence[Move | Square | str]
FileKind = Literal["record", "moves", "film", "photo"]

LIST_MEGABYTES = 1
HEAD_BYTES = 4096  # enough to tell text from a picture or a video
_NOT_IN_TEXT = re.compile(r"[\x00-\x08\x0e-\x1a]")
_FILE_NAME = re.compile(r"[/\\]|\.(?![a-z]\d$)\w*[a-z]\w*$", re.IGNORECASE)  # `1.b2` has no extension


@dataclass(frozen=True, kw_only=True)
class GameOptions:
    house_rules: dict[str, str] = field(default_factory=dict)  # those that were chosen, by name
    library: Path | None = None  # in place of the usual one; a film's games are saved there
    film: FilmOptions = field(default_factory=FilmOptions)

    @property
    def rules(self) -> Rules:
        return Rules(**self.house_rules)  # type: ignore[arg-type]  # it checks them


def open_game(game: object, options: GameOptions) -> PicturedGame:
    """The game with its pictures. A file that exists comes before moves or an id that are spelled the same."""
    if isinstance(game, list | tuple):
        return written(" ".join(str(Move.parse(move)) for move in game), options)
    if isinstance(game, str) and _is_typed_list(game):
        return written(game, options)
    if not isinstance(game, SavedGame | str | os.PathLike):
        raise InputError(f"A game is a saved game, a video or moves such as {EXAMPLE}, not {described(game)}.")
    if isinstance(game, SavedGame) or not os.path.isfile(path := as_path(game)):
        return _saved(game, options)
    with blaming("read", path), path.open("rb") as file:
        kind = file_kind(path.name, file.read(HEAD_BYTES))
    if kind == "photo":
        raise InputError(f"{path} is a photo, which shows no moves. Give a video or moves, or ask for a `hint` on it.")
    if kind == "film":
        return filmed_game(path, options.rules, options.library, options.film)
    if kind == "record":
        return _saved(path, options)
    text = text_of(read_bytes(path, LIST_MEGABYTES))
    try:
        return written(text, options)
    except InputError as error:
        error.args = (f"{path}: {error}",)
        raise


def file_kind(name: str, head: bytes) -> FileKind:
    """What a file is meant as, from its name and its first bytes."""
    medium, _, form = (mimetypes.guess_type(f"file{Path(name).suffix}")[0] or "").partition("/")
    text = text_of(head)
    if medium == "image" and form != "gif":
        return "photo"
    if form == "json" or re.match(r'\s*\{\s*"', text):
        return "record"
    return "film" if medium == "video" or _NOT_IN_TEXT.search(text) else "moves"


def text_of(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), errors="replace")


def _is_typed_list(text: str) -> bool:
    return not text.strip() or (names_a_square(text) and not _FILE_NAME.search(text) and not os.path.lexists(text))


def written(text: str, options: GameOptions) -> PicturedGame:
    """The game in a list of moves."""
    options.film.refuse("a list of moves")
    return listed_game(text, options.rules)


def listed_game(text: str, rules: Rules) -> PicturedGame:
    return PicturedGame(Record.of_moves(text, rules, datetime.now().astimezone().replace(microsecond=0)))


def _saved(game: SavedGame | AnyPath, options: GameOptions) -> PicturedGame:
    try:
        path = saved_path(game, options.library)
    except InputError as error:
        raise InputError(f"{error} Give a saved game, a video, or moves such as {EXAMPLE}.") from None
    record = Record.load(path)
    options.film.refuse("a saved game")
    for name, own in record.game.setup.rules.to_json().items():
        if options.house_rules.get(name, own) != own:
            raise InputError(f"A saved game keeps its own house rules, and this one has {name}: {own}.")
    return PicturedGame(record, pictures_folder(path))
