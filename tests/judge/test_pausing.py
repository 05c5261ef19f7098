"""If the mat is the same after a pause, so is everything else. If not, it is taken as it stands."""

from dataclasses import replace

import pytest

from referee.judge import commands
from tests.support.evening import Evening
from tests.support.players import EMPTY, WIN, line_of, sighting

G = line_of("a1 c3 b2 b2 c1 a3")
FOUL = "B,.,B/.,AB,./AB,.,A"
SIDEWAYS = line_of("a1 a3 b1 b3 c1")


def paused(table, mat, *, touched=True):
    """What is said from a pause, in which the mat comes to be like this, until well after it."""
    assert table.tell(commands.Pause()) == ["pause"]
    assert (table.make(mat, 30) if touched else table.wait(sighting(mat), 30)) == []
    assert table.tell(commands.Pause(False)) == ["pause"]
    return table.wait(sighting(mat), 10)


@pytest.mark.parametrize("touched", [False, True])
@pytest.mark.parametrize(
    ("moves", "last"),
    [
        (G, FOUL),
        (G, "B,.,B/.,AB,./.,.,A"),
        (G, commands.Undo()),
        (G, commands.StartAgain()),
        (SIDEWAYS[:4], SIDEWAYS[4]),
    ],
    ids=["a foul", "a prompt", "an undo", "a new game", "a win that waits on the seats"],
)
def test_a_pause_over_the_same_mat_changes_nothing(moves, last, touched):
    table = Evening(*moves, seat=None)
    table.make(last, 25) if isinstance(last, str) else table.tell(last) + table.wait(sighting(moves[-1]), 25)
    before = table.state
    assert paused(table, before.on_mat, touched=touched) == []
    assert (table.state.phase, replace(table.state.game, log=before.game.log)) == (before.phase, before.game)


def test_a_foul_after_a_pause_is_still_a_foul():
    table = Evening(*G)
    assert paused(table, G[-1], touched=False) + table.make(FOUL) == ["illegal"]


@pytest.mark.parametrize("foul_stood", [False, True])
def test_a_mat_that_has_changed_is_taken_as_it_stands(foul_stood):
    table = Evening(*G)
    if foul_stood:
        table.make(FOUL)
    other = "B,A,./.,ABB,./.,.,A"
    assert (paused(table, other), table.position) == (["resync"], other)


def test_a_foul_may_be_put_right_during_a_pause():
    table = Evening(*G)
    table.make(FOUL)
    assert paused(table, G[-1]) == ["restored"]


def test_a_result_stands_though_the_tiles_are_piled_up():
    table = Evening().game()
    assert table.make(WIN[-2]) == ["takeback"]
    paused(table, ".,BB,./.,.,./.,AAA,.")
    table.make(EMPTY)
    assert (table.host.store.record.summary.result.winner, table.display.score.text) == ("A", "Red 1, Blue 0")


@pytest.mark.parametrize("moves", ["b2", "b2 b1", "b2 b1 b3 b3", "a1 c3"])
def test_the_next_game_is_joined(moves):
    table = Evening().game()
    *_, mat, after = line_of(f"{moves} c1")
    assert (paused(table, mat)[0], table.position) == ("new-game", mat)
    assert (table.make(after), table.display.score.text) == (["move"], "Red 1, Blue 0")
