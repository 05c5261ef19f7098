"""A finished game keeps its result, whatever is done with the mat or the buttons afterwards."""

from itertools import pairwise

import pytest

from referee import Player, Rules
from referee.judge import commands
from referee.storage.record import Record
from tests.support.players import EMPTY, OPENING, WIN, Party, Players, line_of, sighting

SIDEWAYS = line_of("a1 a3 b1 b3 c1")  # no win for players who sit near and far


def saved(games):
    return [Record.load(path) for path in sorted(games.glob("*/game.json"))]


@pytest.mark.parametrize(
    "clearing",
    [
        [WIN[-2], WIN[-3], WIN[-4], WIN[-5]],
        [WIN[-2], ".,.,B/A,.,B/.,.,.", ".,.,./A,.,B/.,.,.", ".,.,./.,.,B/.,.,."],
        [".,.,B/AA,.,B/A,.,.", ".,.,B/.,.,B/AAA,.,.", ".,.,./.,.,BB/AAA,.,.", ".,.,./.,.,BB/.,.,."],
        ["A,.,./A,.,BB/A,.,.", "A,.,./A,.,./A,.,.", "A,.,./.,.,./.,.,."],
    ],
    ids=["last tile first", "winning tile first", "gathered onto the line", "loser's first"],
)
def test_clearing_the_mat_leaves_the_win_in_the_record(tmp_path, clearing):
    table = Party(*WIN, games=tmp_path)
    said = [kind for position in (*clearing, EMPTY) for kind in table.make(position, 12)]
    assert said in (["new-game"], ["takeback", "new-game"])
    (record,) = saved(tmp_path)
    assert (record.summary.result.winner, record.summary.fouls) == ("A", 0)


def test_a_win_gives_way_when_play_really_goes_on(tmp_path):
    table = Party(*WIN, games=tmp_path)
    assert table.make(WIN[-2]) + table.make(".,.,B/A,A,B/A,.,.") == ["takeback", "move"]
    assert saved(tmp_path)[0].summary.result is None


def test_a_loser_may_change_the_move_that_lost():
    players = Players(*line_of("a1 c1 a2 c2 b3 b3 c1"))
    assert players.make("A,B,./A,.,B/A,.,BA") == ["move", "win"]
    assert players.make(".,AB,./A,B,B/A,.,BA") == ["takeback", "move"]


@pytest.mark.parametrize(
    "command",
    [
        commands.ChooseSeat("left"),
        commands.ChooseSeat("far"),
        commands.ChooseRules(Rules(both_lines="draw", line="bent")),
    ],
    ids=["other axis", "other end", "rules"],
)
def test_what_is_changed_after_a_win_belongs_to_the_next_game(tmp_path, command):
    table = Party(*WIN, games=tmp_path)
    (before,) = saved(tmp_path)
    assert "win" not in table.tell(command) + table.wait(sighting(WIN[-1]), 3)
    assert table.make(EMPTY) + table.make(OPENING[0]) == ["new-game", "move"]
    first, second = saved(tmp_path)
    assert (first.summary, first.game.turns) == (before.summary, before.game.turns)
    assert second.game.setup == table.state.setup != first.game.setup


def test_players_who_change_seats_before_clearing_do_not_save_over_their_game(tmp_path):
    table = Party(*WIN, games=tmp_path, seat=None, hands=True)
    (before,) = saved(tmp_path)
    table.make(WIN[-1], hand=1)
    table.make(EMPTY, hand=-1)
    for position, hand in zip(OPENING, (1, -1), strict=True):
        assert table.make(position, hand=hand)[-1] == "move"
    first, _ = saved(tmp_path)
    assert (first.summary, first.game.turns, first.summary.result.winner) == (before.summary, before.game.turns, "A")


def test_changing_sides_announces_no_win():
    players = Players(*SIDEWAYS)
    assert players.tell(commands.ChooseSeat("left")) + players.wait(sighting(SIDEWAYS[-1]), 5) == ["seats"]
    assert players.state.game.result is None


@pytest.mark.parametrize(("seat", "said"), [("left", ["seats", "win"]), ("near", ["seats"])])
def test_a_line_is_no_win_until_the_seats_are_known(seat, said):
    table = Party(*SIDEWAYS[:-1], seat=None)
    assert table.make(SIDEWAYS[-1]) == ["move", "unclear"]
    assert "if you sit left and right" in table.last.message
    assert table.tell(commands.ChooseSeat(seat)) == said


def test_undoing_back_to_a_won_position_finds_the_win():
    players = Players(*WIN)
    won = players.state.position
    players.tell(commands.Correct(players.state.game.turns[-2].position, Player.A))
    assert players.state.game.result is None
    assert players.tell(commands.Undo()) == ["takeback", "win"]
    players.wait(sighting(won), 2)
    assert (players.state.game.result.winner, players.status.kind) == ("A", "won")


def test_the_log_is_only_ever_added_to():
    players, logs = Players(), []
    for position in (*OPENING, OPENING[0], *WIN[1:], WIN[-2]):
        players.make(position)
        logs.append(players.state.game.log)
    assert all(len(log) < len(later) and later[: len(log)] == log for log, later in pairwise(logs))
