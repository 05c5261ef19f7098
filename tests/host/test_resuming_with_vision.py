"""Resuming through vision and the stored files, with no stand-in. The pictures are rendered."""

import shutil
from itertools import takewhile

import pytest
from msgspec import structs

from referee.host.host import Host
from referee.host.options import Options
from referee.judge import commands
from referee.sources.recording import Recording
from referee.storage.record import Record
from tests.support.footage import POSITIONS, RECORDING, Showing, in_another_colour, scene

pytestmark = pytest.mark.slow

AT_A_MOVE, IN_A_FOUL, END = 12.6, 63.5, 74.0  # seconds


def refereed(options, start, copies=()):
    """The events from this time on, and the saved log. The game's folder is copied to each place at its time."""
    host = Host(options)
    events = []
    waiting = dict(copies)
    with Recording(RECORDING) as film:
        wanted = film.frames(lambda t: t >= start and host.table.observer.wants(t))
        for frame in takewhile(lambda frame: frame.t < END, wanted):
            events += host.step((frame,)) if frame.t >= start else []
            if waiting and frame.t >= min(waiting):
                shutil.copytree(host.store.folder, waiting.pop(min(waiting)))
    host.close()
    return events, [structs.replace(call, t=0) for call in Record.load(host.store.folder).game.log]


def calls(events, start):
    kinds = {"move", "illegal", "restored", "pending", "takeback", "resync", "win", "unclear"}
    return [(each.event, each.position, each.message) for each in events if each.t >= start and each.event in kinds]


def test_a_game_that_is_stopped_and_resumed_is_called_and_saved_as_an_unbroken_one(tmp_path):
    copies = {t: tmp_path / f"stopped at {t}" / "game" for t in (AT_A_MOVE, IN_A_FOUL)}
    events, log = refereed(Options(seat="left", games=tmp_path / "unbroken"), 0, copies)
    for t, game in copies.items():
        later, whole = refereed(Options(resume=game, games=game.parent), t)
        assert (calls(later, t), whole) == (calls(events, t), log)


@pytest.fixture
def game(tmp_path):
    showing = Showing(0, 1, 2, 3, 4, games=tmp_path / "games")
    showing.host.close()
    return showing.host.store.folder


def resumed(game, **options):
    return Showing(**{"seat": None, "resume": game, "games": game.parent} | options)


def test_with_no_set_file_the_record_s_colours_say_who_is_a(game):
    (game / "set.json").unlink()
    showing = resumed(game)
    assert showing.show(scene(4)) + showing.show(scene(7)) == ["ready", "move"]
    assert (showing.position, showing.events[-1].message[:10]) == (POSITIONS[7], "Red placed")


@pytest.mark.parametrize("has_set_file", [True, False])
def test_other_tiles_are_asked_about_and_change_nothing_until_they_are_allowed(game, has_set_file):
    if not has_set_file:
        (game / "set.json").unlink()
    before = {path.name: path.read_bytes() for path in game.iterdir()}
    showing = resumed(game)
    assert showing.show(in_another_colour(scene(4)), seconds=8) == ["ready", "unclear"]
    assert showing.events[-1].message.startswith("Are these this game's tiles?")
    assert {path.name: path.read_bytes() for path in game.iterdir()} == before
    showing.host.step(commands.Allow())
    assert showing.show(in_another_colour(scene(4)), seconds=5) + showing.show(in_another_colour(scene(7))) == ["move"]
    assert (showing.position, showing.events[-1].message[:11]) == (POSITIONS[7], "Blue placed")


def test_a_bare_mat_is_set_up_in_another_order(game):
    showing = resumed(game)
    said = [kind for number in (0, 2, 5, 4, 7) for kind in showing.show(scene(number), seconds=3)]
    assert (said, showing.position) == (["ready", "repair", "repair", "repair", "restored", "move"], POSITIONS[7])
