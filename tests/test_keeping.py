"""Records, calibrations and settings on disk."""

import errno
import json
import os
from pathlib import Path

import pytest
from footage import POSITIONS, ROOT, scene
from hypothesis import given
from hypothesis import strategies as st

from referee import Calibration, InputError, Rules
from referee.session import Options, Session
from referee.sources.frames import Frame, Source
from referee.storage import games
from referee.storage.record import Record
from referee.storage.settings import Settings

FORMATS = Path(__file__).with_name("formats")
STORED = [(Record.load, FORMATS / "game-1.json"), (Calibration.load, ROOT / "calibration" / "flat-bead.json")]


class Scenes(Source):
    def __init__(self, *numbers):
        self.numbers = numbers

    def frames(self, wanted):
        return (Frame(n / 8, scene(self.numbers[n // 20])) for n in range(20 * len(self.numbers)))

    def close(self):
        pass


def play(session, *numbers):
    return [
        event.event for _, events in session.steps(Scenes(*numbers)) for event in events if event.event != "players"
    ]


def test_each_game_has_a_folder_with_a_picture_for_each_call(tmp_path):
    play(Session(Options(seat="left", games=tmp_path)), 0, 1, 2, 0, 1)
    first, second = (Record.load(path).game for path in sorted(tmp_path.glob("*/game.json")))
    assert (len(first.turns), first.closed) == (3, True)
    assert (len(second.turns), games.last_unfinished(tmp_path)) == (2, max(tmp_path.iterdir()))


def test_a_full_disk_loses_nothing_and_stops_nothing(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    session = Session(Options(seat="left", games=tmp_path))
    play(session, 0, 1)
    (path,) = tmp_path.glob("*/game.json")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert play(session, 2, 3) == ["move", "warning", "move"]
    assert len(Record.load(path).game.turns) == 2
    play(session, 4)
    assert [turn["position"] for turn in json.loads(path.read_bytes())["turns"]] == POSITIONS[:5]


def test_pictures_stop_at_their_limit_and_records_do_not(tmp_path, monkeypatch):
    monkeypatch.setattr(games, "PICTURES_MEGABYTES", 0.001)
    assert play(Session(Options(seat="left", games=tmp_path)), 0, 1, 2, 3).count("warning") == 1
    assert (len(list(tmp_path.glob("*/*.jpg"))), len(Record.load(next(tmp_path.glob("*/game.json"))).game.turns)) == (
        1,
        4,
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_released_record_opens_whole_however_it_was_saved(tmp_path, encoding):
    original = (FORMATS / "game-1.json").read_text("utf-8")
    (tmp_path / "game.json").write_text(original, encoding, newline="\r\n")
    record = Record.load(tmp_path / "game.json")
    assert record.summary.names == ("Zoë", "")
    assert json.loads(record.to_bytes())["turns"] == json.loads(original)["turns"]


def test_the_released_settings_open(home):
    home.mkdir()
    (home / "settings.json").write_bytes((FORMATS / "settings-1.json").read_bytes())
    assert Settings.load()[0] == Settings("FaceTime HD Camera", ("Zoë", ""), Rules(line="bent"), move_sound=True)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 3', "update the referee"),
        (".,.,AB/", ".,.,AC/", "turn 2"),
        ('"seat":', "“seat”:", "line 6, column 2"),
    ],
)
def test_a_damaged_record_names_the_cause_and_the_place(tmp_path, old, new, cause):
    (tmp_path / "game.json").write_text((FORMATS / "game-1.json").read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=cause):
        Record.load(tmp_path / "game.json")


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "set.json").open("wb") as file:
        file.truncate(21_000_000)
    with pytest.raises(InputError, match="limit of 20 MB"):
        Calibration.load(tmp_path / "set.json")


junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)


@pytest.mark.parametrize(("load", "sample"), STORED, ids=["record", "calibration"])
@given(random=st.randoms(use_true_random=True), value=junk)
def test_fuzzed_files_are_read_or_refused_by_name(tmp_path, load, sample, random, value):
    holder = document = json.loads(sample.read_bytes())
    while True:
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key] and random.random() < 0.7):
            break
        holder = holder[key]
    holder[key] = value
    data = bytearray(json.dumps(document).encode())
    if random.random() < 0.2:
        data[random.randrange(len(data))] = random.randrange(256)
    (path := tmp_path / "fuzzed.json").write_bytes(data)
    try:
        assert type(load(path)) is load.__self__
    except InputError as error:
        assert "fuzzed.json" in str(error)
