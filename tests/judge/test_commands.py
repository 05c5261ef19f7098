"""The players' commands."""

import pytest

from referee import InputError, Player, Position
from referee.game.setup import Name
from referee.judge import commands
from referee.views.replay import rows
from referee.views.seating import seated_game
from tests.support.players import BLUE, DIAGONAL, EMPTY, OPENING, RED, TOWER, WIN, Party, Players, sighting


def test_allowing_a_foul():
    players = Players(*OPENING)
    players.make(DIAGONAL)
    assert players.tell(commands.Allow()) + players.wait(sighting(DIAGONAL), 10) == ["resync"]
    assert (players.position, players.last.player) == (DIAGONAL, "B")
    assert players.make(".,.,B/.,AB,./.,.,.") == ["move"]


def test_undo_says_which_tile_to_move_back_and_the_move_does_not_come_back_by_itself():
    players = Players(*OPENING)
    assert players.tell(commands.Undo()) == ["takeback"]
    assert [(step["from"], step["to"], step["tiles"]) for step in players.last.repair] == [("c3", "hand", "B")]
    assert players.last.message == "Blue's move was undone. Blue: take the top tile off your near left."
    assert players.wait(sighting(OPENING[-1]), 90) + players.make(OPENING[-1]) == ["repair"]  # reminded once
    assert players.make(OPENING[0]) + players.make(OPENING[1]) == ["restored", "move"]


def test_after_an_undo_the_tile_may_go_straight_to_another_square():
    players = Players(*OPENING)
    players.tell(commands.Undo())
    assert players.make("B,.,./.,.,./A,.,.") == ["move"]


def test_undoing_a_walk_is_followed_step_by_step():
    players = Players(*TOWER, "B,A,B/A,.,./.,.,.")
    players.tell(commands.Undo())
    said = []
    while steps := players.state.repair:
        said += players.make(steps[0].applied(players.state.on_mat))
    assert (said, players.position) == (["repair", "repair", "restored"], TOWER[-1])


@pytest.mark.parametrize("reaches", [1, 2])
@pytest.mark.parametrize("undone", [2, 3])
def test_moves_that_were_undone_together_may_be_taken_off_latest_first(undone, reaches):
    players = Players(*WIN[:4])
    for _ in range(undone):
        players.tell(commands.Undo())
    said = [kind for position in reversed(WIN[3 - undone : 3]) for kind in players.make(position, reaches=reaches)]
    assert said == ["repair"] * (undone - 1) + ["restored"]


def test_a_double_tap_undoes_one_move():
    table = Party(*TOWER)
    tap = commands.Undo(moment=table.state.moment)
    table.tell(tap)
    with pytest.raises(InputError, match="moved on"):
        table.tell(tap)
    assert table.position == TOWER[-2]


def test_a_correction_does_not_undo_a_move_made_while_it_was_being_typed():
    table = Party(*TOWER[:-1])
    correction = commands.Correct(Position.parse(TOWER[1]), Player.A, moment=table.state.moment)
    table.play(TOWER[-1])
    with pytest.raises(InputError, match="moved on"):
        table.tell(correction)
    assert table.position == TOWER[-1]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (commands.Correct(Position.parse("AAAA,.,./AAAA,.,./.,.,."), Player.B), "five tiles"),
        (commands.Correct(Position.parse("AAABBB,.,./.,.,./.,.,."), Player.B), "taller than five"),
        (commands.Correct(Position.parse("*,.,./.,.,./.,.,."), Player.B), "every square"),
        (commands.Allow(), "no foul"),
        (commands.Undo(), "no move"),
        (commands.Rename((Name("Ann"), Name(" ann "))), "different names"),
        (commands.Rename((Name("A" * 41), Name())), "40 characters"),
    ],
)
def test_a_refused_command_says_why_and_changes_nothing(command, cause):
    table = Party()
    before = table.state
    with pytest.raises(InputError, match=cause):
        table.tell(command)
    assert table.state is before


def test_clearing_the_mat_tile_by_tile_after_new_game_is_no_move():
    players = Players(*TOWER)
    assert players.tell(commands.StartAgain()) == ["new-game"]
    for position in (TOWER[-1], ".,.,B/.,.,./AB,.,.", ".,.,B/.,.,./A,.,.", OPENING[0], EMPTY):
        assert players.status.kind == "clearing"
        assert players.make(position, 8, reaches=2) == []
    assert players.make(OPENING[0]) == ["move"]


def test_names_follow_their_colours_whoever_starts():
    table = Party(names=(Name("Ann", BLUE), Name("Bo", RED)), bare=False)
    table.colours = (None, None)
    table.wait(sighting(EMPTY), 1)
    table.colours = (RED, None)
    table.play(OPENING[0])
    assert table.last.message.startswith("Bo placed")
    table.colours = (RED, BLUE)
    table.play(OPENING[1])
    assert table.last.message.startswith("Ann placed")
    said = table.introductions[-1].to_json()
    assert (said["names"], said["colours"]) == ({"A": "Bo", "B": "Ann"}, {"A": "Red", "B": "Blue"})


def test_names_follow_their_colours_if_the_letters_change_between_games():
    table = Party(*OPENING)
    table.tell(commands.Rename((Name("Ann"), Name("Bo"))))
    table.make(EMPTY)
    table.colours = (BLUE, None)
    table.play(OPENING[0])
    assert table.last.message.startswith("Bo placed")
    table.colours = (BLUE, RED)
    table.play(OPENING[1])
    assert table.last.message.startswith("Ann placed")


def test_a_colour_keeps_the_name_that_its_first_move_was_called_by():
    players = Players(bare=False)
    players.colours = (None, None)
    players.wait(sighting(EMPTY), 1)
    players.colours = ((200, 90, 30), None)
    players.play(TOWER[0])
    players.colours = ((200, 60, 30), BLUE)  # just over the line from orange to red
    players.play(*TOWER[1:3])
    assert [line.message.split()[0] for line in rows(seated_game(players.state.game))] == ["Orange", "Blue", "Orange"]
    assert [event.colours for event in players.introductions] == [{"A": "Orange"}, {"A": "Orange", "B": "Blue"}]


def test_one_list_says_who_did_what():
    players = Players(*OPENING)
    for position in (DIAGONAL, OPENING[-1], OPENING[0], OPENING[-1], DIAGONAL):
        players.make(position)
    players.tell(commands.Allow())
    players.tell(commands.Correct(Position.parse("A,.,B/A,.,./A,.,."), Player.B))
    assert [(line.event, line.player, line.message) for line in rows(seated_game(players.state.game))][2:] == [
        ("illegal", "A", "Red stepped diagonally."),
        ("restored", None, "The foul was put right."),
        ("takeback", None, "Blue's move was taken back."),
        ("move", "B", "Blue placed a tile on their near left."),
        ("illegal", "A", "Red stepped diagonally."),
        ("resync", None, "You allowed that, so I'll take the mat as it stands."),
        ("resync", None, "You corrected the position."),
        ("win", "A", "Red wins with a line that joins the two players!"),
    ]
