"""Hints, reviews and the evening's score, at a table."""

import os
import time

import pytest

from referee import InputError, Player, Position, Rules
from referee.game.setup import Name
from referee.judge import commands
from tests.support.evening import MISSED, Evening, after, command
from tests.support.players import BLUE, DIAGONAL, EMPTY, OPENING, RED, WIN, line_of, sighting


def said_score(table):
    return table.latest("win").message.partition("! ")[2]


def test_the_score_is_said_after_each_win_with_who_starts_next():
    table = Evening().game()
    assert said_score(table) == "Red 1, Blue 0. It is Blue's turn to start."
    for _ in range(2):
        table.clear()
        table.game(starter=Player.B)
    assert said_score(table) == "Blue 2, Red 1. It is Red's turn to start."
    assert table.latest("win").score == {"A": 1, "B": 2}


def test_only_results_that_stand_are_counted_and_only_once():
    table = Evening()
    table.play(*OPENING)
    table.clear()
    assert table.display.score is None
    table.game()
    table.make(WIN[3])
    table.play(".,.,B/A,.,B/A,A,.")
    assert table.display.score is None
    table.play(".,.,B/A,.,B/A,A,B")
    table.make(".,.,B/A,.,B/A,A,.")
    table.clear()
    assert table.display.score.text == "Blue 1, Red 0"


def test_a_draw_is_counted():
    table = Evening(rules=Rules(both_lines="draw")).game("b3 c1 b2 c1 c1 c3 c1-c2-c1-b1")
    assert table.last.message.endswith("Red 0, Blue 0, 1 drawn. It is Blue's turn to start.")


def test_renaming_moves_no_point():
    table = Evening().game()
    table.clear()
    for red, blue in (("Ann", "Bob"), ("Anne", "Bob"), ("Blue", "Red"), ("", "")):
        table.tell(commands.Rename((Name(red, RED), Name(blue, BLUE))))
        assert table.display.score.text == f"{red or 'Red'} 1, {blue or 'Blue'} 0"


@pytest.mark.parametrize(
    ("colours", "score"),
    [((RED, BLUE), "Red 2, Blue 0"), (((215, 100, 30), BLUE), "Orange 2, Blue 0"), ((BLUE, RED), "Blue 1, Red 1")],
    ids=["no names", "another light", "the other colour starts"],
)
def test_the_score_goes_by_the_tiles_after_a_restart(tmp_path, colours, score):
    Evening(games=tmp_path, live=True, names=(Name("Ann", RED), Name("Bob", BLUE))).game().host.close()
    table = Evening(games=tmp_path, live=True, bare=False)
    assert table.display.score.text == "Red 1, Blue 0"
    table.colours = colours
    table.wait(sighting(EMPTY), 1)
    assert table.game().display.score.text == score


def test_the_referee_does_not_inherit_a_player_s_score():
    table = Evening().game(starter=Player.B)
    table.clear()
    table.tell(commands.ChooseOpponent("easy"))
    table.play(OPENING[0])
    assert table.display.score is None


def test_the_score_survives_a_restart_but_not_the_night_and_no_recording_joins_it(tmp_path):
    def after_a_win(**options):
        table = Evening(games=tmp_path, **options).game()
        table.host.close()
        return table.display.score.text

    assert [after_a_win(live=True), after_a_win(live=True), after_a_win()] == [
        "Red 1, Blue 0",
        "Red 2, Blue 0",
        "Red 1, Blue 0",
    ]
    assert Evening(games=tmp_path, live=True).display.score.text == "Red 2, Blue 0"
    for record in tmp_path.glob("*/game.json"):
        os.utime(record, (time.time() - 4 * 3600,) * 2)
    assert after_a_win(live=True) == "Red 1, Blue 0"


def test_a_hint_is_steps_in_the_players_notation_and_goes_with_the_move():
    table = Evening(seat="far")
    table.play(*WIN[:4])
    hint = table.hint()
    assert hint.message == "Red can win at once. Red: put one Red tile on your near right."
    assert (hint.event, hint.player, str(hint.move), hint.repair[0]["to"]) == ("hint", "A", "c1", "c1")
    assert [step.public for step in table.display.status.steps] == hint.repair
    assert table.make(table.on_mat(hint.position)) == ["move", "win"]
    assert table.display.status.kind != "hint"


