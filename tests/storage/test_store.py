"""A game survives kills, full disks, damaged files, a second referee and faults in the referee itself."""

import errno
import os

import numpy as np
import pytest

from referee import InputError, Rules
from referee.storage.record import Record
from referee.storage.settings import Settings
from referee.storage.store import last_unfinished
from tests.support.players import DIAGONAL, EMPTY, FAR, NEAR, OPENING, TOWER, Party, sighting

PICTURE = np.zeros((48, 64, 3), np.uint8)


@pytest.fixture
def games(tmp_path):
    return tmp_path / "games"


def restarted(table, games, **options):
    table.kill()
    return Party(games=games, resume=last_unfinished(games), seat=None, bare=False, **options)


def moves_saved(games):
    return [Record.load(path).summary.moves for path in sorted(games.glob("*/game.json"))]


def failing(error):
    def fail(*_):
        raise error

    return fail


DISK_FULL = failing(OSError(errno.ENOSPC, "No space left on device"))


def test_each_game_has_a_folder_with_a_picture_for_each_call(games):
    table = Party(*OPENING, games=games, picture=PICTURE)
    for position in (DIAGONAL, OPENING[-1], EMPTY, OPENING[0]):
        table.make(position)
    first, second = sorted(games.iterdir())
    record = Record.load(first)
    assert [record.game.log[index].kind for index in record.pictures] == ["move", "move", "illegal", "restored"]
    assert sorted(record.pictures.values()) == sorted(path.name for path in first.glob("*.jpg"))
    table.kill()
    assert (record.summary.finished, last_unfinished(games)) == (True, second)


def test_a_game_with_no_move_is_not_saved(games):
    table = Party(games=games)
    table.make("AA,.,./.,.,./.,.,.")
    table.make(EMPTY)
    assert not games.exists()


def test_a_resumed_game_goes_on_in_its_own_folder_under_its_own_rules(games):
    table = restarted(Party(*OPENING, games=games, rules=Rules(line="bent")), games)
    assert table.wait(sighting(OPENING[-1]), 3) + table.make(".,.,B/A,.,./.,.,.") == ["move"]
    assert (moves_saved(games), table.state.setup.rules) == ([3], Rules(line="bent"))


def test_a_guessed_seat_is_still_a_guess_and_can_be_put_right(games):
    table = Party(games=games, seat=None)
    table.make(OPENING[0], hand=0.4)
    table = restarted(table, games)
    assert (table.state.setup.seat, table.state.setup.certainty) == ("right", "guessed")
    table.make(OPENING[1], hand=FAR)
    table.make(".,.,B/A,.,./.,.,.", hand=NEAR)
    assert (table.state.setup.seat, table.state.setup.certainty) == ("near", "seen")


def test_a_record_from_elsewhere_is_left_as_it_is_and_the_library_s_own_stays_one_game(games, tmp_path):
    Party(*OPENING, games=games).kill()
    (path,) = games.glob("*/game.json")
    download = tmp_path / "download.json"
    download.write_bytes(before := path.read_bytes())
    for resumed, saved in ((path, [3]), (download, [3, 3])):
        table = Party(games=games, resume=resumed, bare=False)
        assert table.make(".,.,B/A,.,./.,.,.") == ["move"]
        assert (download.read_bytes(), sorted(moves_saved(games))) == (before, saved)


def test_two_referees_never_write_one_game(games):
    first = Party(*OPENING, games=games)
    assert last_unfinished(games) is None
    with pytest.raises(InputError, match="Another referee"):
        Party(games=games, resume=first.host.store.folder)
    Party(*TOWER, games=games)  # begun in the same second
    assert moves_saved(games) == [2, 4]


def test_a_full_disk_loses_no_game_even_when_the_next_one_starts(games, monkeypatch):
    table = Party(OPENING[0], games=games, picture=PICTURE)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", DISK_FULL)
        said = table.make(OPENING[1]) + table.make(EMPTY) + table.make(OPENING[0])
    assert (said, moves_saved(games)) == (["move", "warning", "new-game", "move"], [1])
    assert "no space left" in table.events[-3].message
    assert table.wait(sighting(OPENING[0]), 6) == []
    assert (moves_saved(games), len(list(games.glob("*/*.jpg")))) == ([2, 1], 3)


def test_a_video_that_can_no_longer_be_written_is_mentioned_once():
    video = type("Video", (), {"add": failing(InputError("I can't write film.avi."))})()
    table = Party(*OPENING, video=video, picture=PICTURE)
    assert [event.event for event in table.events] == ["warning", "move", "move"]
    assert "film.avi" in table.events[0].message


def test_pictures_stop_at_their_limit_and_records_do_not(games):
    table = Party(*TOWER, games=games, picture=PICTURE, equipment={"pictures_megabytes": 0.0001})
    assert [event.event for event in table.events].count("warning") == 1
    assert (len(list(games.glob("*/*.jpg"))), moves_saved(games)) == (1, [4])


def test_deleting_pictures_makes_room_for_the_next_games(games):
    table = Party(*TOWER, games=games, picture=PICTURE, equipment={"pictures_megabytes": 0.0001})
    next(games.glob("*/*.jpg")).unlink()
    assert table.make(EMPTY) == ["new-game"]
    table.play(*OPENING)
    assert [path.parent for path in games.glob("*/*.jpg")] == [table.host.store.folder]


@pytest.mark.parametrize("content", [b"", b'{"format": "walkabout-calibration", "version": 1, "si', None])
def test_a_game_is_resumed_though_its_set_is_damaged_or_missing(games, content):
    table = Party(*OPENING, games=games)
    folder = table.host.store.folder
    if content is not None:
        (folder / "set.json").write_bytes(content)
    table = restarted(table, games)
    assert table.make(".,.,B/A,.,./.,.,.") == ["move"]
    if content is not None:
        assert "set.json.damaged" in table.opening[0].message
        assert (folder / "set.json.damaged").read_bytes() == content


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
def test_dangling_links_among_the_games_stop_nothing(games):
    table = Party(*OPENING, games=games)
    (games / "gone").mkdir()
    for link in (table.host.store.folder / "004.jpg", games / "gone" / "game.json"):
        link.symlink_to(games / "nowhere")
    assert restarted(table, games, picture=PICTURE).make(".,.,B/A,.,./.,.,.") == ["move"]


@pytest.mark.parametrize("content", ["", "[]", '{"format": "walkabout-settings", "version": 1, "names": 3}'])
def test_damaged_settings_are_set_aside(home, content):
    home.mkdir()
    (home / "settings.json").write_text(content)
    settings, warning = Settings.load()
    assert (settings, "settings.json.damaged" in warning) == (Settings(), True)
    assert (home / "settings.json.damaged").read_text() == content
    assert Settings.load() == (Settings(), "")
