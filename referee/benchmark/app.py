"""The web app in Chromium, with a recording as its camera, at real speed."""

from __future__ import annotations

import math
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psutil

from referee.app.builder.preview import previewing
from referee.app.builder.site import build
from referee.benchmark.marking import Marks, check_run, mark_game, videos_of
from referee.common.errors import InputError
from referee.sources.recording import Recording
from referee.storage.record import FILE

if TYPE_CHECKING:
    from playwright.sync_api import BrowserType, Page

_START_MS = 300_000
_SAMPLE_S = 0.25
_RUN_S = 0.004  # at a stretch, for a slowed process
# The recording waits until the mat has been found, as players would. Calls are timed by it, as they reach the page.
_CAMERA = """if (location.protocol === "http:") {
  const recording = Object.assign(document.createElement("video"), { muted: true, loop: true });
  const run = { calls: [], t: 0, showings: 0, trouble: "" };
  const note = () => {
    if (recording.currentTime < run.t) run.showings += 1;
    run.t = recording.currentTime;
  };
  const given = new Promise((resolve) => { window.giveRecording = (file, seat) => resolve([file, seat]); });
  window.progress = () => (note(), run);
  addEventListener("calls", ({ detail }) => {
    note();
    const times = { t: run.t, since: performance.now() / 1000 };
    if (!run.showings) run.calls.push(...detail.map((call) => ({ ...call, ...times })));
  });
  const holdUntilReady = () => {
    recording.pause();
    addEventListener("calls", ({ detail }) => detail.some((call) => call.event === "ready") && recording.play());
    setTimeout(() => recording.play(), 30_000); // its first picture may not show the mat
  };
  MediaDevices.prototype.getUserMedia = async () => {
    const [file, seat] = await given;
    if (seat) await (await import(new URL("link.js", location.href))).order("seat", { seat });
    recording.src = URL.createObjectURL(file);
    await recording.play().catch(() => { run.trouble = "Chromium can't play its video."; });
    document.getElementById("camera").addEventListener("playing", holdUntilReady, { once: true });
    return recording.captureStream();
  };
}"""
_INPUT = "() => Object.assign(document.createElement('input'), { type: 'file' })"


class App:
    """One build, with a fresh profile for each recording."""

    def __init__(self, chromium: BrowserType, url: str, slowed: float) -> None:
        self._chromium = chromium
        self._url = url
        self._slowed = slowed

    def game(self, folder: Path, truth: dict[str, Any], *, untold: bool, minutes: float | None) -> Marks:
        """Scores one showing. With `minutes`, it is shown again for that long, to watch the memory."""
        if (folder / FILE).exists():
            raise InputError("It starts from a saved game, which --app can't take up.")
        video = videos_of(folder, truth)[0]
        with Recording(video) as recording:
            showings = math.ceil(60 * minutes / recording.seconds) if minutes and recording.seconds else 1
        with self._second_opening() as page:
            chooser = page.evaluate_handle(_INPUT).as_element()
            assert chooser
            chooser.set_input_files(video)
            chooser.evaluate("(input, seat) => giveRecording(input.files[0], seat)", None if untold else truth["seat"])
            page.wait_for_selector("#camera:visible, body[data-kind=trouble], .notice", timeout=_START_MS)
            tab = _tab(page)
            began, cpu_before = time.monotonic(), _cpu_s(tab)
            megabytes: dict[int, list[float]] = {}
            private_mb = 0.0
            troubles: set[str] = set()
            with _slowing(tab, self._slowed):
                while (run := page.evaluate("progress()"))["showings"] < showings:
                    if page.locator("body[data-kind=trouble]").count():
                        troubles.add(page.locator("#title").inner_text())
                    if run["trouble"] or (troubles and not page.locator("#camera").is_visible()):  # it never began
                        raise InputError(run["trouble"] or troubles.pop())
                    memory = tab.memory_full_info()
                    megabytes.setdefault(run["showings"], []).append(memory.rss / 1e6)
                    private_mb = max(private_mb, memory.uss / 1e6)
                    time.sleep(_SAMPLE_S)
            cores = (_cpu_s(tab) - cpu_before) / (time.monotonic() - began)
        calls = [call | {"t": round(call["t"], 3)} for call in run["calls"]]
        check_run(calls, truth)
        marks = mark_game(calls, truth, untold=untold)
        marks.mistakes += [f"the page said: {trouble}" for trouble in sorted(troubles)]
        marks.measures["cores"].append(cores)
        marks.measures["peak_mb"].append(max(map(max, megabytes.values())))
        marks.measures["private_peak_mb"].append(private_mb)
        if found := next((call for call in calls if call["event"] == "ready"), None):
            marks.measures["opening_to_mat_s"].append(found["since"])
        if showings > 2:
            marks.measures["growth_mb"].append(max(megabytes[showings - 1]) - max(megabytes[1]))
        return marks

    @contextmanager
    def _second_opening(self) -> Iterator[Page]:
        with tempfile.TemporaryDirectory() as profile:
            with self._opening(profile):
                pass  # the first visit installs it
            with self._opening(profile) as page:
                yield page

    @contextmanager
    def _opening(self, profile: str) -> Iterator[Page]:
        installed = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
        with self._chromium.launch_persistent_context(
            profile, executable_path=installed, args=["--no-proxy-server"], viewport={"width": 390, "height": 750}
        ) as context:
            context.add_init_script(_CAMERA)
            page = context.new_page()
            page.goto(self._url)
            page.wait_for_selector("html.app", timeout=_START_MS)
            yield page


@contextmanager
def running(slowed: float) -> Iterator[App]:
    try:
        from playwright.sync_api import Error, sync_playwright  # noqa: PLC0415 - it is only in the test extra
    except ImportError:
        raise InputError("--app needs Playwright and Chromium; see CONTRIBUTING.md.") from None
    with tempfile.TemporaryDirectory() as site, sync_playwright() as playwright:
        build(Path(site))
        try:
            with previewing(Path(site), "127.0.0.1", 0) as url:
                yield App(playwright.chromium, url, slowed)
        except Error as error:
            raise InputError(f"Chromium failed: {error.message.splitlines()[0]}") from None


def _tab(page: Page) -> psutil.Process:
    """The process of the page and its workers. Any other renderer is empty."""
    assert page.context.browser
    listed = page.context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return psutil.Process(max((each for each in listed if each["type"] == "renderer"), key=_time_used)["id"])


def _time_used(listed: dict[str, Any]) -> float:
    return float(listed["cpuTime"])


def _cpu_s(process: psutil.Process) -> float:
    return float(sum(process.cpu_times()[:2]))


@contextmanager
def _slowing(process: psutil.Process, times: float) -> Iterator[None]:
    """Lets a process run for only that share of the time. Chromium's own throttle spares workers."""
    done = threading.Event()

    def stutter() -> None:
        with suppress(psutil.Error):
            while times > 1 and not done.wait(_RUN_S):
                process.suspend()
                time.sleep((times - 1) * _RUN_S)
                process.resume()

    thread = threading.Thread(target=stutter)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
