"""What the app's page does in its own way: the camera, files, the demo and updates. They share one worker."""

import shutil

import cv2
from playwright.sync_api import expect

from referee.app.builder.runtime import files_in
from referee.app.builder.site import RELEASE, write_site
from tests.app.camera import CAMERA, expect_watching, hold
from tests.app.hosting import hosting
from tests.support.browser import (
    PHONE,
    PHONE_ON_ITS_SIDE,
    assert_all_in_view,
    device,
    downloaded,
    expect_title,
    expect_true,
    press,
)
from tests.support.footage import scene, write_video

_FETCHED = """async () => {
  const cache = await caches.open(`walkabout-app ${location.href}`);
  return (await cache.keys()).filter(({ url }) => url.includes("alone/main.js")).length === 2;
}"""
SEARCH_MS = 120_000  # the first starts a second Python


def positions(page):
    return page.evaluate("events.filter((each) => each.event === 'move').map((each) => each.position)")


def open_files(page, tmp_path):
    cv2.imwrite(str(tmp_path / "mat #1.png"), scene(4))
    page.set_input_files("#file", tmp_path / "mat #1.png")
    expect(page.locator("#photo-title")).to_have_text("mat #1.png")
    expect(page.locator("#photo-picture")).to_be_visible()
    page.select_option("#photo-form [name=seat]", "left")
    press(page, "Give a hint")
    expect(page.locator("#photo-words")).to_contain_text("Looking")
    expect(page.locator("#photo-hint")).to_be_enabled(timeout=SEARCH_MS)
    expect(page.locator("#photo .complaint")).to_be_empty()
    expect(page.locator("#photo-words")).not_to_be_empty()
    press(page, "Close")

    for name, data, words in (
        ("a.mov", b"\0\1\2", "can't show a.mov"),
        ("b.txt", b"b2 z9", "b.txt"),
        ("c.jpg", b"", "empty"),
    ):
        (tmp_path / name).write_bytes(data)
        page.set_input_files("#file", tmp_path / name)
        expect(page.locator("#opening .complaint")).to_contain_text(words)

    film = write_video(tmp_path / "game.webm", [(scene(number), 2.5) for number in range(3)], codec="VP80")
    page.set_input_files("#file", film)
    expect(page.locator("#replay")).to_be_visible(timeout=SEARCH_MS)
    expect(page.locator("#replay-strip button")).to_have_count(2)
    press(page, "Close")
    press(page, "Back to the table")


def watch_the_demo(page):
    press(page, "Watch a demo")
    expect(page.locator("#history li").first).to_be_attached(timeout=SEARCH_MS)
    expect(page.locator("#film")).to_be_visible()
    press(page, "Pause")
    expect(page.locator("#source")).to_contain_text("Paused in the demo")
    expect_true(page, "document.getElementById('film').paused")
    press(page, "Back to the table")


def use_the_camera(page):
    page.evaluate("refuses = false")
    press(page, "Try again")
    expect_watching(page)
    for number in (0, 1):
        hold(page, scene(number))
    assert len(positions(page)) == 1
    assert_all_in_view(page, sizes=(PHONE_ON_ITS_SIDE, PHONE))
    expect(page.locator("#wrong")).to_be_hidden()

    # A search runs apart, and its answer needs no frame.
    press(page, "Hint")
    expect_true(page, "events.some((each) => each.event === 'hint')")

    page.locator("#source").click()
    expect(page.locator("#stream-form")).to_be_hidden()
    press(page, "Front")
    expect(page.locator("#sources")).to_be_hidden()
    assert page.evaluate("asked.at(-1).deviceId") == {"exact": "Front"}
    hold(page, scene(1))

    # A phone call ends the camera's track, and its last picture is not believed.
    page.evaluate("refuses = true; tracks.at(-1).stop()")
    hold(page, scene(1), seconds=6)
    expect_title(page, "The camera has stopped")
    page.evaluate("refuses = false")
    press(page, "Try again")
    expect_true(page, "tracks.at(-1).readyState === 'live'")
    hold(page, scene(1))
    hold(page, scene(2))
    assert len(positions(page)) == 2

    # The phone is turned.
    for number in (2, 3):
        hold(page, cv2.rotate(scene(number), cv2.ROTATE_90_CLOCKWISE), seconds=5)
    assert len(positions(page)) == 3
    assert not page.evaluate("events.filter((each) => ['illegal', 'warning'].includes(each.event))")


def test_files_the_demo_the_camera_and_an_update(browser, site, tmp_path):
    folder = shutil.copytree(site, tmp_path / "site")
    with hosting(folder) as host, device(browser, PHONE) as page:
        page.context.add_init_script(CAMERA + "window.refuses = true;")
        page.goto(host.url)
        expect(page.locator("#notices")).to_contain_text("isn't allowed to use the camera", timeout=180_000)
        watch_the_demo(page)
        open_files(page, tmp_path)
        page.locator("header [data-rules]").click()
        assert downloaded(page, "Get a mat to print").path().read_bytes().startswith(b"%PDF")
        press(page, "Close")
        use_the_camera(page)

        files = {name: data for name, data in files_in(folder).items() if name != RELEASE}
        write_site(folder, files | {"alone/main.js": b"export const start = () => document.title = 'Newer';"})
        page.evaluate("dispatchEvent(new Event('online'))")
        expect_true(page, _FETCHED)
        page.wait_for_timeout(1000)
        expect(page.locator("#notices")).not_to_contain_text("new version")
        press(page, "New game")
        press(page, "Start")
        page.locator("#notices").get_by_role("button", name="Update").click()
        expect(page).to_have_title("Newer")
