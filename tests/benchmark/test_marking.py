"""The answers that the manual tells people to write."""

import json
import re

from referee.benchmark.marking import mark_game
from tests.support.footage import ROOT
from tests.support.players import DIAGONAL, OPENING, Players


def test_the_example_of_a_recording_s_answers_is_scored():
    manual = (ROOT / "docs/contributors/recordings.md").read_text("utf-8")
    truth = json.loads(re.search(r"```json(.*?)```", manual, re.S)[1])
    players = Players(*OPENING)
    players.make(DIAGONAL)
    players.make(OPENING[1])
    calls = [call.to_json() | {"t": fact["clear"]} for call, fact in zip(players.events, truth["events"], strict=True)]
    marks = mark_game(calls, truth)
    assert (marks.mistakes, marks.counts["moves_right"], marks.counts["fouls_named"]) == ([], 2, 1)
