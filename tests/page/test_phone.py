"""Phones, and browsers' ways. The stand-ins follow the sources named in docs/contributors/platforms.md."""

import threading
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect

from referee.server import files
from tests.support.browser import (
    PHONE,
    assert_all_in_view,
    device,
    expect_spoken,
    expect_title,
    expect_true,
    press,
    visit,
)
from tests.support.footage import write_video
from tests.support.players import DIAGONAL, EMPTY, NEAR, OPENING, WIN
from tests.support.tabletop import drawn, tabletop

IPHONE = """
// WebKit's WakeLock::request: the first needs a tap's activation, and later ones inherit it. Hiding releases it.
let tapping = false, authorised = false;
addEventListener("click", () => { tapping = true; setTimeout(() => (tapping = false)); }, { capture: true });
navigator.wakeLock.request = async () => {
  if (!(authorised ||= tapping)) throw new DOMException("Permission was denied", "NotAllowedError");
  return (window.lock = { released: false });
};

// The silent switch mutes Web Audio unless the session is for playback, and a call leaves the context interrupted.
navigator.audioSession = { type: "auto" };
window.tones = 0;
window.AudioContext = class extends AudioContext {
  constructor() { super(); window.audio = this; }
  get state() { return this.interrupted ? "interrupted" : "running"; }
  async resume() { this.interrupted = Boolean(window.inCall); }
};
OscillatorNode.prototype.start = () => (tones += navigator.audioSession.type === "playback" && !audio.interrupted);
OscillatorNode.prototype.stop = () => {};

// The camera's question outlasts the tap, and a call keeps the camera.
window.film = Object.assign(document.createElement("canvas"), { width: 640, height: 360 });
setInterval(() => film.getContext("2d").fillRect(0, 0, 9, 9), 100);
window.opened = 0;
navigator.mediaDevices.getUserMedia = async () => {
  await new Promise((done) => setTimeout(done, 30));
  if (window.inCall) throw new DOMException("", "NotReadableError");
  const stream = film.captureStream();
  [window.track] = stream.getVideoTracks();
  opened++;
  return stream;
};
"""


@pytest.fixture
def phone(page):
    page.set_viewport_size(PHONE)
    page.add_init_script(IPHONE)
    return page


def start_filming(phone, table):
    phone.goto(table.loop.pairing.url)
    press(phone, "Start the camera")
    expect_title(phone, "Either player")


def expect_frames(phone, size_wh, table):
    while table.host.table.observer.size_wh != size_wh:
        phone.wait_for_timeout(50)


def test_the_phone_films_stays_awake_and_has_the_laptops_calls_steps_and_buttons(phone):
    with tabletop(phone=True) as table:
        phone.goto(table.url)
        expect(phone.locator("#qr")).not_to_have_js_property("naturalWidth", 0)
        assert phone.locator("#phone-url").inner_text() == table.loop.pairing.url
        assert_all_in_view(phone, "#qr")
        start_filming(phone, table)
        assert phone.evaluate("lock.released") is False
        phone.evaluate("lock.released = true; document.dispatchEvent(new Event('visibilitychange'))")
        expect_true(phone, "!lock.released")

        table.play(*OPENING)
        table.make(DIAGONAL, hand=NEAR)
        expect_spoken(phone, table.last.repair[0]["message"])
        assert phone.evaluate("tones") > 0
        expect(phone.locator("#camera")).to_be_visible()
        assert_all_in_view(phone, "#overlay .arrow", "#target", "#why", "#undo", sizes=[PHONE])
        press(phone, "Allow it")
        expect_title(phone, "Blue's turn")


def test_a_phone_call_is_noticed_and_both_camera_and_sound_come_back(phone):
    with tabletop(phone=True) as table:
        start_filming(phone, table)
        table.play(*OPENING)
        phone.evaluate("inCall = audio.interrupted = true; track.stop()")
        expect(phone.locator("#notices")).to_contain_text("The camera has stopped")
        phone.evaluate("inCall = false")
        expect(phone.locator(".notice")).to_have_count(0)
        table.make(DIAGONAL, hand=NEAR)
        expect_true(phone, "tones > 0")

        phone.evaluate("for (const kind of ['mute', 'unmute']) track.dispatchEvent(new Event(kind))")
        expect_true(phone, "opened === 3 && track.readyState === 'live'")


def test_turning_the_phone_keeps_the_game(phone):
    with tabletop(phone=True) as table:
        start_filming(phone, table)
        table.play(*OPENING)
        phone.evaluate("Object.assign(film, { width: 360, height: 640 }); null")
        expect_frames(phone, (360, 640), table)
        table.play(WIN[2])
        expect(phone.locator("#history li")).to_have_count(3)


def test_a_second_phone_only_watches_until_it_takes_over(phone, browser):
    with tabletop(phone=True) as table, device(browser, PHONE) as second:
        start_filming(phone, table)
        second.add_init_script(IPHONE + "film.width = 400;")
        visit(second, table.loop.pairing.url)
        expect_title(second, "Either player")
        assert second.evaluate("opened") == 0
        second.locator("#source").click()
        press(second, "This phone's camera")
        expect(phone.locator("#notices")).to_contain_text("Another camera has taken over")
        assert phone.evaluate("track.readyState") == "ended"
        expect_frames(second, (400, 360), table)


