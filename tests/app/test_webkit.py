"""The built site in Safari's engine."""

from itertools import islice

import pytest

from referee.app.builder.runtime import files_in
from referee.app.builder.site import RELEASE, write_site
from tests.app.camera import CAMERA, RATE, calls, film, recorded
from tests.app.hosting import hosting
from tests.app.webkit import webkit
from tests.support.footage import RECORDING, lines, referee

_WATCHING = "document.getElementById('source')?.textContent.includes('Watching the camera')"


def with_recording_as_camera(site, folder):
    """WebDriver can't add a script to a page before its own, so the site itself gets it."""
    files = files_in(site)
    del files[RELEASE]
    files["index.html"] = files["index.html"].replace(b"<script ", b'<script src="recorded.js"></script><script ', 1)
    write_site(folder, files | {"recorded.js": CAMERA.encode()})
    return folder


@pytest.mark.slow
def test_a_game_has_the_computers_calls_through_a_reload_with_no_network(site, tmp_path):
    pictures = recorded()
    with hosting(with_recording_as_camera(site, tmp_path / "site")) as host, webkit(tmp_path) as tab:
        tab.driver.get(host.url)
        tab.wait_for(_WATCHING)
        film(tab, islice(pictures, 9 * RATE))
        heard = tab.evaluate("() => events")

        host.is_cut = lambda name: True
        tab.driver.refresh()
        tab.wait_for(_WATCHING)
        while some := list(islice(pictures, 10 * RATE)):
            film(tab, some)
        heard += tab.evaluate("() => events")
    native = calls(lines(referee("watch", RECORDING, "--json")))
    assert native[-1][0] == "win"
    assert calls(heard) == native
