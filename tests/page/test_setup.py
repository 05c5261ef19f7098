"""Getting started on the page, with nothing read."""

import json

import pypdfium2
from playwright.sync_api import expect

from referee import Rules
from referee.sources.cameras import Webcam
from referee.vision.observation import Blind, Obstacle
from tests.support.browser import (
    LAPTOP,
    PHONE,
    assert_all_in_view,
    expect_spoken,
    expect_title,
    expect_true,
    press,
    square,
    visit,
)
from tests.support.footage import POSITIONS, lines, referee, scene
from tests.support.players import EMPTY, OPENING, TOWER, WIN
from tests.support.servers import Stream, next_event, page_server, state_of
from tests.support.tabletop import MARKS, NO_MAT_HERE, SIZE_WH, Camera, PluggedCameras, drawn, tabletop


def test_a_mat_is_offered_in_any_size(page):
    with tabletop(plugged=False) as table:
        visit(page, table.url)
        page.keyboard.press("?")
        page.get_by_label("mm across").fill("40")
        with page.expect_download() as download:
            press(page, "Get a mat to print")
        assert download.value.suggested_filename == "walkabout-mat-40mm-A3.pdf"
        assert "40 mm across" in pypdfium2.PdfDocument(download.value.path())[0].get_textpage().get_text_range()


def test_the_camera_list_refreshes_and_the_choice_is_remembered(page):
    cameras = PluggedCameras(opener=lambda: Camera(table.loop.room))
    with tabletop(plugged=False, cameras=cameras) as table:
        visit(page, table.url)
        page.locator("#source").click()
        expect(page.locator("#no-camera")).to_be_visible()
        assert_all_in_view(page, "#address", "#demo")
        cameras.plugged = [Webcam(0, "Built in", "first"), Webcam(1, "On a stand", "second")]
        press(page, "On a stand")
        expect(page.locator("#source")).to_have_text("Watching Test camera")
    cameras.opener = lambda: Camera(None)
    with tabletop(plugged=False, cameras=cameras) as table:
        assert state_of(table.url)["source"]["camera"] == "second"


def test_a_typed_stream_is_remembered_without_its_password(page, home):
    with Stream(drawn(EMPTY), password="hunter2") as stream:
        with tabletop(plugged=False) as table:
            visit(page, table.url)
            page.locator("#source").click()
            page.get_by_label("A stream").fill(str(home))
            press(page, "Connect")
            expect(page.locator("#sources .complaint")).to_contain_text("starts with http://")
            page.get_by_label("A stream").fill(stream.url.replace("//", "//me:hunter2@"))
            press(page, "Connect")
            expect(page.locator("#source")).to_have_text(f"Watching {stream.url.removesuffix('/video')}")
            assert "hunter2" not in json.dumps(state_of(table.url)) + (home / "settings.json").read_text()
        with tabletop(plugged=False) as table:
            visit(page, table.url)
            page.locator("#source").click()
            press(page, stream.url)
            expect(page.locator("#sources .complaint")).to_contain_text("password")
            expect(page.get_by_label("A stream")).to_have_value(stream.url)
            press(page, f"Forget {stream.url}")
            expect(page.locator("#streams li")).to_have_count(0)


def test_a_recording_can_be_paused_and_left(page):
    with tabletop(*OPENING) as table:
        visit(page, table.url)
        page.locator("#source").click()
        press(page, "Play the demo")
        expect(page.locator("#source")).to_have_text("Playing the demo")
        press(page, "Pause")
        expect(page.locator("#pause")).to_have_text("Carry on")
        assert table.loop.room.recording.source.paused
        assert_all_in_view(page, "#back")
        press(page, "Back to the table")
        expect(page.locator("#history li")).to_have_count(2)


def test_corners_are_checked_and_can_be_dragged_or_done_again(page):
    def on_screen(x, y):
        box = page.locator("#corners-picture").bounding_box()
        return box["x"] + x * box["width"] / SIZE_WH[0], box["y"] + y * box["height"] / SIZE_WH[1]

    with tabletop(plugged=False) as table:
        table.plug_in(Blind(Obstacle.NO_MAT))
        visit(page, table.url)
        expect(page.locator("#detail")).to_contain_text("7 of the nine X's")
        press(page, "Mark the corners")
        assert_all_in_view(page, "#corners-view", sizes=(LAPTOP, PHONE))
        picture_box = page.locator("#corners-picture").bounding_box()
        for point in (MARKS[0], MARKS[2], MARKS[8], (60, 60)):
            page.mouse.click(*on_screen(*point))
        press(page, "Use these")
        expect(page.locator("#corners .complaint")).to_have_text(NO_MAT_HERE)
        assert page.locator("#corners-picture").bounding_box() == picture_box
        page.mouse.move(*on_screen(60, 60))
        page.mouse.down()
        page.mouse.move(*on_screen(*MARKS[6]))
        glass = page.locator("#magnifier").bounding_box()
        assert glass["y"] + glass["height"] < on_screen(*MARKS[6])[1]
        page.mouse.up()
        expect(page.locator("#magnifier")).to_be_hidden()
        press(page, "Use these")
        expect(page.locator("#corners")).to_be_hidden()

        page.set_viewport_size(LAPTOP)
        table.make(EMPTY)
        table.play(*OPENING)
        page.locator("#source").click()
        press(page, "Mark the mat's corners")
        expect(page.locator(".corner")).to_have_count(4)
        for key in ("Enter", "ArrowRight", "ArrowRight", "ArrowRight"):
            page.locator("#corners-view").press(key)
        press(page, "Use these")
        expect(page.locator("#corners")).to_be_hidden()
        assert 2 < table.host.table.observer.corners[0][0] - MARKS[0][0] < 8
        assert table.position == OPENING[-1]


