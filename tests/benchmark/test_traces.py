"""The judge scores no worse on the committed traces than `scores.jsonl` says. Their pictures were rendered."""

import json

import pytest

from referee.judge.weights import WEIGHTS
from tests.support.evening import command
from tests.support.footage import DATA
from training.judge import fitted

TRACES = DATA / "traces"
EXPECTED = {
    row.pop("set"): row for row in map(json.loads, (TRACES / "scores.jsonl").read_text().splitlines()) if "set" in row
}
FOLDERS = sorted(path.parent for path in TRACES.glob("*/*/truth.json"))
GAINS = (
    "moves_right",
    "fouls_caught",
    "fouls_named",
    "blamed_rightly",
    "restorations_seen",
    "wins_called",
    "others_seen",
)
LOSSES = ("false_alarms", "false_moves", "false_wins", "blamed_wrongly", "derailed", "missed_in_silence", "nags")


def figures(*arguments):
    return command("benchmark", *arguments, "--json").lines[-1]


@pytest.mark.parametrize(
    "folder",
    [
        pytest.param(each, id=each.name, marks=pytest.mark.slow if each.parent.name == "checking" else ())
        for each in FOLDERS
    ],
)
def test_no_score_drops(folder):
    now, expected = figures(folder), EXPECTED[folder.name]
    dropped = [name for name in GAINS if now.get(name, 0) < expected.get(name, 0)]
    risen = [name for name in LOSSES if now.get(name, 0) > expected.get(name, 0)]
    assert {name: now.get(name) for name in dropped + risen} == {}


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["miscounted", "unseen"])
def test_it_recovers_from_a_fault_and_accuses_nobody(fault):
    found = figures(TRACES / "tuning", "--only", "life-0*", "--fault", fault, "--trials", 1)
    assert (found["back_on_track"], found["false_alarms"]) == (found["trials"], 0) != (0, 0)


@pytest.mark.slow
def test_the_weights_are_those_that_the_tuning_traces_give():
    assert fitted(TRACES / "tuning") == pytest.approx(WEIGHTS, abs=0.05)
