"""Faults in the referee itself are logged and said, and cost no game."""

import logging
import sys

import pytest

from referee.cli import main, photos
from referee.game.calls import MovePlayed
from referee.judge.judge import Judge
from referee.storage import logs
from referee.storage.record import Record
from referee.vision.observation import Sighting
from tests.support.players import EMPTY, OPENING, Party, sighting


class FaultyJudge(Judge):
    """With `fault` set, it fails on any sighting, or makes calls that can't be worded."""

    fault = None

    def step(self, given):
        if self.fault == "judging" and isinstance(getattr(given, "view", None), Sighting):
            raise IndexError("a slip of the pen")
        said = super().step(given)
        return [MovePlayed(None, None, None) for _ in said] if self.fault == "wording" else said


@pytest.fixture
def log(monkeypatch):
    monkeypatch.setattr(logging.getLogger("referee"), "handlers", [])
    logs.start_logging()
    yield logs.log_file()
    for handler in logging.getLogger("referee").handlers:
        handler.close()


def test_a_fault_in_the_judge_is_logged_and_said_and_the_game_goes_on(log):
    table = Party(*OPENING, equipment={"judge": FaultyJudge})
    table.host.table.judge.fault = "judging"
    assert table.make(".,.,B/A,.,./.,.,.", 8) == ["warning", "unclear"]
    assert log.read_text().count("IndexError: a slip of the pen") == 1
    table.host.table.judge.fault = None
    assert table.wait(sighting(".,.,B/A,.,./.,.,."), 1) == ["move"]


def test_a_fault_in_the_wording_does_not_cost_the_record(log, tmp_path):
    table = Party(OPENING[0], games=tmp_path, equipment={"judge": FaultyJudge})
    table.host.table.judge.fault = "wording"
    assert (table.make(OPENING[1]), Record.load(table.host.store.folder).summary.moves) == (["warning"], 2)


def test_a_fault_that_stops_a_command_is_logged_and_is_not_taken_for_a_no(log, monkeypatch, capsys):
    monkeypatch.setattr(photos.check, "callback", lambda **_: 1 / 0)
    monkeypatch.setattr(main, "stop_on_signals", lambda: None)
    monkeypatch.setattr(main, "notice_closed_pipes", lambda: None)
    monkeypatch.setattr(sys, "argv", ["referee", "check", EMPTY, EMPTY])
    with pytest.raises(SystemExit) as stop:
        main.main()
    assert (stop.value.code, str(log) in capsys.readouterr().err) == (70, True)
    assert "ZeroDivisionError" in log.read_text()
