"""The built site in a browser, with no Python process behind it. One test, as each start of the worker is slow."""

import base64
from urllib.parse import urlsplit

import cv2
import numpy as np
from playwright.sync_api import expect

from referee import load_game
from referee.common.frame import Frame
from referee.host.host import Host
from referee.host.options import Options
from referee.storage.calibration import Calibration
from tests.app.hosting import hosting
from tests.support.browser import device, expect_true
from tests.support.footage import POSITIONS, RECORDING

RATE = 15
BEFORE_RELOAD, AFTER_RELOAD = range(9 * RATE), range(9 * RATE, 26 * RATE)  # two moves; two more, a slip and its repair
_START = """async () => {
  const { startReferee } = await import("./app/client.js");
  window.events = [];
  window.started = startReferee({ onNews: (news) => events.push(...news), onWait: () => { window.waits = true; } });
  await started.then((referee) => { window.referee = referee; });
}"""
_FEED = """async ([first, files, rate]) => {
  for (const [index, file] of files.entries()) {
    const take = () => createImageBitmap(new Blob([Uint8Array.from(atob(file), (each) => each.charCodeAt(0))]));
    await referee.offer((first + index) / rate, take);
  }
}"""
_STORED = """async () => {
  const result = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
  const database = await result(indexedDB.open("/walkabout-referee"));
  const store = database.transaction("FILE_DATA").objectStore("FILE_DATA");
  const [paths, entries] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
  database.close();
  const text = (contents) => btoa(Array.from(new Uint8Array(contents), (byte) => String.fromCharCode(byte)).join(""));
  return paths.flatMap((path, index) => (entries[index].contents ? [[path, text(entries[index].contents)]] : []));
}"""


def filmed(count):
    capture = cv2.VideoCapture(str(RECORDING))
    return [cv2.imencode(".jpg", capture.read()[1])[1] for _ in range(count)]


def native_events(files):
    host = Host(Options())
    events = []
    for number, file in enumerate(files):
        if host.table.observer.wants(number / RATE):
            events += host.step((Frame(number / RATE, cv2.imdecode(np.asarray(file), cv2.IMREAD_COLOR)),))
    return [event.to_json() for event in events]


def calls(events):
    kinds = ("move", "illegal", "pending", "restored", "amended", "win", "unclear")
    return [
        [event.get(field) for field in ("event", "player", "move", "position", "reason")]
        for event in events
        if event["event"] in kinds
    ]


def feed(page, files, numbers):
    page.evaluate(_FEED, [numbers[0], [base64.b64encode(files[number]).decode() for number in numbers], RATE])


def order(page, body):
    script = """async (body) => {
      const response = await referee.fetch("do", { method: "POST", body: JSON.stringify(body) });
      return [response.status, await response.json()];
    }"""
    return page.evaluate(script, body)


def stored_game(page, folder):
    """The one game in the browser's storage, copied to a computer."""
    files = page.evaluate(_STORED)
    assert len({path.rpartition("/")[0] for path, _ in files}) == 1
    folder.mkdir(exist_ok=True)
    for path, data in files:
        (folder / path.rpartition("/")[2]).write_bytes(base64.b64decode(data))
    return load_game(folder)


def test_a_game_goes_on_through_a_reload_with_no_network_and_full_storage(browser, site, tmp_path):
    files = filmed(AFTER_RELOAD.stop)
    native = calls(native_events(files))
    assert [call[3] for call in native if call[0] == "move"] == POSITIONS[1:5]
    with hosting(site) as host, device(browser) as page:
        page.goto(host.url)
        page.wait_for_event("request", lambda request: request.url.endswith("/link.js"), timeout=90_000)
        expect(page.locator("#installing")).to_have_count(0)
        page.evaluate(_START)
        feed(page, files, BEFORE_RELOAD)
        heard = page.evaluate("events")
        assert calls(heard) == native[:2]
        assert str(stored_game(page, tmp_path / "early").moves[-1].position) == POSITIONS[2]

        second = page.context.new_page()
        second.goto(host.url + "blank.html")
        second.evaluate(f"void ({_START})()")
        expect_true(second, "window.waits && !window.referee")
        second.close()

        host.is_cut = lambda name: True
        page.context.set_offline(True)
        devtools = page.context.new_cdp_session(page)
        origin = {"origin": f"http://{urlsplit(host.url).netloc}"}
        devtools.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": 1})
        page.reload()
        page.evaluate(_START)
        feed(page, files, AFTER_RELOAD)
        heard += page.evaluate("events")
        assert calls(heard) == native
        (warning,) = (event["message"] for event in heard if event["event"] == "warning")
        assert "no space left" in warning

        # With room again, what was waiting is stored.
        devtools.send("Storage.overrideQuotaForOrigin", origin)
        page.wait_for_timeout(4100)
        for t in (32, 38):
            page.evaluate("(t) => referee.offer(t, () => 'The camera is off.')", t)
        assert str(stored_game(page, tmp_path / "late").moves[-1].position) == POSITIONS[4]
        assert Calibration.load(tmp_path / "late" / "set.json").seat
        assert list((tmp_path / "late").glob("*.jpg"))

        # A search runs apart: frames are refereed meanwhile, and one that comes during another is dropped.
        feed(page, dict.fromkeys(range(39 * RATE, 41 * RATE), files[-1]), range(39 * RATE, 41 * RATE))
        assert order(page, {"command": "hint"}) == [200, {}]
        offers = "Promise.all([42, 43].map((t) => referee.offer(t, () => new ImageData(64, 48))))"
        assert page.evaluate(offers) == [True, False]
        assert not page.evaluate("events.some((each) => each.event === 'hint')")
        feed(page, dict.fromkeys(range(44 * RATE, 46 * RATE), files[-1]), range(44 * RATE, 46 * RATE))
        expect_true(page, "events.some((each) => each.event === 'hint' && each.move)")
        assert order(page, {"command": "juggle"})[0] == 400
