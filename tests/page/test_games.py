"""Saved games, the replay, hints, the review and the opponent, on the page."""

import json
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request

import pytest
from playwright.sync_api import expect

from referee import Position, Square
from referee.rules.position import turned
from referee.rules.repair import Step
from tests.support.browser import assert_all_in_view, downloaded, expect_spoken, expect_title, press, square, visit
from tests.support.evening import MISSED
from tests.support.players import DIAGONAL, EMPTY, NEAR, OPENING, TOWER, WIN, line_of
from tests.support.servers import fetch, state_of
from tests.support.tabletop import tabletop

MAT_WIDTH = 541  # of a saved picture, in pixels: the mat and its margin


def row(page, words):
    return page.locator("#games li", has_text=words)


def do_as_drawn(page, table):
    """Goes by the diagram alone, and does one step."""
    take, put = (page.locator(f"#board .{kind}[data-square]") for kind in ("take", "put"))
    source = Square(int(take.get_attribute("data-square"))) if take.count() else None
    is_walk = page.locator("#board .stop").count()
    carried = take.locator(".tile") if is_walk else put.locator(".ghost .tile")
    tiles = "".join(carried.evaluate_all("(all) => all.map((tile) => tile.dataset.tile)"))
    if is_walk:
        tiles = tiles[-page.locator("#board .arrow").count() :]
    return table.make(Step(source, Square(int(put.get_attribute("data-square"))), tiles).applied(table.state.on_mat), 2)


def test_the_library_opens_downloads_resumes_and_deletes_games(page, home):
    with tabletop(*WIN) as table:
        table.make(EMPTY, 6)
        table.play(*OPENING)
        table.make(DIAGONAL)
        table.make(OPENING[1])
        table.make(EMPTY)
    (home / "games" / "notes.txt").write_text("not a game")
    with tabletop() as table:
        visit(page, table.url)
        press(page, "Games")
        expect(page.locator("#games li")).to_have_count(3)
        expect(row(page, "Unfinished")).to_contain_text("2 moves · 1 foul")
        expect(row(page, "notes.txt")).to_contain_text("Unreadable")
        assert_all_in_view(page, "#games button")
        row(page, "Red won").get_by_role("button", name="Send to a friend").click()
        assert "Red wins" in downloaded(page, "Save the page").path().read_text("utf-8")

        row(page, "Red won").get_by_role("button", name="Open").click()
        expect(page.locator("#replay-count")).to_have_text("Move 1 of 5")
        assert json.loads(downloaded(page, "Record").path().read_bytes())["moves"] == 5
        press(page, "Close")

        for answer, left in (("Cancel", 3), ("Delete it", 2)):
            row(page, "Red won").get_by_role("button", name="Delete").click()
            press(page, answer)
            expect(page.locator("#games li")).to_have_count(left)
            assert len(list((home / "games").iterdir())) == left

        row(page, "Unfinished").get_by_role("button", name="Resume").click()
        press(page, "Resume it")
        expect(page.locator("#history li")).to_have_count(4)
        table.make(EMPTY)
        expect(square(page, "c3", "target")).to_have_attribute("data-stack", "B")
        expect(page.locator("#target")).to_be_visible()


def test_the_live_game_is_replayed_as_it_lay_while_play_goes_on(page):
    with tabletop(*TOWER, seat="left", reviews=True) as table:
        table.make(strayed := ".,.,B/A,A,./.,B,.", hand=NEAR)
        visit(page, table.url)
        table.make(TOWER[-1])
        page.locator("#history [data-kind=illegal] button").click()
        expect(page.locator("#replay-call")).to_contain_text("diagonally")
        quarters = table.state.setup.quarters
        for each in Square:
            shown = square(page, each.turned(quarters).name, "replay-board")
            expect(shown).to_have_attribute("data-stack", Position.parse(strayed)[each])
        expect(page.locator("#replay-picture")).to_have_js_property("naturalWidth", MAT_WIDTH)
        assert_all_in_view(page, "#replay-picture", "#replay-board .arrow", "#replay-call", "#replay-on")
        foul_picture = page.locator("#replay-picture").get_attribute("src")
        table.play(after := ".,.,B/.,A,./ABA,.,.")
        page.keyboard.press("ArrowLeft")
        expect(square(page, Square.a1.turned(quarters).name, "replay-board")).to_have_attribute("data-stack", "ABA")
        expect(page.locator("#replay-picture")).not_to_have_attribute("src", foul_picture)
        assert table.position == after
        with fetch(f"{table.url}games/review") as answer:
            assert json.load(answer) == {"review": None, "marks": {}}


