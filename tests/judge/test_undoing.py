"""Undo takes back the last line of the list, and says which."""

import pytest

from referee import InputError, Player, Position
from referee.judge import commands
from referee.storage.library import Library
from referee.storage.record import Record
from tests.support.evening import Evening, after
from tests.support.players import EMPTY, WIN, line_of, sighting

G = line_of("a1 c3 b2 b2 c1 a3")
FOUL = "B,.,B/.,AB,./AB,.,A"
PROMPT = "B,.,B/.,AB,./.,.,A"


def by_a_move(table):
    table.play(WIN[-1])


def by_a_move_that_was_lifted(table):
    table.play(WIN[-1])
    table.make(WIN[-2])


def by_an_allow(table):
    table.make("A,.,B/A,.,B/A,A,.")
    table.tell(commands.Allow())


def by_a_correction(table):
    table.tell(commands.Correct(Position.parse(WIN[-1]), Player.B))


@pytest.mark.parametrize("win", [by_a_move, by_a_move_that_was_lifted, by_an_allow, by_a_correction])
def test_undoing_a_win_takes_back_its_point(tmp_path, win):
    table = Evening(*WIN[:4], games=tmp_path)
    win(table)
    assert table.display.score.text == "Red 1, Blue 0"
    assert (table.tell(commands.Undo()), table.position) == (["takeback"], WIN[3])
    assert table.display.score is Record.load(table.host.store.folder).summary.result is None
    table.make(EMPTY)
    assert table.display.score is None


@pytest.mark.parametrize(("mat", "said"), [(FOUL, "repair"), (PROMPT, "pending")])
def test_during_a_foul_or_a_prompt_it_says_again_what_to_do(mat, said):
    table = Evening(*G)
    table.make(mat, 5)
    status = table.status
    assert (table.tell(commands.Undo()), table.status, table.position) == ([said], status, G[-1])


@pytest.mark.parametrize(
    ("mat", "message"), [(FOUL, "Your Allow was undone, so the foul stands again."), (PROMPT, "Your Allow was undone.")]
)
def test_after_an_allow_the_foul_stands_again_and_counts_once(tmp_path, mat, message):
    table = Evening(*G, games=tmp_path)
    table.make(mat, 5)
    status = table.status
    table.tell(commands.Allow())
    assert table.tell(commands.Undo()) + table.wait(sighting(mat), 10) == ["takeback"]
    assert (table.last.lead, table.status, table.display.status.can_allow) == (message, status, True)
    assert table.make(G[-1]) == ["restored"]
    assert Record.load(table.host.store.folder).summary.fouls == (mat == FOUL)


def test_a_correction_is_named():
    table = Evening(*G)
    table.tell(commands.Correct(Position.parse(FOUL), Player.B))
    table.tell(commands.Undo())
    assert (table.last.lead, table.position) == ("Your correction was undone. It is Red's turn.", G[-1])


def test_it_never_goes_back_past_a_late_join():
    table = Evening(bare=False)
    assert table.wait(sighting(G[-2]), 3) + table.make(G[-1]) + table.tell(commands.Undo()) == [
        "resync",
        "move",
        "takeback",
    ]
    assert (table.make(G[-2]), table.display.status.can_undo) == (["restored"], False)
    with pytest.raises(InputError, match="There is no move to undo"):
        table.tell(commands.Undo())


def test_the_opponent_s_opening_move_is_not_undone():
    table = Evening(opponent="easy", referee_starts=True)
    assert table.make(after(EMPTY, table.latest("opponent").repair[0])) == ["move"]
    with pytest.raises(InputError, match="There is no move to undo"):
        table.tell(commands.Undo())


def test_a_game_whose_only_move_is_undone_is_not_kept(tmp_path):
    table = Evening(G[0], games=tmp_path / "games")
    table.tell(commands.Undo())
    assert Library(tmp_path / "games").games() == []
    table.host.close()
    assert list((tmp_path / "games").iterdir()) == []
