"""A film, a photo, a record or typed moves, from the first screen."""

import tempfile

import cv2
from playwright.sync_api import expect

from referee import Position, Square
from referee.rules.position import turned
from referee.rules.seats import quarters
from referee.storage.library import Library
from referee.vision.observer import Observer
from tests.support.browser import assert_all_in_view, downloaded, expect_spoken, expect_title, press, square, visit
from tests.support.evening import MISSED
from tests.support.footage import BEADS, DATA, scene, truth_of, write_video
from tests.support.players import EMPTY, OPENING
from tests.support.tabletop import drawn, tabletop

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_typed_moves_are_reviewed_kept_and_sent_and_an_illegal_one_is_named(page, home):
    with tabletop(plugged=False) as table:
        visit(page, table.url)
        assert_all_in_view(page, "#welcome-open")
        press(page, "Open a film, a photo or moves")
        page.get_by_label("type the moves").fill("b2 a1 b2-c3")
        press(page, "Review these moves")
        expect(page.locator("#opening .complaint")).to_contain_text("Move 3, b2-c3 by A, is illegal: b2 to c3 is diag")
        assert_all_in_view(page, "#choose-file", "#typed-moves")
        page.get_by_label("type the moves").fill(MISSED)
        press(page, "Review these moves")
        expect(page.locator("#replay-finding")).to_contain_text("On move 5")
        expect(page.locator("#replay-count")).to_have_text("Move 5 of 6")
        expect(page.locator("#replay-call")).to_contain_text("Missed a win")
        assert_all_in_view(page, "#replay-board", "#replay-better", "#replay-on")
        press(page, "Send to a friend")
        assert "On move 5" in downloaded(page, "Save the page").path().read_text("utf-8")
        assert not Library(home / "games").games()
        press(page, "Keep")
        expect(page.locator("#replay-keep")).to_have_text("Kept")
    assert [game.summary.moves for game in Library(home / "games").games()] == [6]


def test_a_dropped_record_or_list_is_reviewed_and_leaves_the_table_alone(page):
    with tabletop(*OPENING) as table:
        visit(page, table.url)
        page.evaluate(DROP, ["ours.json", '{"format": "walkabout-game", "version": 9}'])
        expect(page.locator("#opening .complaint")).to_contain_text("ours.json has format version 9")
        page.evaluate(DROP, ["ours.json", (DATA / "formats" / "game-2.json").read_text("utf-8")])
        expect(page.locator("#replay-keep")).to_be_visible()
        page.evaluate(DROP, ["moves.txt", "1. a1 c3\r\n2. a2 c2\r\n3. b1\r\n"])  # an unfinished game
        expect(page.locator("#replay-finding")).to_contain_text("On move 5")
        expect(page.locator("#replay-count")).to_have_text("Move 5 of 5")
        assert table.position == OPENING[-1]


def test_a_film_is_read_in_silence_and_ends_in_a_review_that_can_be_kept(page, home, tmp_path, monkeypatch):
    film = write_video(tmp_path / "our game.mp4", [(scene(n), 3) for n in range(3)], rate=4)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with tabletop(plugged=False, equipment={"observer": Observer}) as table:
        visit(page, table.url)
        page.locator("#file").set_input_files(film)
        expect(page.locator("#replay-count")).to_have_text("Move 2 of 2", timeout=120_000)
        expect(page.locator("#replay-finding")).to_contain_text("no turning point")
        assert_all_in_view(page, "#replay-picture", "#replay-board")
        press(page, "Close")
        expect_title(page, "I found one game in this film")
        expect(page.locator("#played")).to_be_visible()
        assert_all_in_view(page, "#review-film", "#back")
        assert table.order("undo") == (400, {"error": "This is a film. Go back to the table for that."})
        press(page, "Review")
        press(page, "Keep")
        expect(page.locator("#replay-keep")).to_have_text("Kept")
        assert (page.evaluate("spoken"), table.said, list(scratch.glob("walkabout-*"))) == ([], [], [])
    [kept] = Library(home / "games").games()
    assert (kept.summary.moves, len(list(kept.path.glob("*.jpg")))) == (2, 2)


def test_a_photo_gives_its_position_to_correct_and_a_hint(page, tmp_path):
    cv2.imwrite(str(wall := tmp_path / "wall.jpg"), drawn(EMPTY) * 0 + 128)
    with tabletop(plugged=False) as table:
        visit(page, table.url)
        page.locator("#file").set_input_files(wall)
        expect(page.locator("#opening .complaint")).to_contain_text("I can't find the whole mat in wall.jpg")
        page.locator("#file").set_input_files(BEADS / "home.jpg")
        expect(page.locator("#photo-picture")).to_be_visible()
        home = turned(Position.parse(".,BBBBB,./.,.,./.,AAAAA,."), -quarters(truth_of(BEADS)["seat"]))
        for each in (each for each in Square if home[each]):
            shown = square(page, each.name, "photo-board")
            shown.click()
            assert shown.get_attribute("data-stack") in ("AAAAA", "BBBBB")
            for _ in range(5):
                press(page, "Take the top off")
        for name in ("a1", "b1"):
            square(page, name, "photo-board").click()
            page.locator("#photo-tools button").first.click()
        page.locator("#photo [name=seat]").select_option("on the left")
        page.locator("#photo [name=turn]").select_option("A")
        press(page, "Give a hint")
        expect(page.locator("#photo-words")).to_contain_text("can win at once")
        expect(page.locator("#photo-board .put[data-square]")).to_have_attribute("data-square", str(Square.c1.value))
        expect_spoken(page, "far right")
        assert_all_in_view(page, "#photo-picture", "#photo-board", "#photo-controls :is(button, select)")
