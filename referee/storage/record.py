"""A game's record: its calls, and enough to take it up again."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from referee.errors import InputError
from referee.files import check_version, read_json
from referee.rules.game import Turn
from referee.rules.position import Move, Player, Position
from referee.rules.rules import Rules
from referee.seats import SEATS, Seat, quarters
from referee.storage.settings import names_from, rules_from

VERSION = 1
MOST_MEGABYTES = 10
FILE, SET_FILE = "game.json", "set.json"


@dataclass
class Record:
    rules: Rules = field(default_factory=Rules)
    names: tuple[str, str] = ("", "")
    seat: Seat | None = None
    finished: bool = False
    turns: tuple[Turn, ...] = (Turn(),)
    calls: list[dict[str, Any]] = field(default_factory=list)

    def to_bytes(self) -> bytes:
        """JSON, with a line for each turn and each call."""
        head = {
            "format": "walkabout-game",
            "version": VERSION,
            "rules": asdict(self.rules),
            "names": self.names,
            "seat": self.seat,
            "finished": self.finished,
        }
        turns = [
            {"move": turn.move and str(turn.move), "position": str(turn.position), "to_move": turn.to_move}
            for turn in self.turns
        ]
        parts = [f' "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in head.items()]
        for key, rows in (("turns", turns), ("calls", self.calls)):
            parts.append(
                f' "{key}": [' + ",".join(f"\n  {json.dumps(row, ensure_ascii=False)}" for row in rows) + "\n ]"
            )
        return ("{\n" + ",\n".join(parts) + "\n}\n").encode(errors="replace")

    @classmethod
    def load(cls, path: Path) -> Record:
        document = read_json(path, MOST_MEGABYTES)
        check_version(document, "game", VERSION, path)
        record, place = cls(finished=bool(document.get("finished"))), ""
        try:
            record.rules = rules_from(document.get(place := "rules"))
            record.names = names_from(document.get(place := "names"))
            record.seat = None if document.get(place := "seat") is None else SEATS[quarters(document["seat"])]
            record.calls = list(map(dict, document[place := "calls"]))
            turns = []
            for number, row in enumerate(document[place := "turns"]):
                place = f"turn {number}"
                to_move = Player(row["to_move"].upper()) if row["to_move"] else None
                move = Move.parse(row["move"]) if row["move"] and to_move and number else None
                turns.append(Turn(Position.parse(row["position"]), to_move, move))
            record.turns = (turns[0], *turns[1:])
        except InputError as error:
            raise InputError(f"The record {path} is damaged at {place}: {error}") from None
        except (KeyError, IndexError, TypeError, ValueError, AttributeError):
            raise InputError(
                f"The record {path} is damaged at {place}: a value is missing or of the wrong kind."
            ) from None
        return record
