"""Answers as people type them: read as meant, or refused by event and field."""

import copy
import json

import pytest

from referee import InputError
from referee.benchmark.marking import truth_of
from tests.support.footage import BEADS, RECORDING, TRUTH, lines, referee

FOUL = next(number for number, event in enumerate(TRUTH["events"]) if event["event"] == "illegal")
LEFT_OUT = object()


@pytest.fixture
def read(tmp_path):
    def written(truth):
        (tmp_path / "truth.json").write_text(json.dumps(truth))
        return truth_of(tmp_path)

    return written


def changed(fields, changes):
    return {name: value for name, value in (fields | changes).items() if value is not LEFT_OUT}


def with_event(number, changes):
    truth = copy.deepcopy(TRUTH)
    truth["events"][number] = changed(truth["events"][number], changes)
    return truth


def carelessly_typed():
    truth = changed(copy.deepcopy(TRUTH), {"seat": LEFT_OUT, "Seat": "Left ", "winner": TRUTH["winner"].lower()})
    for event in truth["events"]:
        event["event"] = event["event"].title()
        event["position"] = event["position"].lower().replace(",", ", ").replace("/", " / ")
        event["start"] = f"{int(event['start'] // 60)}:{event['start'] % 60:05.2f}"
        if "player" in event:
            event["player"] = TRUTH["colours"][event["player"]].title()
        if "reasons" in event:
            event["reasons"] = ", ".join(event["reasons"]).upper().replace("-", " ")
    return truth


def test_case_spaces_colours_and_clock_times_are_read_as_meant(read):
    events = [event | {"start": pytest.approx(event["start"])} for event in TRUTH["events"]]
    assert read(carelessly_typed()) == TRUTH | {"events": events}


@pytest.mark.slow
def test_such_answers_score_as_tidy_ones_do(tmp_path):
    (tmp_path / "truth.json").write_text(json.dumps(carelessly_typed() | {"video": str(RECORDING)}))
    scored, total = lines(referee("benchmark", tmp_path, "--json"))
    assert (scored["mistakes"], total["moves_right"], total["fouls_named"]) == ([], 13, 3)


@pytest.mark.parametrize(
    ("number", "changes", "cause"),
    [
        (1, {"position": LEFT_OUT}, '"position" is missing'),
        (1, {"player": LEFT_OUT}, '"player" is missing'),
        (1, {"clear": LEFT_OUT}, '"clear" is missing'),
        (1, {"event": LEFT_OUT}, '"event" is missing'),
        (FOUL, {"reasons": LEFT_OUT}, '"reasons" is missing'),
        (1, {"position": LEFT_OUT, "postion": ".,.,./.,.,./.,.,."}, 'did you mean "position"'),
        (1, {"released": LEFT_OUT, "relased": 1}, 'did you mean "released"'),
        (1, {"event": "mvoe"}, '"event": I need one of move,'),
        (1, {"player": "green"}, '"player": I need A, B, red, black'),
        (1, {"player": None}, '"player": I need text'),
        (1, {"position": "red,.,./.,.,./.,.,."}, '"position": Square a3'),
        (FOUL, {"reasons": ["diagnal"]}, '"reasons": I need one of'),
        (1, {"start": "7,5"}, '"start": I need seconds'),
        (1, {"start": float("nan")}, '"start": I need a number'),
        (1, {"clear": 0}, '"clear" is 0 s, before its "start"'),
        (1, {"start": 0}, '"start" is 0 s, but event 1'),
        (1, TRUTH["events"][0], '"start" is .* but event 1'),
    ],
)
def test_a_slip_in_an_event_is_named(read, number, changes, cause):
    with pytest.raises(InputError, match=f"truth.json: event {number + 1}: .*{cause}"):
        read(with_event(number, changes))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"seat": LEFT_OUT}, '"seat" is missing'),
        ({"seat": "top"}, '"seat": I need one of'),
        ({"winner": LEFT_OUT}, '"winner" is missing'),
        ({"either_colur": True}, 'did you mean "either_colour"'),
        ({"either_colour": "false"}, '"either_colour": I need true or false'),
        ({"events": {}}, '"events": I need a list'),
        ({"events": LEFT_OUT}, 'needs "events"'),
        ({"colours": LEFT_OUT, "winner": "black"}, '"winner": I need A, B, or a colour in "colours"'),
        ({"distractions": [{"kind": "mug", "start": 1}]}, '"distractions": item 1: "clear" is missing'),
        ({"format": "walkabout-clip", "version": 99}, "update the referee"),
    ],
)
def test_a_slip_in_the_rest_is_named(read, changes, cause):
    with pytest.raises(InputError, match=cause):
        read(changed(TRUTH, changes))


def test_the_answers_for_photos_are_read_likewise(read):
    truth = json.loads((BEADS / "truth.json").read_text())
    lower = {name: position.lower() for name, position in truth["positions"].items()}
    assert read(truth | {"positions": lower, "seat": "FAR"}) == truth
    with pytest.raises(InputError, match=r'"positions": "p1\.jpg": A position has three ranks'):
        read(truth | {"positions": {"p1.jpg": "A"}})
    with pytest.raises(InputError, match='"tile_width_px" is missing'):
        read(changed(truth, {"tile_width_px": LEFT_OUT}))


@pytest.mark.slow
def test_a_slip_stops_the_benchmark_before_anything_is_scored(tmp_path):
    for name, truth in (("a", TRUTH | {"video": str(RECORDING)}), ("b", with_event(2, {"player": LEFT_OUT}))):
        (tmp_path / name).mkdir()
        (tmp_path / name / "truth.json").write_text(json.dumps(truth))
    done = referee("benchmark", tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert 'truth.json: event 3: "player" is missing' in done.stderr
