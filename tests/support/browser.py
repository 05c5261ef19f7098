"""Driving the page in real Chromium."""

import re
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from referee import Square

LAPTOP, PHONE, PHONE_ON_ITS_SIDE = ({"width": w, "height": h} for w, h in ((1366, 680), (390, 750), (750, 390)))
expect.set_options(timeout=30_000)

_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
]
# As in Chrome, whose default voice may be a remote one: an utterance with no voice of its own goes to that.
_VOICES = """
window.voices = [{ lang: "en-US", localService: false, default: true }, { lang: "en-GB", localService: true }];
window.spoken = [];
window.sentAway = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => voices;
window.utterances = [];
window.talksOn = false; // so that no utterance ends by itself
speechSynthesis.speak = (utterance) => {
  if (!utterance.text) return;
  (utterance.voice?.localService ? spoken : sentAway).push(utterance.text);
  utterances.push(utterance);
  if (!talksOn) utterance.onend?.();
};
"""
# Whatever is shown but lies outside the window, is cut off by a parent, or has something else on top of it.
# A button must also hold its label.
_OUT_OF_SIGHT = """(selector) => [...document.querySelectorAll(selector)].filter((each) => {
  const box = each.getBoundingClientRect();
  if (!each.checkVisibility() || !box.width) return false;
  const holders = [document.documentElement, each.parentElement.closest("#banner, .viewport, .panel, .body, dialog")];
  const outside = holders.filter(Boolean).map((holder) => holder.getBoundingClientRect()).some((room) =>
    box.left < room.left - 2 || box.top < room.top - 2 || box.right > room.right + 2 || box.bottom > room.bottom + 2);
  const top = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
  const isSpoilt = each.matches("button") && (!each.contains(top) || each.scrollWidth > each.clientWidth + 1);
  return outside || isSpoilt || box.bottom > innerHeight + 1;
}).map((each) => each.id || each.outerHTML.slice(0, 80))"""
_NEEDED = (  # the list of moves alone may scroll
    ":is(header, main, footer) button:not(li *), #banner :is(button, h2, p, li), #viewport, .panel > svg, .pill"
)


@contextmanager
def chromium():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found, args=_FLAGS)
        yield browser
        browser.close()


@contextmanager
def device(browser, size=LAPTOP):
    """A page that must raise no error, ask no other host for anything, and use no remote voice."""
    context = browser.new_context(viewport=size, ignore_https_errors=True)
    errors, hosts = [], set()
    context.add_init_script(_VOICES)
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("request", lambda request: hosts.update(re.findall(r"^(?:blob:)?\w+://([^/:]+)", request.url)))
    try:
        yield (page := context.new_page())
        assert (errors, hosts, page.evaluate("sentAway")) == ([], {"127.0.0.1"}, []), (errors, hosts)
    finally:
        context.close()


def visit(page, url):
    """Opens the page and touches it, which turns the sound on."""
    page.goto(url)
    expect(page.locator("#source")).to_be_enabled()
    page.locator("#title").click()


def press(page, name):
    within = page.locator("dialog[open]").last if page.locator("dialog[open]").count() else page
    within.get_by_role("button", name=name, exact=True).click()


def downloaded(page, name):
    """The file that this button saves."""
    with page.expect_download() as download:
        press(page, name)
    return download.value


def square(page, name, diagram="board"):
    return page.locator(f"#{diagram} [data-square='{Square[name].value}']")


def expect_title(page, words):
    expect(page.locator("#title")).to_contain_text(words)


def expect_true(page, script, argument=None):
    """Playwright's own `wait_for_function` needs `eval`, which the page forbids."""
    for _ in range(600):
        if page.evaluate(script, argument):
            return
        page.wait_for_timeout(50)
    raise AssertionError((script, argument, page.evaluate("spoken")))


def expect_spoken(page, words):
    expect_true(page, "(words) => spoken.some((each) => each.includes(words))", words)


def assert_all_in_view(page, *needed, sizes=(PHONE, LAPTOP)):
    """At each size nothing scrolls, and the controls, the words, the pictures and all that is `needed` can be seen."""
    for size in sizes:
        page.set_viewport_size(size)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        dialog = page.locator("dialog[open]").count()
        selector = ", ".join(["dialog[open] :is(h3, .end button)" if dialog else _NEEDED, *needed])
        assert not (lost := page.evaluate(_OUT_OF_SIGHT, selector)), (lost, size)
        assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == list(
            size.values()
        )
        for each in needed:
            assert page.locator(each).first.is_visible(), (each, size)
