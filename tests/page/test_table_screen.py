"""The table screen, in real Chromium."""

import json

import pytest
from playwright.sync_api import expect

from referee import Calibration, Position, Square
from referee.storage.record import Record
from referee.vision.observation import Blind, Busy, Obstacle
from tests.support.browser import (
    LAPTOP,
    PHONE,
    PHONE_ON_ITS_SIDE,
    assert_all_in_view,
    expect_spoken,
    expect_title,
    press,
    square,
    visit,
)
from tests.support.footage import ROOT
from tests.support.players import DIAGONAL, EMPTY, NEAR, OPENING, TOWER, WIN, sighting
from tests.support.tabletop import MadeUpObserver, tabletop

STRAYED = ".,.,B/A,A,./.,B,."  # Red's tower of three has walked, with a diagonal step
LABELS_TOUCH_THEIR_RINGS = """["take", "put"].every((kind) => {
  const [a, b] = ["pill", "ring"].map((part) => document.querySelector(`#overlay .${part}.${kind}`).getBBox());
  return Math.max(a.x - b.x - b.width, b.x - a.x - a.width, a.y - b.y - b.height, b.y - a.y - a.height) < a.height;
})"""
MARKS_ARE_IN_THEIR_PICTURES = """[...document.querySelectorAll("#reason .viewport")].every((panel) => {
  const room = panel.getBoundingClientRect();
  const rings = [...panel.querySelectorAll(".marked")].map((ring) => ring.getBoundingClientRect());
  return rings.length && rings.every((ring) =>
    ring.left > room.left && ring.right < room.right && ring.top > room.top && ring.bottom < room.bottom);
})"""
LONG_NAMES = ("Alexandra Featherstonehaugh-Cholmondeley", "Bartholomew Montgomery-Wolfeschlegelstei")


def test_a_three_step_repair_is_followed_to_its_end(page):
    with tabletop(*TOWER) as table:
        visit(page, table.url)
        table.make(STRAYED, hand=NEAR)
        foul, steps = table.last, table.state.repair
        assert len(steps) == 3
        for number, (step, said) in enumerate(zip(steps, foul.repair, strict=True)):
            expect(page.locator("#title")).to_have_text(said["message"])
            expect(page.locator("#lead")).to_have_text(foul.headline)
            expect(page.locator("#progress .done")).to_have_count(number)
            expect_spoken(page, said["message"])
            assert not any(later["message"] in " ".join(page.evaluate("spoken")) for later in foul.repair[number + 1 :])
            for drawing in ("#overlay", "#board"):
                for kind, where in (("take", step.source), ("put", step.target)):
                    expect(page.locator(f"{drawing} .{kind}[data-square]")).to_have_attribute(
                        "data-square", str(where.value)
                    )
            assert page.evaluate(LABELS_TOUCH_THEIR_RINGS)
            expect(square(page, "a1", "target")).to_have_attribute("data-stack", "ABA")
            needed = ("#overlay .arrow", "#board .arrow", "#target", "#again", "#why", "#allow", "#undo")
            assert_all_in_view(page, *needed, sizes=(PHONE_ON_ITS_SIDE, PHONE, LAPTOP))
            table.make(step.applied(table.state.on_mat), hand=NEAR)
        expect_title(page, "Red's turn")
        expect_spoken(page, table.last.message)
        expect(page.locator("#target")).to_be_hidden()
        expect(page.locator("#read-now")).to_have_text(
            f"Foul. {foul.headline} To put it back, step one of three. {foul.repair[0]['message']}"
        )


def test_a_repair_is_planned_again_said_again_and_explained(page):
    with tabletop(*TOWER) as table:
        visit(page, table.url)
        table.make(STRAYED, hand=NEAR)
        headline = table.last.headline
        assert table.make("A,.,B/.,A,./.,B,.", hand=NEAR) == ["repair"]
        step = table.last.repair[0]["message"]
        expect(page.locator("#title")).to_have_text(step)
        expect_spoken(page, step)
        for ask in (lambda: press(page, "Say it again"), lambda: page.keyboard.press("r")):
            page.evaluate("spoken.length = 0")
            ask()
            assert page.evaluate("spoken") == [f"{headline} To put it back, step one of three. {step}"]
        page.keyboard.press("w")
        expect(page.locator("#rule")).to_contain_text("never diagonally")
        for picture in ("#before", "#after"):
            expect(page.locator(picture)).to_have_js_property("naturalWidth", 640)
        expect_spoken(page, "never diagonally")
        for size in (PHONE, PHONE_ON_ITS_SIDE, LAPTOP):  # it is framed again as the phone turns
            assert_all_in_view(page, "#rule", sizes=[size])
            assert page.evaluate(MARKS_ARE_IN_THEIR_PICTURES)
        assert_all_in_view(page, "#reason .viewport")
        assert len(set(table.loop.room.shown.foul_pictures.values())) == 2