def test_a_guessed_seat_is_confirmed_or_tapped_and_lasts_over_a_restart(page):
    with tabletop(seat=None) as table:
        table.hands = False
        table.play(*OPENING)
        visit(page, table.url)
        guess = table.state.seat
        press(page, "Yes")
        expect(page.locator("#seat-question")).to_be_hidden()
        assert (table.state.seat, table.state.setup.certainty) == (guess, "told")
        for drawing, edge in (("#overlay", "far"), ("#board", "right")):
            page.locator("#board .seat").first.click()
            assert_all_in_view(page, f"{drawing} [data-edge={edge}]", sizes=[LAPTOP])
            page.locator(f"{drawing} [data-edge={edge}]").click()
            expect(page.locator("#board .seat:not(.open)", has_text="Red")).to_have_attribute("data-edge", edge)
    with tabletop(seat=None) as table:
        assert (table.state.seat, table.state.setup.seats_sure) == ("right", True)


def test_names_are_typed_beside_their_colours_must_differ_and_stay_text(page):
    name = "<img src=x onerror=alert(1)>"
    with tabletop(*OPENING) as table:
        visit(page, table.url)
        press(page, "Settings")
        assert_all_in_view(page, "input[name=B]")
        page.get_by_label("Red", exact=True).fill("Sam")
        page.get_by_label("Blue", exact=True).fill(" sam")
        page.get_by_label("A line is").select_option("bent")
        press(page, "Save")
        expect(page.locator("#settings .complaint")).to_contain_text("different names")
        assert table.state.setup.rules == Rules()
        page.get_by_label("Blue", exact=True).fill(name)
        press(page, "Save")
        expect_title(page, "Sam's turn")
        expect(page.locator("#history")).to_contain_text(f"{name} placed")
        assert page.locator("img[src=x]").count() == 0
    with tabletop() as table:
        assert (table.state.setup.names, table.state.setup.rules.line) == (("Sam", name), "bent")


def test_a_game_is_resumed_with_its_foul_still_standing(page):
    with tabletop(*TOWER) as table:
        table.make(strayed := ".,.,B/A,A,./.,B,.")
        step = table.last.repair[0]["message"]
    with tabletop(plugged=False) as table:
        visit(page, table.url)
        press(page, "Resume it")
        expect(page.locator("#history li")).to_have_count(5)
        table.plug_in(strayed)
        expect(page.locator("#title")).to_have_text(step)
        expect_spoken(page, step)
        expect(page.locator(".notice")).to_have_count(0)
        press(page, "Why?")
        expect(square(page, "a1", "before-diagram")).to_have_attribute("data-stack", "ABA")
        press(page, "Close")
        table.make(TOWER[-1])
        table.play(".,.,B/.,A,./ABA,.,.")
        expect_title(page, "Blue's turn")


def test_after_a_kill_one_tap_brings_the_game_back(page):
    with Stream(scene(0)) as stream:
        with page_server(stream.url, "--seat", "left") as killed:
            next_event(killed, "ready")
            for number in (1, 2):
                stream.picture = scene(number)
                next_event(killed, "move")
        with page_server(stream.url) as process:
            visit(page, process.url)
            press(page, "Resume it")
            expect_title(page, "Red's turn")
            expect(page.locator("#history li")).to_have_count(2)
            stream.picture = scene(3)
            assert next_event(process, "move")["position"] == POSITIONS[3]
            expect(page.locator("#history li")).to_have_count(3)
    assert [game["moves"] for game in lines(referee("games", "--json"))] == [3]


def test_aiming_help_is_spoken(page):
    with tabletop(plugged=False) as table:
        visit(page, table.url)
        table.plug_in()
        expect_spoken(page, "I can see the mat")
        table.play(*WIN)
        expect_spoken(page, "Red wins")


def test_real_pictures_reach_the_page_json_and_a_clip_for_the_benchmark(page, home):
    with Stream(scene(0)) as stream, page_server(stream.url, "--seat", "left") as server:
        visit(page, server.url)
        next_event(server, "ready")
        expect_title(page, "Either player")
        stream.picture = scene(1)
        assert next_event(server, "move")["move"] == "c2"
        expect(page.locator("#overlay .height")).to_have_text("1")
        expect_true(page, "document.getElementById('live').naturalWidth === 640")
        press(page, "Wrong call")
        page.locator("#editor-tools button").first.click()
        press(page, "Save the clip")
        expect(page.locator("#notices")).to_contain_text("The clip is saved")
        press(page, "Undo")
        assert next_event(server, "takeback")["repair"][0]["from"] == "c2"
        server.kill()
        expect_title(page, "The referee has stopped")
    figures = lines(referee("benchmark", home / "wrong-calls", "--json"))[-1]
    assert (figures["fouls"], figures["fouls_caught"]) == (1, 0)
