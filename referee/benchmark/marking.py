"""Comparing a game's calls with what really happened."""

from __future__ import annotations

import math
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from referee.errors import InputError
from referee.files import read_json

Call = dict[str, Any]

_FOUL_GRACE_S = 0.5  # after the repair begins
_GRACE_S = 2.0  # after the next reach ends
_FALSE = {
    "illegal": "false_alarms",
    "move": "false_moves",
    "takeback": "false_moves",
    "resync": "false_moves",
    "win": "false_wins",
}
_COUNTS = {
    "move": ("moves", "moves_right"),
    "illegal": ("fouls", "fouls_caught"),
    "restored": ("restorations", "restorations_seen"),
    "win": ("wins", "wins_called"),
}


@dataclass
class Marks:
    counts: Counter[str] = field(default_factory=Counter)
    measures: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    mistakes: list[str] = field(default_factory=list)

    def add(self, other: Marks) -> None:
        self.counts.update(other.counts)
        for name, values in other.measures.items():
            self.measures[name] += values

    def figures(self) -> dict[str, float]:
        found: dict[str, float] = dict(self.counts)
        for name, values in self.measures.items():
            found[f"{name}_median"] = round(statistics.median(values), 3)
            if len(values) > 1:
                found[f"{name}_p95"] = round(sorted(values)[math.ceil(0.95 * len(values)) - 1], 3)
        return found


def truth_of(folder: Path) -> dict[str, Any]:
    truth = read_json(folder / "truth.json", 10)
    if not isinstance(truth, dict) or not ("events" in truth or "positions" in truth):
        raise InputError(f"{folder / 'truth.json'} needs 'events' for a recording, or 'positions' for photos.")
    return truth


def mark_game(calls: list[Call], truth: dict[str, Any]) -> Marks:
    """Each fact claims the first call that fits it in time. Calls that no fact claims are false."""
    marks = Marks(Counter(dict.fromkeys(_FALSE.values(), 0)))
    facts = list(truth["events"])
    ends = [(fact["start"], fact["clear"]) for fact in facts[1:]] + [(math.inf, math.inf)] * 2
    if truth.get("winner") and facts:
        facts.append({"event": "win", "player": truth["winner"], "start": facts[-1]["start"]})
    free = list(calls)
    for fact, (next_start, next_clear) in zip(facts, ends, strict=False):
        kind = fact["event"]
        deadline = next_start + _FOUL_GRACE_S if kind == "illegal" else next_clear + _GRACE_S
        fitting = [call for call in free if fact["start"] <= call["t"] <= deadline and _tells_of(call, fact)]
        call = min(fitting, key=lambda call: call["event"] == "pending", default=None)
        marks.counts.update(dict(zip(_COUNTS[kind], (1, int(call is not None)), strict=True)))
        if call is None:
            marks.mistakes.append(f"missed the {kind} that began at {fact['start']} s")
            continue
        free.remove(call)
        if kind == "illegal":
            marks.counts["fouls_named"] += call["reason"] in fact["reasons"]
        if kind in ("move", "illegal"):
            marks.measures["move_delay_s" if kind == "move" else "foul_delay_s"].append(call["t"] - fact["clear"])
    for call in free:
        if call["event"] in _FALSE:
            marks.counts[_FALSE[call["event"]]] += 1
            marks.mistakes.append(f"false {call['event']} at {call['t']} s")
    return marks


def _tells_of(call: Call, fact: dict[str, Any]) -> bool:
    if fact["event"] == "illegal":
        prompted = call["event"] == "pending" and call["reason"] in fact["reasons"] and call["t"] >= fact["released"]
        return bool(prompted or call["event"] == "illegal")
    return all(call.get(key) == fact[key] for key in ("event", "position", "player") if key in fact)
