"""How long it takes to list many saved games."""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

from referee.demo import RECORDING
from referee.game import calls
from referee.game.setup import Setup
from referee.game.state import GameState
from referee.judge.draft import Draft
from referee.rules.position import NO_SQUARES, Move, Player, Position
from referee.rules.repair import plan
from referee.rules.slips import Reason
from referee.rules.turn import Turn
from referee.storage.library import Library
from referee.storage.record import FILE, VERSION, Record


def listing(count: int, version: int, runs: int = 5) -> dict[str, Any]:
    """Medians, on the clock and with the files cached: in this process, and as a whole command with its start-up."""
    record = _demo_record() if version == VERSION else _as_version_1(_demo_record())
    with tempfile.TemporaryDirectory() as name:
        for number in range(count):
            folder = Path(name) / f"2025-01-01_12-00-00_{number}"
            folder.mkdir()
            (folder / FILE).write_bytes(record)
        listed = sum(game.summary is not None for game in Library(Path(name)).games())
        command = [sys.executable, "-m", "referee", "games", "--games", name, "--json"]
        return {
            "version": version,
            "games": listed,
            "listing_s": _timed(Library(Path(name)).games, runs),
            "command_s": _timed(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL), runs),
        }


def _timed(work: Callable[[], object], runs: int) -> float:
    return round(statistics.median(timeit.repeat(work, "import gc; gc.enable()", number=1, repeat=runs)), 3)


def _demo_record() -> bytes:
    """The demo's game, from its answers: eleven moves and three fouls."""
    draft = Draft(GameState.under(Setup(seat="near", certainty="told", first_rank=Player.A)).logged(calls.Begun()), 0.0)
    for row in json.loads(RECORDING.with_name("truth.json").read_bytes())["events"]:
        position = Position.parse(row["position"])
        if row["event"] == "move":
            draft.play(Turn(position, Player(row["player"]).opponent, Move.parse(row["move"])))
        elif row["event"] == "illegal":
            draft.call(
                calls.FoulCalled(
                    Reason(row["acted"]), NO_SQUARES, position, repair=plan(position, draft.state.position)
                )
            )
        else:
            draft.call(calls.Restored(position))
    return Record(draft.state.game, datetime.now().astimezone()).to_bytes()


def _as_version_1(record: bytes) -> bytes:
    document = json.loads(record)
    kept = {name: document[name] for name in ("format", "rules", "names", "seat", "finished", "turns")}
    calls = [row for row in document["calls"] if "message" in row]
    return json.dumps(kept | {"version": 1, "calls": calls}).encode()