def test_a_win_gives_the_score_then_the_turning_point_and_a_page_to_share(page, tmp_path):
    with tabletop(seat="left", names=("Ada", "Bo"), reviews=True) as table:
        visit(page, table.url)
        table.hands = False
        table.play(*(turned(Position.parse(each), -table.state.setup.quarters) for each in line_of(MISSED)))
        expect(page.locator("#lead")).to_contain_text("Bo 1, Ada 0")
        expect(page.locator("#detail")).to_contain_text("On move 5 Ada could have won at once")
        expect_spoken(page, "Bo 1, Ada 0")
        expect_spoken(page, "On move 5")
        better = str(Square.a3.value)
        before_5 = next(row.picture for row in table.host.store.record.replay.calls if row.ply == 4)
        expect(page.locator("#target .put[data-square]")).to_have_attribute("data-square", better)
        assert_all_in_view(page, "#target", "#show-me", "#send-game")
        expect(page.locator("#history li", has_text="Missed a win").locator(".ply")).to_have_text("5.")
        with page.expect_request(lambda request: "games/picture" in request.url and before_5 in request.url):
            press(page, "Turning point")
        expect(page.locator("#replay figcaption")).to_have_text(
            ["Before move 5: the mat", "Before move 5: the better move"]
        )
        expect(page.locator("#replay-strip .mistaken[aria-current]")).to_have_text("5?")
        expect(page.locator("#replay-board .put[data-square]")).to_have_attribute("data-square", better)
        press(page, "Show what was played")
        expect(page.locator("#replay-board .put")).to_have_count(0)
        expect(page.locator("#replay-picture-caption")).to_have_text("After move 5: the mat")
        press(page, "Close")

        press(page, "Settings")
        page.locator("#settings [name=A]").fill("Cy")
        press(page, "Save")
        expect(page.locator("#detail")).to_contain_text("On move 5 Cy could have won at once")
        expect(page.locator("#history")).not_to_contain_text("Ada")
        press(page, "Send to a friend")
        downloaded(page, "Save the page").save_as(shared := tmp_path / "game.html")

        table.make(EMPTY, 6)
        expect(page.locator("#score")).to_have_text("Bo 1, Cy 0")
        expect_title(page, "Bo's turn to start")
        press(page, "Games")
        expect(page.locator("#games li")).to_contain_text("Cy v Bo")
    page.goto(shared.as_uri())
    expect(page.locator("#turning-point")).to_contain_text("On move 5 Cy")
    expect(page.locator("#picture")).to_have_js_property("naturalWidth", MAT_WIDTH)


def test_a_hint_is_drawn_like_a_step_and_can_be_turned_off(page):
    with tabletop(*WIN[:4]) as table:
        visit(page, table.url)
        press(page, "Hint")
        expect_title(page, "far left")
        expect_spoken(page, "far left")
        assert_all_in_view(page, "#board .arrow", "#overlay .arrow")
        assert do_as_drawn(page, table)[:2] == ["move", "win"]
        expect(page.locator("#hint")).to_be_disabled()
        table.make(EMPTY, 6)
        press(page, "Settings")
        page.get_by_label("Allow hints").uncheck()
        press(page, "Save")
        expect(page.locator("#hint")).to_be_hidden()
        assert table.order("hint") == (400, {"error": "Hints are off for this match."})


def test_a_game_against_the_referee_is_played_by_what_is_drawn(page):
    with tabletop() as table:
        table.host.table.opponent.seed = ""  # the same game every time
        visit(page, table.url)
        press(page, "Play against the referee")
        expect(page.locator("#start select")).to_have_value("easy")
        page.locator("#start select").select_option("medium")
        page.get_by_label("Let the referee start").check()
        assert_all_in_view(page, "#start select")
        press(page, "Start")
        expect(page.locator("#board .arrow")).to_be_visible()
        assert_all_in_view(page, "#overlay .arrow")
        while not table.state.game.outcome:
            if steps := state_of(table.url)["status"]["steps"]:
                expect(page.locator("#title")).to_have_text(steps[0]["message"])
                expect_spoken(page, steps[0]["message"])
                do_as_drawn(page, table)
            else:
                expect(page.locator("#lead")).to_have_text("Against me, at the medium level")
                state = table.state
                table.make(next(iter(state.setup.rules.moves(state.position, state.setup.person)))[1], 1)
        expect_title(page, "I win")
        expect_spoken(page, "at the medium level. I start.")
        assert not any(word in each for each in page.evaluate("spoken") for word in ("Referee", "Either player"))
        assert not {"illegal", "pending"} & {event.event for event in table.said}


def test_a_games_name_from_the_page_cannot_reach_outside_the_folder(home):
    with tabletop(*OPENING) as table:
        folder = table.host.store.folder
    outside = folder.rename(home / "elsewhere")
    with tabletop(plugged=False) as table:
        for name in ("../elsewhere", str(outside), "..", ""):
            assert table.order("resume-saved", game=name)[0] == 400
            for route in ("replay", "review", "picture", "record", "export", "delete"):
                with pytest.raises(HTTPError) as refusal:
                    fetch(Request(f"{table.url}games/{route}?game={quote(name)}", b"" if route == "delete" else None))
                with refusal.value as answer:
                    assert answer.status == 400
    assert (outside / "game.json").exists()
