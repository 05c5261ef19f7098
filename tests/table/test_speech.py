"""What players hear when they don't look up."""

import pytest
from hypothesis import given

from referee import Player, Position, Rules, Square, check
from referee.judge import commands
from referee.rules.rules import CHOICES
from referee.views import landmarks
from referee.views.colour_names import colour_names
from referee.views.lessons import Topic, rulebook
from referee.views.review import game_review
from referee.views.seating import seated_game
from tests.support.beginners import SQUARES, Beginners, Sitting
from tests.support.evening import Evening
from tests.support.players import OPENING, RED, SMALL_BUDGET, TOWER, games, line_of, sighting

OWN_WALK_LOSES = "b2 c3 a1 b1 b1 c2 b1-c1-b1"
A_WALK_WINS = "a1 a1 a2 a1-a2-a1 a2 a3"  # a2-a1-a2-a3, and nothing else
NO_MOVE_LEFT = "b3 a1 b3 a1-b1 b3 b1-b2 b1 b2-b3 b1 b1"


def hinted():
    table = Evening().game(A_WALK_WINS)
    table.tell(commands.AskHint())
    return table


def test_a_hinted_walk_is_said_whole_and_then_step_by_step_with_the_tiles_in_hand():
    table = hinted()
    assert table.last.spoken == (
        "Red can win at once. Red: lift the whole stack on your middle left, "
        "and leave the bottom tile on your near left. "
        "Leave the next on your middle left. Leave the last on your far left. That makes Red's line."
    )
    assert table.make("B,.,./.,.,./BA,.,.", 30) == ["hint", "hint"]  # and once more, as a reminder
    assert table.last.spoken == "Good. Step two of three. Red: leave the bottom tile on your middle left."
    assert [(step["from"], step["to"]) for step in table.last.repair] == [("hand", "a2"), ("hand", "a3")]
    assert not table.display.status.can_allow
    assert table.make("B,.,./A,.,./BA,.,.") + table.make("BA,.,./A,.,./BA,.,.") == ["hint", "move", "win"]


def test_a_walk_that_leaves_the_hint_s_way_gets_the_ordinary_prompt():
    table = hinted()
    assert table.make("B,.,./.,AAA,./B,.,.") == ["pending"]
    assert (table.display.status.kind, table.display.status.can_allow) == ("pending", True)


def test_a_walk_that_stops_says_where_it_is_and_what_is_left():
    table = Evening()
    table.play(*TOWER)
    assert table.make(".,.,B/ABA,.,./.,.,.") == ["pending"]
    assert table.last.spoken == (
        "Red: the walk isn't finished. It has reached your middle left, with two steps to go. "
        "Leave the bottom tile there: lift the top two, and leave the bottom one at each step."
    )
    table.make(".,.,B/A,BA,./.,.,.")
    assert "It has reached the centre, with one step to go." in table.display.status.headline


def test_a_repair_s_steps_are_numbered():
    table = Evening()
    table.play(*TOWER)
    table.make(".,.,B/A,A,./.,B,.")
    assert table.last.spoken.startswith(f"Foul. {table.last.headline} To put it back, step one of three. Red: move")
    for number in ("two", "three"):
        table.make(table.state.repair[0].applied(table.state.on_mat))
        assert table.last.spoken.startswith(f"Good. Step {number} of three. Red: move")


@pytest.mark.parametrize(
    ("moves", "rules", "words"),
    [
        (OWN_WALK_LOSES, Rules(), "Red's own walk made it, and a line wins for its owner"),
        (NO_MOVE_LEFT, Rules(), "Red has no move left. A player who can neither place nor walk loses."),
        ("b3 c1 b2 c1 c1 c3 c1-c2-c1-b1", Rules(both_lines="opponent"), "a line for each player"),
    ],
)
def test_a_win_comes_with_its_reason(moves, rules, words):
    assert words in Evening(rules=rules).game(moves).latest("win").spoken


def test_check_also_says_whose_walk_made_the_line():
    before, after = map(Position.parse, line_of(OWN_WALK_LOSES)[-2:])
    assert "A's own walk made it" in check(before, after).message


def test_the_review_gives_the_better_walk_s_whole_path_and_why_it_wins():
    table = Evening(reviews=True).game(f"{A_WALK_WINS} c3 a2")
    assert table.latest("review").spoken == (
        "On move 7 Red could have won at once, by lifting the whole stack on their middle left, and leaving the bottom "
        "tile on their near left, the next on their middle left and the last on their far left. That makes Red's line."
    )


def test_the_review_says_when_the_missed_win_was_by_leaving_no_move():
    game = Evening().game(NO_MOVE_LEFT.removesuffix("b1") + "c1").state.game
    message = game_review(seated_game(game), SMALL_BUDGET).moves[-1].message
    assert message.endswith("That leaves Red with no move, and a player with no move loses.")


def test_the_picture_s_return_and_a_third_repetition_are_spoken():
    table = Evening()
    table.play(*OPENING)
    assert table.cover_lens(6) + table.wait(sighting(OPENING[1]), 2) == ["unclear", "visible"]
    assert table.last.spoken == "I can see the mat again. It is Red's turn."
    shuffle = line_of("a1 c3 " + "a1-b1 c3-b3 b1-a1 b3-c3 " * 2)[2:]
    table.play(*shuffle)
    assert [event.spoken for event in table.events[-2:]] == ["", "That is this position's third repetition; play on."]


def test_one_line_says_who_starts_the_next_game():
    table = Evening().game()
    table.clear()
    assert table.last.spoken.endswith(table.display.status.headline)
    assert table.display.status.headline == "It is Blue's turn to start."


def test_a_player_whose_colour_has_not_been_seen_is_not_called_by_a_letter():
    sitting = Sitting(Rules(), "near")
    sitting.colours = (RED, None)
    sitting.play(OPENING[0])
    sitting.tell(commands.AskHint())
    assert sitting.last.spoken.startswith("Here is a hint. Second player: put one of your tiles on")


@given(games(Rules()))
def test_a_place_that_is_named_by_tiles_can_be_only_one_square(game):
    listener = Beginners(None, "near", "reach")
    listener.stacks = dict(zip(SQUARES, game[0].stacks, strict=True))
    for square in set(Square) - {Square.b2}:
        if place := landmarks.place(square, game[0], {"A": "Red", "B": "Blue"}):
            assert listener.find(place) == SQUARES[square]


@pytest.mark.parametrize(
    "house", [{}, *({name: value} for name, values in CHOICES.items() for value in values[1:])], ids=str
)
def test_each_rule_s_picture_shows_what_it_says(house):
    rules = Rules(**house)
    book = {lesson.topic: lesson for lesson in rulebook(rules)}
    owners = {topic: len(lesson.lines) for topic, lesson in book.items() if lesson.lines}
    assert owners == {Topic.LINE: 1, Topic.OWNER: 1, Topic.BOTH_LINES: 2}
    assert rules.outcome(book[Topic.NO_MOVE].stacks, Player.B).reason == "no-move"
    changed = [topic for topic, usual in zip(Topic, rulebook(Rules()), strict=True) if book[topic].text != usual.text]
    assert changed == list(house)


@pytest.mark.parametrize(
    ("rgb", "name"), [((25, 33, 48), "Black"), ((31, 44, 69), "Black"), ((31, 35, 76), "Blue"), ((44, 26, 17), "Brown")]
)
def test_black_with_a_blue_cast_is_black(rgb, name):
    assert colour_names(rgb, RED)[0] == name