def test_every_state_fits_both_screens_even_with_the_longest_names(page):
    def check(kind, *needed):
        expect(page.locator("body")).to_have_attribute("data-kind", kind)
        assert_all_in_view(page, *needed)

    with tabletop(names=LONG_NAMES, seat=None, plugged=False) as table:
        visit(page, table.url)
        check("idle", "#welcome-demo")
        table.plug_in(Blind(Obstacle.NO_MAT))
        check("looking", "#find-mat", "#board")
        table.wait(sighting(EMPTY), 1)
        table.hands = False
        table.play(*WIN[:4])
        check("playing", "#board", "#seat-yes")
        table.order("seat", seat="near")
        table.make(".,.,B/A,.,B/.,.,.", 8)
        check("pending", "#target", "#allow")
        table.make(WIN[3])
        table.cover_lens(6)
        check("unclear", "#board")
        table.make(WIN[3])
        table.make(".,.,B/A,A,B/.,.,.")
        check("foul", "#target", "#board .arrow")
        table.make(WIN[3])
        table.order("pause", paused=True)
        check("paused", "#board")
        table.order("pause", paused=False)
        table.make(WIN[3])
        table.make(WIN[4])
        check("won", "#overlay .line")
        table.order("undo")
        check("rebuilding", "#target", "#board .hand")
        table.order("new-game")
        check("clearing", "#board")
    expect(page.locator("body")).to_have_attribute("data-kind", "trouble")
    assert page.locator("#title").is_visible()


def test_the_biggest_words_stay_while_a_hand_comes_and_goes(page):
    with tabletop(*OPENING) as table:
        visit(page, table.url)
        expect(page.locator("#detail")).to_contain_text("Blue placed a tile")
        words = page.locator("#words").inner_text()
        assert "Red's turn" in words
        table.wait(Busy(), 1)
        expect(page.locator("#hand")).to_be_visible()
        assert page.locator("#words").inner_text() == words
        table.wait(sighting(OPENING[-1]), 1)
        expect(page.locator("#hand")).to_be_hidden()
        # With no colour, A's tile is plain and B's is notched.
        assert [square(page, name).locator(".tile path").count() for name in ("a1", "c3")] == [1, 2]
        assert "Red" in square(page, "a1").get_attribute("aria-label")


@pytest.mark.parametrize(("seat", "names"), [("near", ("Al", "Bo")), ("left", LONG_NAMES)])
def test_names_never_cover_the_heights(page, seat, names):
    with tabletop(*OPENING, seat=seat, names=names) as table:
        visit(page, table.url)
        table.order("correct", position=Position.parse(".,ABABA,./B,.,BA/.,BA,.").stacks, to_move="A")
        expect(page.locator("#overlay .height")).to_have_count(4)
        for size in (PHONE, LAPTOP):
            assert_all_in_view(page, sizes=[size])
            heights, labels = (
                page.locator(f"#overlay .{kind}").evaluate_all("(all) => all.map((e) => e.getBoundingClientRect())")
                for kind in ("height", "name")
            )
            assert not any(
                a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]
                for a in heights
                for b in labels
            )
        assert labels


def test_one_list_says_who_did_what_and_can_be_downloaded(page):
    with tabletop(*OPENING) as table:
        visit(page, table.url)
        table.make(DIAGONAL, hand=NEAR)
        table.make(OPENING[-1])
        table.make(OPENING[0])
        table.make(".,.,./.,A,./A,.,.", hand=NEAR)
        press(page, "Allow it")
        expect(page.locator("#history li").first).to_have_attribute("data-kind", "resync")
        table.order("correct", position=Position.parse(WIN[3]).stacks, to_move="A")
        table.make(WIN[4], hand=NEAR)
        expect_title(page, "Red wins")
        lines = page.locator("#history li")
        kinds = lines.evaluate_all("(all) => all.map((line) => line.dataset.kind).reverse().join(' ')")
        assert kinds == "move move illegal restored takeback illegal resync resync move win"
        assert len(set(lines.all_inner_texts())) == 10
        page.set_viewport_size(PHONE)
        press(page, "Moves")
        press(page, "Replay")
        with page.expect_download() as download:
            press(page, "Record")
        assert json.loads(download.value.path().read_bytes())["result"]["winner"] == "A"


