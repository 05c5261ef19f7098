"""A whole game on the built site, with no Python process behind it. One test, as each start of the worker is slow."""

import base64
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from urllib.parse import urlsplit

from playwright.sync_api import expect

from referee import load_game
from referee.storage.calibration import Calibration
from tests.app.camera import CAMERA, RATE, calls, expect_watching, film, recorded
from tests.app.hosting import hosting
from tests.support.browser import PHONE, assert_all_in_view, device, downloaded, expect_spoken, expect_title, press
from tests.support.footage import POSITIONS, RECORDING, lines, referee

_STORED = """async () => {
  const result = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
  const database = await result(indexedDB.open("/walkabout-referee"));
  const store = database.transaction("FILE_DATA").objectStore("FILE_DATA");
  const [paths, entries] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
  database.close();
  const text = (contents) => btoa(Array.from(new Uint8Array(contents), (byte) => String.fromCharCode(byte)).join(""));
  return paths.flatMap((path, index) => (entries[index].contents ? [[path, text(entries[index].contents)]] : []));
}"""

# Chromium goes on trusting the room that it last found, for up to half a minute.
_UNTIL_FULL = """async () => {
  const request = indexedDB.open("probe");
  request.onupgradeneeded = () => request.result.createObjectStore("probe");
  await new Promise((resolve) => { request.onsuccess = request.onerror = resolve; });
  for (let fits = !request.error, tries = 0; fits && tries < 240; tries++) {
    const write = request.result.transaction("probe", "readwrite");
    write.objectStore("probe").put("a byte or two", tries);
    fits = await new Promise((resolve) => { write.oncomplete = write.onabort = () => resolve(!write.error); });
    await new Promise((resolve) => setTimeout(resolve, 250));
  }
}"""


def stored_game(page, folder):
    """The one game in the browser's storage, copied to a computer."""
    files = page.evaluate(_STORED)
    assert len({path.rpartition("/")[0] for path, _ in files}) == 1
    folder.mkdir(exist_ok=True)
    for path, data in files:
        (folder / path.rpartition("/")[2]).write_bytes(base64.b64decode(data))
    return load_game(folder)


def test_a_game_has_the_computers_calls_through_a_reload_with_no_network_and_full_storage(browser, site, tmp_path):
    pictures = recorded()
    with ThreadPoolExecutor() as aside, hosting(site) as host, device(browser, PHONE) as page:
        watched = aside.submit(referee, "watch", RECORDING, "--json")

        def play(seconds):
            film(page, islice(pictures, round(seconds * RATE)))

        page.context.add_init_script(CAMERA)
        page.goto(host.url)
        expect_watching(page)
        assert page.evaluate("asked.map((each) => each.facingMode)") == ["environment"]
        play(9)
        heard = page.evaluate("events")
        assert str(stored_game(page, tmp_path / "early").moves[-1].position) == POSITIONS[2]

        second = page.context.new_page()
        second.goto(host.url)
        expect_title(second, "open in another tab")
        assert second.evaluate("asked") == []
        second.close()

        host.is_cut = lambda name: True
        page.context.set_offline(True)
        devtools = page.context.new_cdp_session(page)
        origin = {"origin": f"http://{urlsplit(host.url).netloc}"}
        devtools.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": 1})
        page.reload()
        expect_watching(page)
        expect(page.locator("#history li")).to_have_count(2)
        page.locator("#title").click()
        page.evaluate(_UNTIL_FULL)
        play(13)
        expect_spoken(page, "not all the tiles are on the mat")
        expect(page.locator("#notices")).to_contain_text("no space left")

        # With room again, what was waiting is stored.
        devtools.send("Storage.overrideQuotaForOrigin", origin)
        play(41.5)
        page.locator("#why").click()
        expect(page.locator("#before")).to_be_visible()
        expect(page.locator("#after")).to_be_visible()
        page.keyboard.press("Escape")
        play(45)
        heard += page.evaluate("events")
        native = calls(lines(watched.result()))
        assert native[-1][0] == "win"
        assert calls(heard) == native
        assert len([event for event in heard if event["event"] == "warning"]) == 1
        assert str(stored_game(page, tmp_path / "late").moves[-1].position) == POSITIONS[-1]
        assert Calibration.load(tmp_path / "late" / "set.json").seat
        assert_all_in_view(page, sizes=[PHONE])

        # The game is reviewed, shared, taken out and brought in again.
        page.evaluate("navigator.canShare = () => true; void (navigator.share = async (what) => (window.sent = what))")
        press(page, "Send to a friend")
        expect(page.locator("#send-share")).to_be_visible(timeout=180_000)
        press(page, "Share…")
        assert '"pictures": {"0' in page.evaluate("sent.files[0].text()")
        page.locator("#open-library").click()
        press(page, "Open")
        expect(page.locator("#replay-picture")).to_be_visible()
        record = tmp_path / "taken out.json"
        downloaded(page, "Record").save_as(record)
        assert [move.move for move in load_game(record).moves] == [
            move.move for move in load_game(tmp_path / "late").moves
        ]
        for dialog in ("replay", "library"):
            page.locator(f"#{dialog} [data-close]").click()
        expect(page.locator("dialog[open]")).to_have_count(0)
        page.set_input_files("#file", record)
        page.locator("#replay-keep").click()
        expect(page.locator("#replay-keep")).to_have_text("Kept")
        page.locator("#replay [data-close]").click()
        page.locator("#open-library").click()
        expect(page.locator("#games > li")).to_have_count(2)
