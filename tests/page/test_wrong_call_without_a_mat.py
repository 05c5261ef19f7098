"""Wrong call, when the call is that there is no mat."""

import json
from urllib.error import HTTPError
from urllib.request import Request

import numpy as np
import pytest
from playwright.sync_api import expect

from referee.sources.recording import Recording
from tests.support.browser import press, visit
from tests.support.footage import lines, referee, scene
from tests.support.servers import Stream, fetch, page_server

NO_MAT = np.ascontiguousarray(scene(0)[:160])


def test_the_whole_picture_is_shown_and_only_that_is_saved_once_the_user_agrees(page, home):
    with Stream(NO_MAT) as stream, page_server(stream.url) as server:
        visit(page, server.url)
        press(page, "Wrong call")
        expect(page.locator("#whole-clip-picture")).to_have_js_property("naturalHeight", len(NO_MAT))
        press(page, "Cancel")
        with page.expect_response("**/do*") as held:
            press(page, "Wrong call")
        as_any_clip = {"command": "save-clip", "clip": held.value.json()["clip"], "position": ["A"] + [""] * 8}
        with pytest.raises(HTTPError, match="400") as refusal:
            fetch(Request(f"{server.url}do", json.dumps(as_any_clip).encode()))
        refusal.value.close()
        assert not (home / "wrong-calls").exists()

        stream.picture = 255 - NO_MAT
        press(page, "Save the whole picture")
        expect(page.locator("#notices")).to_contain_text("The picture is saved")
    (clip,) = (home / "wrong-calls").iterdir()
    with Recording(clip / "game.mp4") as video:
        assert max(abs(frame.picture - NO_MAT.astype(int)).mean() for frame in video.frames()) < 5
    scored, _ = lines(referee("benchmark", clip, "--json"))
    assert "never found the mat" in scored["mistakes"][0]