def test_a_hint_s_steps_follow_a_walk_that_stops_part_way():
    table = Evening()
    table.tell(commands.Correct(Position.parse("A,B,B/.,.,B/AA,AA,."), Player.A))
    table.make("A,B,B/.,.,B/AA,AA,.")
    hint = table.hint()
    assert str(hint.move) in ("b1-b2-a2", "b1-a1-a2", "a1-a2-a1")
    first, second = hint.repair
    table.make(after(table.position, first))
    shown = table.display.status
    assert [[step.public["to"] for step in steps] for steps in (shown.done, shown.steps)] == [
        [first["to"]],
        [second["to"]],
    ]
    assert (table.last.event, shown.can_allow) == ("hint", False)
    assert table.last.spoken == f"Good. Step two of two. {shown.steps[0].message}"


def test_hints_can_be_turned_off():
    table = Evening(hints=False)
    with pytest.raises(InputError, match="off for this match"):
        table.tell(commands.AskHint())
    table.tell(commands.AllowHints(True))
    assert table.tell(commands.AskHint()) == ["hint"]
    table.tell(commands.AllowHints(False))
    assert table.display.status.kind != "hint"


def test_there_is_no_hint_during_a_foul_or_after_the_game():
    table = Evening()
    table.play(*OPENING)
    table.make(DIAGONAL)
    with pytest.raises(InputError, match="in order"):
        table.tell(commands.AskHint())
    with pytest.raises(InputError, match="over"):
        Evening().game().hint()


def test_the_turning_point_is_said_once_after_the_game_and_never_during_it():
    table = Evening(reviews=True)
    for position in line_of(MISSED):
        assert table.display.review is None
        said = table.make(position)
    assert said == ["move", "win", "review"]
    assert [event.event for event in table.events].count("review") == 1
    point = table.last
    assert point.message.startswith("On move 5 Red could have won at once, by ")
    assert (point.ply, point.player, str(point.position)) == (5, "A", WIN[3])
    assert (str(point.move), point.repair[0]["to"]) == ("a3", "a3")
    assert table.make(line_of(MISSED)[-2]) == ["takeback"]
    assert table.display.review is None  # play may go on
    assert table.make(EMPTY) == ["new-game"]
    assert table.display.review.turning_point.ply == 5
    table.play(OPENING[0])
    assert table.display.review is None


@pytest.mark.slow
def test_live_a_hint_and_a_review_come_from_another_process():
    table = Evening(live=True, reviews=True)
    table.play(*WIN[:4])
    assert table.tell(commands.AskHint()) == []
    assert (table.display.status.steps, table.until("hint").repair[0]["to"]) == ((), "a3")
    table.make(line_of(MISSED)[4], 0.1)
    assert table.make(line_of(MISSED)[5], 0.1) == ["move", "win"]
    assert table.until("review").ply == 5
    assert table.wait(sighting(table.position), 1) == []


def test_the_review_command_lists_every_move(tmp_path):
    folder = Evening(seat="far", games=tmp_path).game(MISSED).host.store.folder
    moves = command("review", folder, "--json").lines
    assert [(move["ply"], move["player"], move["move"]) for move in moves][3:] == [
        (4, "B", "a2"),
        (5, "A", "b3"),
        (6, "B", "a3"),
    ]
    assert moves[4] == {
        "ply": 5,
        "player": "A",
        "move": "b3",
        "position": ".,A,A/B,.,A/B,.,.",
        "mistake": "missed-win",
        "better": "c1",
    }
    assert (moves[5]["mistake"], moves[5]["better"]) == (None, None)
    assert "missed win; better was c1" in (text := command("review", folder / "game.json").stdout)
    assert text.splitlines()[-1].startswith("On move 5 Red could have won at once")


def test_a_review_passes_over_moves_that_were_not_seen(tmp_path):
    table = Evening(games=tmp_path).game("a1 c3")
    table.make(DIAGONAL)
    table.tell(commands.Allow())
    table.play("B,.,B/.,A,./.,.,.")
    assert [move["move"] for move in command("review", table.host.store.folder, "--json").lines] == [
        "a1",
        "c3",
        "a3",
    ]