def test_both_pages_outlast_a_restart_until_the_phones_are_unpaired(phone, browser):
    with device(browser) as laptop:
        with tabletop(phone=True) as table:
            visit(laptop, table.url)
            start_filming(phone, table)
            ports = urlsplit(table.url).port, urlsplit(table.loop.pairing.url).port
        for page in (laptop, phone):
            expect_title(page, "The referee has stopped")
        with tabletop(phone=True, port=ports[0]) as table:
            assert urlsplit(table.loop.pairing.url).port == ports[1]
            for page in (laptop, phone):
                expect_title(page, "Either player")
            laptop.locator("#source").click()
            press(laptop, "Unpair all phones")
            expect_title(phone, "no longer paired")
            expect(laptop.locator("#phone-url")).to_have_text(table.loop.pairing.url)
            phone.reload()
            expect(phone.locator("p")).to_contain_text("Scan its QR code")


def test_a_wifi_drop_and_a_hung_referee_are_each_called_what_they_are(phone):
    with tabletop(phone=True) as table:
        start_filming(phone, table)
        phone.context.set_offline(True)
        expect_title(phone, "lost its Wi-Fi")
        phone.context.set_offline(False)
        expect_title(phone, "Either player")

        phone.route("**/state?*", lambda route: route.abort())
        expect_title(phone, "I can't reach the referee")
        phone.unroute("**/state?*")

        table.loop.feed.stuck_s = 0.5
        table.loop.ask((freed := threading.Event()).wait)
        try:
            expect_title(phone, "isn't responding")
            expect(phone.locator("#source")).to_have_text("Not connected")
        finally:
            freed.set()
        expect_title(phone, "Either player")


def test_seven_tabs_leave_connections_for_the_buttons(page):
    with tabletop(plugged=False) as table:
        table.loop.feed.held_s = 3.5
        tabs = [page, *(page.context.new_page() for _ in range(6))]
        for tab in tabs:
            tab.goto(table.url)
            expect_title(tab, "Ready to referee")
        page.wait_for_timeout(300)
        assert max(table.loop.feed._held.values()) in (1, 2, 3)  # held, and one that is being answered
        press(page, "Watch a demo")
        expect(page.locator("#source")).to_have_text("Playing the demo")
        table.order("pause", paused=True)
        for tab in tabs:
            expect(tab.locator("#pause")).to_have_text("Carry on")


def test_with_no_local_voice_nothing_is_spoken(page):
    with tabletop(*OPENING, names=("Ada", "Bo")) as table:
        visit(page, table.url)
        page.evaluate("voices.pop()")
        table.make(DIAGONAL, hand=NEAR)
        expect(page.locator("#notices")).to_contain_text("no English voice of its own")
        expect(page.locator("#read-now")).to_contain_text("Ada")
        assert page.evaluate("[...sentAway, ...spoken.filter((words) => words.includes('Ada'))]") == []


def test_ios_15_films_and_shows_the_game(phone):
    phone.add_init_script("delete AbortSignal.timeout")
    with tabletop(phone=True) as table:
        start_filming(phone, table)
        expect_frames(phone, (640, 360), table)
        table.play(*OPENING)
        expect(phone.locator("#history li")).to_have_count(len(OPENING))


def test_an_older_browser_is_told_that_it_is_too_old(phone):
    phone.add_init_script("delete window.HTMLDialogElement; delete AbortSignal.timeout")
    with tabletop(phone=True) as table:
        phone.goto(table.loop.pairing.url)
        expect(phone.get_by_text("This browser is too old")).to_be_in_viewport()
        expect(phone.locator("#title")).to_be_hidden()


def test_the_certificate_has_no_fault_but_its_signer(browser):
    """Chrome offers to carry on past that one, and not past a malformed certificate."""
    with (
        tabletop(phone=True) as table,
        browser.new_context() as context,
        pytest.raises(Error, match="ERR_CERT_AUTHORITY_INVALID"),
    ):
        context.new_page().goto(table.loop.pairing.url)


def test_a_film_that_is_slow_to_open_gets_a_word_and_the_table_goes_on(page, tmp_path, monkeypatch):
    prepared = threading.Event()
    monkeypatch.setattr(files, "remove", lambda path: (prepared.wait(60), path.unlink(missing_ok=True)))
    with tabletop() as table:
        visit(page, table.url)
        page.locator("#file").set_input_files(write_video(tmp_path / "hdr.mp4", [(drawn(EMPTY), 9)], rate=2))
        try:
            expect(page.locator("#upload")).to_contain_text("Opening it")
            table.play(*OPENING)
            expect(page.locator("#history li")).to_have_count(len(OPENING))
        finally:
            prepared.set()
        expect(page.locator("#source")).to_contain_text("hdr.mp4")
