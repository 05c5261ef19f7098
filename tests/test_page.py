"""The page, in real Chromium."""

import json
import re
import shutil
from contextlib import contextmanager

import cv2
import pytest
from footage import TRUTH, lines, referee, scene, write_video
from playwright.sync_api import expect, sync_playwright
from serving import Stream, page_server, state_of

expect.set_options(timeout=45_000)
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
]
LISTEN = "window.spoken = []; speechSynthesis.speak = (words) => spoken.push(words.text);"


@contextmanager
def browsing(*flags, **options):
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found, args=[*QUIET, *flags])
        page, errors, hosts = browser.new_page(**options), [], set()
        page.add_init_script(LISTEN)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: hosts.update(re.findall(r"://([^/:]+)", request.url)))
        yield page
        browser.close()
    assert (errors, hosts) == ([], {"127.0.0.1"})


@pytest.fixture
def page():
    with browsing() as page:
        yield page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def square(page, name, board="board"):
    return page.locator(f"#{board} [data-square={name}]")


def spoken(page):
    return " ".join(page.evaluate("spoken"))


def play(page, stream, *numbers):
    expect(page.locator("#headline")).to_have_text("Watching")
    for number in numbers:
        count = page.locator("#moves li").count()
        stream.picture = scene(number)
        expect(page.locator("#moves li")).to_have_count(count + 1)


def test_a_recording_shows_a_move_a_foul_its_correction_and_the_win(page, tmp_path):
    video = write_video(tmp_path / "game.mp4", [(scene(n), 2) for n in range(3)])
    with page_server() as server:
        page.goto(server.url)
        expect(page.get_by_role("button", name="Play the demo")).to_be_visible()
        press(page, "Play the demo")
        expect(page.locator("#moves")).to_contain_text("Black placed a tile")
        expect(page.locator("#headline")).to_have_text("Foul", timeout=120_000)
        expect(page.locator("#message")).to_contain_text("to your near right")
        expect(page.locator("#overlay .marked")).to_have_count(3)
        expect(page.locator("#before")).to_have_js_property("naturalWidth", 960)
        expect(page.locator("#headline")).to_have_text("Watching")
        expect(page.locator("#headline")).to_have_text("Won", timeout=120_000)
        expect(page.locator("#overlay .line")).to_have_count(1)
        assert re.search("Red left tiles from the top.*right again.* wins", spoken(page))
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        assert json.loads(download.value.path().read_bytes())["turns"][-1]["position"] == ".,BB,./AAAA,B,A/B,B,."
        page.locator("#recording").set_input_files(video)
        expect(page.locator("#moves li")).to_have_count(2)


def test_the_players_have_the_last_word(page, home):
    with Stream(scene(0)) as stream, page_server(stream.url, "--seat", "left") as server:
        page.goto(server.url)
        play(page, stream, 1, 2, 3, 4)
        stream.picture = scene(5)
        press(page, "Allow it and play on")
        expect(square(page, "c1")).to_have_attribute("data-stack", "")
        press(page, "Undo")
        expect(square(page, "c1")).to_have_attribute("data-stack", "A")

        press(page, "Pause")
        expect(page.locator("#headline")).to_have_text("Paused")
        stream.picture = scene(4)
        press(page, "Carry on")
        play(page, stream, 7)

        press(page, "This call was wrong")
        press(page, "Add Red")
        press(page, "Save the clip")
        expect(page.locator("#notice")).to_contain_text("The clip is saved")
        figures = lines(referee("benchmark", home / "wrong-calls", "--json"))[-1]
        assert (figures["fouls"], figures["fouls_caught"]) == (1, 0)

        square(page, "c3").press("Enter")
        press(page, "Take the top off")
        press(page, "Add Black")
        page.get_by_label("To move").select_option("B")
        press(page, "Correct it")
        expect(square(page, "c3")).to_have_attribute("data-stack", "B")
        play(page, stream, 8)
        expect(square(page, "c3")).to_have_attribute("data-stack", "B")

        press(page, "Change sides")
        expect(page.locator("#seats")).to_have_text("You sit near and far.")
        press(page, "New game")
        press(page, "Start a new game")
        expect(page.locator("#message")).to_have_text("Clear the mat to start.")


def test_a_killed_game_is_resumed_and_names_stay_text(page):
    name = "<img src=x onerror=alert(1)>"
    with Stream(scene(0)) as stream:
        with page_server(stream.url, "--seat", "left") as server:
            page.goto(server.url)
            play(page, stream)
            press(page, "Settings")
            page.locator("input[name=A]").fill(name)
            page.get_by_label("A line is").select_option("bent")
            press(page, "Save")
            play(page, stream, 1, 2, 3)
            server.kill()
            expect(page.locator("#headline")).to_have_text("Not connected")
        with page_server(stream.url) as server:
            page.goto(server.url)
            press(page, "Resume it")
            expect(page.locator("#moves li")).to_have_count(3)
            play(page, stream, 4)
            expect(square(page, "c2")).to_have_attribute("data-stack", "ABB")
            expect(page.locator("#moves")).to_contain_text(f"{name} placed")
            assert page.locator("img[src=x]").count() == 0
            assert state_of(server.url)["settings"]["rules"]["line"] == "bent"


def test_tapping_the_corners_when_an_x_is_missing(page):
    def smudged(picture):
        x, y = map(int, TRUTH["marks"]["b3"])
        picture = picture.copy()
        picture[y - 14 : y + 14, x - 22 : x + 22] = cv2.medianBlur(picture, 31)[y - 14 : y + 14, x - 22 : x + 22]
        return picture

    with Stream(smudged(scene(0))) as stream, page_server(stream.url, "--seat", "left") as server:
        page.goto(server.url)
        expect(page.locator("#aim")).to_contain_text("8 of 9")
        press(page, "Tap the corner X's")
        scale = page.locator("#frame").bounding_box()["width"] / 640
        for name in ("a1", "a3", "c3", "c1"):
            page.locator("#frame").click(
                position=dict(zip("xy", (scale * n for n in TRUTH["marks"][name]), strict=True))
            )
        expect(page.locator("#aim")).to_contain_text("angle")
        while "I can see the mat" not in spoken(page) and server.poll() is None:
            page.wait_for_timeout(200)
        stream.picture = smudged(scene(1))
        expect(square(page, "c2")).to_have_attribute("data-stack", "A")


def test_a_phone_is_the_camera_and_the_speaker_over_https(tmp_path):
    # Chromium shows these at 30 a second.
    film = b"".join(
        cv2.imencode(".jpg", scene(n))[1].tobytes() * 30 * seconds for n, seconds in ((0, 6), (1, 4), (2, 4), (1, 4))
    )
    (tmp_path / "camera.mjpeg").write_bytes(film)
    fake = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={tmp_path / 'camera.mjpeg'}",
    ]
    with (
        page_server("--phone", "--phone-address", "127.0.0.1", "--seat", "left") as server,
        browsing(*fake, ignore_https_errors=True, viewport={"width": 390, "height": 800}) as page,
    ):
        page.goto(server.url)
        expect(page.locator("#qr")).not_to_have_js_property("naturalWidth", 0)
        url = page.locator("#phone-url").inner_text()
        assert url.startswith("https://")
        page.goto(url)
        press(page, "Start the camera")
        expect(page.locator("#message")).to_have_text("It is Red's turn.")
        expect(page.locator("#message")).not_to_have_text("It is Red's turn.")
        while "taken back" not in spoken(page) and server.poll() is None:
            page.wait_for_timeout(200)
        assert [call["move"] for call in state_of(server.url)["calls"] if call["event"] == "move"][:2] == ["c2", "c2"]
