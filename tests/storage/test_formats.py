"""Stored files that have been saved again, or damaged."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee import Calibration, InputError, load_game
from referee.storage.record import VERSION, Record
from tests.support.footage import DATA, ROOT

FORMATS = DATA / "formats"
STORED = [
    (Record.load, FORMATS / "game-1.json"),
    (Record.load, FORMATS / "game-2.json"),
    (Record.load, FORMATS / "game-3.json"),
    (Calibration.load, ROOT / "calibration" / "flat-bead.json"),
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_released_record_opens_whole_however_it_was_saved(tmp_path, encoding):
    original = (FORMATS / "game-1.json").read_text("utf-8")
    (tmp_path / "game.json").write_text(original, encoding, newline="\r\n")
    record = Record.load(tmp_path / "game.json")
    assert record.summary.names == ("Zoë", "")
    assert json.loads(record.to_bytes())["turns"] == json.loads(original)["turns"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 4', "update the referee"),
        ('"version": 1', '"version": "1"', 'a whole number from 1, not "1"'),
        (".,.,AB/", ".,.,AC/", "turn 2"),
        ('"event": "move"', '"event": "Move"', r"'Move'.*calls\[0\].event"),
        ('"t": 2.75', '"t": NaN', r"calls\[0\].t"),
        ('"seat":', "“seat”:", "line 6, column 2"),
    ],
)
def test_a_damaged_record_names_the_cause_and_the_place(tmp_path, old, new, cause):
    (tmp_path / "game.json").write_text((FORMATS / "game-1.json").read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=cause):
        Record.load(tmp_path / "game.json")


def test_an_empty_file_is_called_that(tmp_path):
    (tmp_path / "game.json").write_text("\r\n")
    with pytest.raises(InputError, match=r"game\.json is empty"):
        Record.load(tmp_path)


@pytest.mark.parametrize(
    ("saved", "shown"),
    [
        ("Zo\x1b\x00ë", "Zoë"),
        ("Zoë\r\n\tLee ", "Zoë Lee"),
        ("Zoë 👩\u200d🎨",) * 2,
        ("علی\u200cمحمد",) * 2,
        ("\u200d", "Red"),
    ],
)
def test_a_name_from_a_file_is_one_line_of_plain_text(tmp_path, saved, shown):
    text = (FORMATS / "game-2.json").read_text("utf-8").replace('"Zoë"', json.dumps(saved))
    (tmp_path / "game.json").write_text(text, "utf-8")
    assert load_game(tmp_path).moves[0].message.startswith(f"{shown} placed")


def test_version_3_is_written_as_it_is_read():
    assert Record.load(FORMATS / "game-3.json").to_bytes() == (FORMATS / "game-3.json").read_bytes()


def test_version_2_opens_whole():
    old = json.loads((FORMATS / "game-2.json").read_bytes())
    assert json.loads(Record.load(FORMATS / "game-2.json").to_bytes()) == old | {"version": VERSION}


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


@pytest.mark.slow
@pytest.mark.parametrize(("load", "sample"), STORED, ids=["record 1", "record 2", "record 3", "calibration"])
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
