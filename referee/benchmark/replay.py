"""Accuracy of the judge alone, on traces."""

from __future__ import annotations

import time
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from referee.benchmark.answers import scenes
from referee.benchmark.faults import spoilt
from referee.benchmark.marking import Marks, Printed, mark_game
from referee.game.setup import Setup
from referee.game.state import GameState
from referee.judge.belief import shares
from referee.judge.judge import Judge
from referee.rules.position import Player, could_be, turned
from referee.rules.seats import Seat
from referee.storage import traces
from referee.views.announcement import event
from referee.vision.observation import Observation

_SURE = 0.99


def game(folder: Path, truth: dict[str, Any], *, untold: bool) -> Marks:
    """A trace's marks, with the scenes in which one mat had 99% of the belief, and those in which it was right."""
    began = time.process_time()
    trace = traces.read(folder / traces.FILE)
    judge = _judge(None if untold else truth["seat"])
    made: list[Printed] = []
    checks = Marks()
    mats = {scene.t: scene.mat for scene in scenes(trace, truth)}
    for observation in trace:
        made += _calls(judge, observation)
        if mat := mats.get(observation.t):
            belief = judge.memory.belief
            agreeing = (
                share for share, each in zip(shares(belief), belief, strict=True) if could_be(each.mat, belief[0].mat)
            )
            is_sure = sum(agreeing) >= _SURE
            is_right = could_be(belief[0].mat, turned(mat, belief[0].quarters))
            checks.counts.update(scenes=1, scenes_sure=is_sure, scenes_sure_and_right=is_sure and is_right)
    marks = mark_game(made, truth, untold=untold)
    marks.add(checks)
    marks.measures["replay_s"].append(time.process_time() - began)
    return marks


def with_fault(folder: Path, truth: dict[str, Any], fault: str, seeds: Sequence[int], *, untold: bool) -> Marks:
    """The marks for spoiling one move for each seed: whether the second move after it is called rightly in time."""
    trace = traces.read(folder / traces.FILE)
    marks = Marks()
    for seed in seeds:
        if not (found := spoilt(trace, truth, fault, Random(f"{folder.name} {seed}"))):
            continue
        observations, due = found
        trial = mark_game(calls(observations, None if untold else truth["seat"]), truth, untold=untold)
        is_back = due["start"] not in trial.missed
        marks.counts.update(trials=1, back_on_track=is_back)
        marks.counts.update({name: trial.counts[name] for name in ("false_alarms", "false_wins")})
        if not is_back or trial.counts["false_alarms"] or trial.counts["false_wins"]:
            marks.mistakes += [f"with seed {seed}: {mistake}" for mistake in trial.mistakes]
    return marks


def calls(trace: Sequence[Observation], seat: Seat | None) -> list[Printed]:
    """The events that a trace gives, as `--json` prints them."""
    judge = _judge(seat)
    return [call for observation in trace for call in _calls(judge, observation)]


def _judge(seat: Seat | None) -> Judge:
    return Judge(GameState.under(Setup(seat=seat, certainty="told", first_rank=Player.A) if seat else Setup()))


def _calls(judge: Judge, observation: Observation) -> list[Printed]:
    return [event(call, judge.state).to_json() for call in judge.step(observation)]
