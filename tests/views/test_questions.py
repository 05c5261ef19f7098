"""A question in the events, the terminal, the record, the API and the page, and the ways to answer it."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from referee import InputError, Position, Square
from referee.cli import terminal
from referee.cli.games import command_for
from referee.game import calls
from referee.game.rotation import rotated
from referee.judge import commands
from referee.rules.position import Squares
from referee.storage.record import Record
from referee.views.seating import seated
from referee.vision.observation import Advice, Obstacle
from tests.support.browser import LAPTOP, PHONE, PHONE_ON_ITS_SIDE, assert_all_in_view, expect_title, visit
from tests.support.players import DIAGONAL
from tests.support.script import Script, ScriptedJudge
from tests.support.tabletop import tabletop

HEIGHTS = (".,.,B/.,.,./AB,.,.", ".,.,B/.,.,./ABA,.,.", ".,.,B/.,.,./A,.,.")
CORNERS = (".,.,B/.,.,./A,.,A", "A,.,B/.,.,./A,.,.", ".,.,B/.,.,./A,.,.")


def ask(script, choices=HEIGHTS, **more):
    choices = tuple(map(Position.parse, choices))
    squares = Squares(square for square in Square if len({choice[square] for choice in choices}) > 1)
    return script.call(calls.Unclear(squares=squares, choices=choices, **more))


def answer(choice, **more):
    return commands.Answer(Position.parse(choice), **more)


def test_the_event_has_its_choices_and_asks_about_them():
    assert ask(Script("a1 c3")).to_json() == {
        "event": "unclear",
        "t": 6.0,
        "message": "What is on Red's near left? 1: two tiles with Blue on top. 2: three tiles with Red on top. "
        "3: one Red tile. Answer, or just play on.",
        "reason": "unsure",
        "squares": ["a1"],
        "choices": list(HEIGHTS),
    }


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        ((".,.,./.,ABA,./.,.,.", ".,.,./.,BAA,./.,.,."), "the centre? 1: Red on Blue on Red. 2: Red on Red on Blue."),
        ((".,.,./.,.,./BA,A,.", ".,.,./.,.,./AA,B,."), "Red's near middle? 1: one Red tile. 2: one Blue tile."),
        (CORNERS, "mat? 1: Red's near right has one Red tile and Red's far left has nothing. 2: "),
    ],
    ids=["buried", "one square is enough", "two squares"],
)
def test_the_words_tell_the_choices_apart(choices, words):
    assert words in ask(Script("a1 c3"), choices).message


def test_it_points_at_the_screen_while_the_seats_are_in_doubt():
    assert ask(Script(first_rank=None)).message.startswith("What is on the square marked on screen? 1: two tiles")
    assert ask(Script(first_rank=None), CORNERS).message.startswith("Which diagram on screen shows the mat: 1, 2 or 3?")


def test_it_still_names_a_cause_and_what_would_help():
    assert "Something is hiding Red's near left. Move it away." in ask(Script("a1 c3"), reason=Obstacle.COVERED).message
    assert ask(Script("a1 c3"), advice=Advice.DIM).message.endswith("Add some light. Answer, or just play on.")


def test_it_is_the_status_unless_a_repair_stands():
    script = Script("a1 c3")
    event = ask(script)
    assert (script.status.headline, script.status.choices) == (event.message, event.choices)
    script.call(calls.Prompted("untidy", Squares([Square.a1])))
    assert script.status.choices == event.choices
    script.foul(DIAGONAL)
    assert (script.status.kind, len(script.status.steps)) == ("foul", 1)


def test_its_choices_are_saved(tmp_path):
    ask(script := Script("a1 c3"))
    (tmp_path / "game.json").write_bytes(data := script.record.to_bytes())
    assert f'"choices": ["{HEIGHTS[0]}", '.encode() in data
    assert Record.load(tmp_path).game == script.state.game


def test_the_terminal_draws_the_choices_and_a_key_answers():
    script = Script("a1 c3")
    with terminal.console.capture() as shown:
        terminal.show_event(ask(script, HEIGHTS[:2]), seated(script.state))
    assert all(part in shown.get() for part in ("Press 1", "Press 2", "AB <", "ABA <"))
    assert command_for("2", script.state) == answer(HEIGHTS[1])
    with pytest.raises(InputError, match="isn't one of the choices"):
        command_for("3", script.state)


def test_on_the_page_a_tap_or_a_key_answers(page):
    script = Script("a1 c3")
    judge = ScriptedJudge(script)
    with tabletop(equipment=judge.equipment) as table:
        visit(page, table.url)
        ask(script)
        expect_title(page, "What is on Red's near left?")
        buttons, corner = page.locator("#choices button"), Square.a1
        for n, stack in enumerate(("AB", "ABA", "A")):
            expect(buttons.nth(n).locator(f".marked[data-square='{corner.value}']")).to_have_attribute(
                "data-stack", stack
            )
        assert_all_in_view(page, "#choices svg", "#detail", sizes=(PHONE, LAPTOP))
        assert_all_in_view(page, "#choices svg", sizes=(PHONE_ON_ITS_SIDE,))
        for press in (buttons.nth(1).dblclick, lambda: page.keyboard.press("3")):
            with page.expect_response("**/do?*"):
                press()
        answers = tuple(answer(each, moment=script.state.moment) for each in HEIGHTS[1:])
        assert rotated(tuple(judge.told), script.state.setup.quarters) == answers
        script.state = replace(script.state, sight=replace(script.state.sight, unclear=None))
        expect(page.locator("#question")).to_be_hidden()
        expect(buttons).to_have_count(0)