def test_undo_shows_its_steps_and_a_double_tap_undoes_one_move(page):
    with tabletop(*TOWER) as table:
        visit(page, table.url)
        requests = []
        page.on("request", lambda request: requests.append(request))
        # The second tap comes after the page has heard of the first, but is stamped within a double tap's time.
        page.evaluate("window.taps = [new MouseEvent('click'), new MouseEvent('click')]")
        page.evaluate("document.getElementById('undo').dispatchEvent(taps[0])")
        expect_title(page, "Blue: take the top tile off")
        expect_spoken(page, "Blue: take the top tile off")
        page.evaluate("document.getElementById('undo').dispatchEvent(taps[1])")
        expect(page.locator("#board .take[data-square]")).to_have_attribute("data-square", str(Square.c3.value))
        table.make(TOWER[-2])
        expect_title(page, "Blue's turn")
        sent = [request.post_data_json["command"] for request in requests if request.method == "POST"]
        assert (table.position, sent) == (TOWER[-2], ["undo"])


def test_a_correction_never_undoes_a_move_made_while_its_dialog_was_open(page):
    with tabletop(*OPENING) as table:
        visit(page, table.url)
        square(page, "b2").press("Enter")
        press(page, "Add Blue")
        assert_all_in_view(page, "#draft", "#editor-tools button")
        table.play(WIN[2])
        expect_title(page, "Blue's turn")
        press(page, "Correct it")
        expect(page.locator("#editor .complaint")).to_contain_text("moved on")
        assert table.position == WIN[2]
        expect(square(page, "a2", "draft")).to_have_attribute("data-stack", "A")
        square(page, "c3", "draft").click()
        press(page, "Take the top off")
        press(page, "Add Red")
        page.locator("#editor").get_by_label("To move").select_option("A")
        press(page, "Correct it")
        expect(square(page, "c3")).to_have_attribute("data-stack", "A")
        expect_title(page, "Red's turn")


def test_a_wrong_call_is_of_the_moment_when_it_was_reported_and_needs_a_difference(page, home):
    class Observer(MadeUpObserver):  # a clip is saved with the set that has been learned
        appearance = Calibration.load(ROOT / "calibration" / "flat-bead.json")._appearance

    with tabletop(*OPENING, equipment={"observer": Observer}) as table:
        visit(page, table.url)
        press(page, "Wrong call")
        expect(page.locator("#draft")).to_be_visible()
        table.play(WIN[2])
        press(page, "Save the clip")
        expect(page.locator("#editor .complaint")).to_contain_text("That is what I saw")
        press(page, "Add Red")
        press(page, "Save the clip")
        expect(page.locator("#notices")).to_contain_text("The clip is saved")
    (clip,) = (home / "wrong-calls").iterdir()
    (fact,) = json.loads((clip / "truth.json").read_bytes())["events"]
    assert fact["position"] == ".,.,BA/.,.,./A,.,."
    assert Record.load(clip).game.now.position == Position.parse(OPENING[-1])


def test_a_notice_goes_when_it_stops_being_true(page):
    with tabletop(OPENING[0]) as table:
        visit(page, table.url)
        record = table.host.store.folder / "game.json"
        record.unlink()
        record.mkdir()  # which stops even root from writing the file
        table.play(OPENING[1])
        expect(page.locator("#notices")).to_contain_text("I can't write")
        assert_all_in_view(page, ".notice")
        record.rmdir()
        table.play(WIN[2])
        expect_title(page, "Blue's turn")
        assert page.locator(".notice").count() == 0


def test_pause_and_a_new_game_work_from_the_keyboard(page):
    with tabletop(*OPENING) as table:
        visit(page, table.url)
        page.keyboard.press("p")
        expect_title(page, "Paused")
        expect(page.locator("#pause")).to_have_text("Carry on")
        table.order("pause", paused=False)
        expect_title(page, "Red's turn")
        page.keyboard.press("n")
        for key in ("Tab", "Tab", "Tab", "Enter"):
            page.keyboard.press(key)
        expect_title(page, "Clear the mat")
