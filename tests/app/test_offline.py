"""The service worker and its cache, on a small site that has the app's real scripts."""

import pytest
from playwright.sync_api import expect

from referee.app.builder.site import page_files, write_site
from tests.app.hosting import hosting

_UPDATE = "async () => { window.latest = await (await import('./app/install.js')).update(); return !!latest; }"
_MAIN = "alone/main.js"
_PIECES = [f"parts/{number}.bin" for number in range(8)]


def publish(folder, version):
    own = {_MAIN: f"export const start = () => document.title = 'Version {version}';".encode(), "demo.mp4": b"film"}
    write_site(folder, page_files() | own | {name: name.encode() * 20_000 for name in _PIECES})


@pytest.fixture
def host(tmp_path):
    publish(tmp_path, 1)
    with hosting(tmp_path) as host:
        yield host


def visit(page, host, version):
    page.goto(host.url)
    expect(page).to_have_title(f"Version {version}")


def test_a_first_download_that_is_cut_off_carries_on(page, host):
    host.is_cut = lambda name: name == _PIECES[3]
    page.goto(host.url)
    expect(page.locator("#installing")).to_contain_text("The download has stopped")
    assert 0.5 < page.locator("#installing progress").evaluate("(bar) => bar.value") < 1
    host.is_cut = lambda name: False
    expect(page).to_have_title("Version 1")
    assert [host.asked.count(name) for name in _PIECES] == [1] * 8
    assert "demo.mp4" not in host.asked

    demo = "async () => (await (await import('./app/install.js')).optionalFile('demo.mp4')).text()"
    assert page.evaluate(demo) == "film"
    host.is_cut = lambda name: True
    visit(page, host, 1)
    assert page.evaluate(demo) == "film"


def test_an_update_is_taken_whole_and_only_when_told(page, host, tmp_path):
    visit(page, host, 1)
    assert not page.evaluate(_UPDATE)
    publish(tmp_path, 2)
    host.extras[_MAIN] = b"document.title = 'Half published';"
    assert not page.evaluate(_UPDATE)
    del host.extras[_MAIN]
    assert page.evaluate(_UPDATE)
    assert [host.asked.count(name) for name in _PIECES] == [1] * 8

    page.goto("about:blank")  # where a browser would let a waiting service worker take over
    visit(page, host, 1)
    assert page.evaluate(_UPDATE)
    page.evaluate("async () => (await import('./app/install.js')).install(latest)")
    host.is_cut = lambda name: True
    visit(page, host, 2)


def test_an_old_browser_is_told_so(page, host):
    page.add_init_script("delete window.DecompressionStream")
    page.goto(host.url)
    expect(page.locator("#installing")).to_contain_text("too old")


def test_a_browser_that_can_keep_nothing_runs_from_the_network(page, host):
    page.add_init_script("delete Navigator.prototype.serviceWorker")
    visit(page, host, 1)
    assert _PIECES[0] not in host.asked
