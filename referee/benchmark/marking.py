"""Comparing a game's calls with what really happened."""

from __future__ import annotations

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from referee.benchmark.truth import read as read_truth
from referee.common.errors import InputError
from referee.rules.position import UNKNOWN, UNSEEN, Position, could_be, turned

Printed = dict[str, Any]  # an event, as `--json` gives it

_FOUL_GRACE_S = 0.5  # after the repair begins
_GRACE_S = 2.0  # after the next reach ends
_FALSE = {
    "illegal": "false_alarms",
    "move": "false_moves",
    "takeback": "false_moves",
    "resync": "false_moves",
    "new-game": "false_moves",
    "win": "false_wins",
}
_COUNTS = {
    "move": ("moves", "moves_right"),
    "illegal": ("fouls", "fouls_caught"),
    "restored": ("restorations", "restorations_seen"),
    "win": ("wins", "wins_called"),
} | dict.fromkeys(("takeback", "resync", "new-game"), ("others", "others_seen"))
_CHECKED = {"move": ("position", "player"), "win": ("player",), "new-game": ()}  # of the rest, only the position
_PROMPTS = ("pending", "unclear")
_WORTH_A_PROMPT = ("mid-walk", "spill", "mug", "camera-moved", "lift-and-replace")  # kinds of distraction
_WARNED_S = 6.0  # after a missed reach ends, by which the referee should have said that it is lost
_DERAILED = 3  # moves in a row that were not called in time
_ALWAYS_GIVEN = ("moves_amended", "derailed", "missed_in_silence", "nags", "blamed_rightly", "blamed_wrongly")
_SWAPPED = str.maketrans("AB", "BA")


@dataclass
class Marks:
    counts: Counter[str] = field(default_factory=Counter)
    measures: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    mistakes: list[str] = field(default_factory=list)
    missed: list[float] = field(default_factory=list)  # when each thing that was not called in time began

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
    return read_truth(folder / "truth.json")


def videos_of(folder: Path, truth: dict[str, Any]) -> list[Path]:
    """The main camera's, and the side camera's if there is one."""
    side = folder.absolute() / "side.mp4"
    return [folder.absolute() / truth.get("video", "game.mp4"), *([side] if side.exists() else [])]


def check_run(calls: list[Printed], truth: dict[str, Any]) -> None:
    """Raises InputError if the referee warned that something besides the game went wrong, as its marks would too."""
    for call in calls:
        if call["event"] == "warning" and not _is_excused(call, truth):
            raise InputError(f"The referee's run went wrong at {call['t']:g} s: {call['message']}")


def mark_game(calls: list[Printed], truth: dict[str, Any], *, untold: bool = False) -> Marks:
    """In a game joined late either colour may be A, and then with no seat given either end may be rank 1."""
    namings = [calls]
    if truth.get("either_colour"):
        namings.append([_renamed(call, lambda text: text.translate(_SWAPPED)) for call in calls])
        namings += [[_renamed(call, _from_far_end) for call in each] for each in namings if untold]
    return min((_marked(each, truth) for each in namings), key=lambda marks: len(marks.mistakes))


def _renamed(call: Printed, rename: Callable[[str], str]) -> Printed:
    renamed = call | {key: rename(call[key]) for key in ("position", "player") if call.get(key)}
    return renamed | {"moves": [_renamed(move, rename) for move in call.get("moves", ())]}


def _from_far_end(text: str) -> str:
    return str(turned(Position.parse(text), 2)) if "/" in text else text


def _marked(calls: list[Printed], truth: dict[str, Any]) -> Marks:
    """Each fact claims the first call that fits it in time. Calls that no fact claims are false."""
    marks = Marks(Counter(dict.fromkeys([*_FALSE.values(), *_ALWAYS_GIVEN], 0)))
    facts = list(truth["events"])
    ends = [(fact["start"], fact["clear"]) for fact in facts[1:]] + [(math.inf, math.inf)] * 2
    if truth.get("winner") and facts:
        facts.append({"event": "win", "player": truth["winner"], "start": facts[-1]["start"]})
    free = list(calls)
    followed_at = -math.inf
    for fact, (next_start, next_clear) in zip(facts, ends, strict=False):
        if (kind := fact["event"]) not in _COUNTS:
            continue
        deadline = next_start + _FOUL_GRACE_S if kind == "illegal" else next_clear + _GRACE_S
        fitting = [call for call in free if fact["start"] <= call["t"] <= deadline and _tells_of(call, fact, truth)]
        call = min(fitting, key=lambda call: call["event"] == "pending", default=None)
        marks.counts.update(dict(zip(_COUNTS[kind], (1, int(call is not None)), strict=True)))
        if call is None:
            _mark_missed(marks, fact, truth, [each for each in calls if each["t"] >= followed_at])
            continue
        free.remove(call)
        followed_at = call["t"]
        if kind == "illegal":
            marks.counts["fouls_named"] += call["reason"] in fact["reasons"]
            if call.get("player") and (offender := _offender(fact, facts)):
                marks.counts["blamed_rightly" if call["player"] == offender else "blamed_wrongly"] += 1
        if kind in ("move", "illegal"):
            marks.measures["move_delay_s" if kind == "move" else "foul_delay_s"].append(call["t"] - fact["clear"])
    runs = groupby(fact["start"] in marks.missed for fact in facts if fact["event"] == "move")
    marks.counts["derailed"] = any(missed and len(list(run)) >= _DERAILED for missed, run in runs)
    for call in free:
        _mark_unclaimed(marks, call, truth)
    return marks


