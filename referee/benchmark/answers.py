"""What a recording's answers say of its trace: the mat that each scene really showed."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from referee.rules.position import Position, swapped, turned
from referee.rules.seats import quarters
from referee.vision.observation import Observation, Sighting

_UNSETTLING = ("mid-walk", "spill", "lift-and-replace")  # distractions during which the mat is not as the answers say
_SETTING_OUT_S = 0.3  # after a hand sets out, before it can have changed anything


@dataclass(frozen=True)
class AnsweredScene:
    """Its last look. The mat has vision's names for the squares and colours, and is None where it isn't known."""

    t: float
    sighting: Sighting
    mat: Position | None


def scenes(trace: Sequence[Observation], truth: dict[str, Any]) -> list[AnsweredScene]:
    found: dict[int, AnsweredScene] = {}
    for observation in trace:
        view = observation.view
        if isinstance(view, Sighting) and (view.scene not in found or view is not found[view.scene].sighting):
            found[view.scene] = AnsweredScene(observation.t, view, _mat_at(observation.t, truth))
    named = list(found.values())
    if not truth.get("either_colour"):
        return named
    exchanged = [AnsweredScene(scene.t, scene.sighting, scene.mat and swapped(scene.mat)) for scene in named]
    return min(named, exchanged, key=lambda naming: sum(map(_top_cost, naming)))


def _mat_at(t: float, truth: dict[str, Any]) -> Position | None:
    unknown = [(span["start"], span["end"]) for span in truth.get("excused", ())]
    unknown += [(each["start"], each["clear"]) for each in truth.get("distractions", ()) if each["kind"] in _UNSETTLING]
    if any(start <= t <= end for start, end in unknown):
        return None
    facts = truth["events"]
    for fact, next_start in zip(facts, [*(each["start"] for each in facts[1:]), math.inf], strict=False):
        if fact.get("released", fact["clear"]) <= t <= next_start + _SETTING_OUT_S and "position" in fact:
            return turned(Position.parse(fact["position"]), -quarters(truth["seat"]))
    return None


def _top_cost(scene: AnsweredScene) -> float:
    stacks = scene.mat.stacks if scene.mat else ()
    return sum(seen.top_cost(stack) for seen, stack in zip(scene.sighting.squares, stacks, strict=False))