def _mark_missed(marks: Marks, fact: dict[str, Any], truth: dict[str, Any], later: list[Printed]) -> None:
    """`later` are the calls since the last right one."""
    kind = fact["event"]
    marks.mistakes.append(f"missed the {kind} that began at {fact['start']} s")
    if kind not in ("move", "illegal"):
        return
    marks.missed.append(fact["start"])
    amended = (move for call in later if call["t"] >= fact["start"] for move in call.get("moves", ()))
    if kind == "move" and any(_tells_of(move | {"event": "move"}, fact, truth) for move in amended):
        marks.counts["moves_amended"] += 1
    elif not any(call["event"] in _PROMPTS and call["t"] <= fact["clear"] + _WARNED_S for call in later):
        marks.counts["missed_in_silence"] += 1


def _mark_unclaimed(marks: Marks, call: Printed, truth: dict[str, Any]) -> None:
    earlier = (fact for fact in truth["events"] if fact["start"] <= call["t"] and "position" in fact)
    is_amendment = call.get("moves") and any(
        _is_position(call["position"], fact["position"], truth) for fact in earlier
    )
    if is_amendment or _is_excused(call, truth):
        return
    if call["event"] in _FALSE:
        marks.counts[_FALSE[call["event"]]] += 1
        marks.mistakes.append(f"false {call['event']} at {call['t']} s")
    elif call["event"] in _PROMPTS and not any(start <= call["t"] <= end + _GRACE_S for start, end in _amiss(truth)):
        marks.counts["nags"] += 1
        marks.mistakes.append(f"needless {call['event']} at {call['t']} s")


def _tells_of(call: Printed, fact: dict[str, Any], truth: dict[str, Any]) -> bool:
    if fact["event"] == "illegal":
        prompted = call["event"] == "pending" and call["reason"] in fact["reasons"] and call["t"] >= fact["released"]
        return bool(prompted or call["event"] == "illegal")
    if call["event"] != fact["event"]:
        return False
    checked = [key for key in _CHECKED.get(fact["event"], ("position",)) if key in fact]
    return all(
        _is_position(call[key], fact[key], truth) if key == "position" else call[key] == fact[key] for key in checked
    )


def _is_position(said: str, true: str, truth: dict[str, Any]) -> bool:
    """In a game joined late, a buried tile may be given as unknown."""
    if not truth.get("either_colour"):
        return said == true
    one, other = Position.parse(said), Position.parse(true)
    return could_be(one, other) and not any(stack.endswith((UNKNOWN, UNSEEN)) for stack in one.stacks)


def _offender(foul: dict[str, Any], facts: list[dict[str, Any]]) -> str | None:
    """Whose hand made a foul, going by who moved once it had been put right."""
    later = facts[facts.index(foul) + 1 :][:2]
    if [fact["event"] for fact in later] != ["restored", "move"] or "acted" not in foul:
        return None
    mover: str = later[1]["player"]
    return mover.translate(_SWAPPED) if foul["acted"] == "out-of-turn" else mover


def _is_excused(call: Printed, truth: dict[str, Any]) -> bool:
    spans = truth.get("excused", ())
    return any(call["event"] in span["events"] and span["start"] <= call["t"] <= span["end"] for span in spans)


def _amiss(truth: dict[str, Any]) -> list[tuple[float, float]]:
    """The times at which a prompt is fair."""
    spans = [
        (each["start"], each["clear"]) for each in truth.get("distractions", ()) if each["kind"] in _WORTH_A_PROMPT
    ]
    pairs = pairwise(truth["events"])
    return spans + [(one["start"], then["clear"]) for one, then in pairs if one["event"] in ("illegal", "win")]
