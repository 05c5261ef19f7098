"""Each adapter in the browser, against the real library on the same input."""

import copy
import re
import sys
from collections import Counter

import cv2
import numpy as np
import pypdfium2
import pytest

from referee.app.builder.runtime import PACKAGE
from referee.common.frame import Frame
from referee.host.host import Host
from referee.host.options import Options
from referee.sources.photos import decode, jpeg
from referee.storage.networks import load_networks
from referee.storage.pictures import shows_only_mat
from referee.views.printed_mat import mat_pdf
from referee.vision.mat.pose import GRID, Pose, carry
from tests.app.hosting import console, hosting
from tests.support.footage import DATA, MARKS, frame_at, scene

# Pictures of each stage are for the command line, and a worker writes no video.
_SOURCES = [
    path
    for folder in ("vision", "table", "storage", "host")
    for path in (PACKAGE / folder).rglob("*.py")
    if path.stem not in ("debug", "video", "mp4")
] + [PACKAGE / "sources" / "photos.py"]
_NAMES = {name for path in _SOURCES for name in re.findall(r"\bcv2\.(\w+)", path.read_text("utf-8"))}
_FUNCTIONS = {name for name in _NAMES if type(getattr(cv2, name)) is type(cv2.blur)} - {"imencode"}
_CALLS_A_LINE = 2


@pytest.fixture(scope="module")
def run(browser, site):
    with hosting(site) as host, browser.new_page() as page:
        yield console(page, host)


def real_calls():
    """The first calls that each line makes to OpenCV at the start of a game, with their results."""
    calls, made = [], Counter()

    def noting(name, real):
        def call(*args, **kwargs):
            line = name, sys._getframe(1).f_code, sys._getframe(1).f_lineno
            made[line] += 1
            if made[line] > _CALLS_A_LINE:
                return real(*args, **kwargs)
            given = copy.deepcopy((args, kwargs))
            result = real(*args, **kwargs)
            calls.append((name, *given, copy.deepcopy(result)))
            return result

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in _FUNCTIONS:
            patch.setattr(cv2, name, noting(name, getattr(cv2, name)))
        host = Host(Options(pictures=True))
        for t in (0.5, 1, 1.5, 2, 3, 3.2, 3.5, 4.9, 5.1, 5.3, 5.5):
            host.step((Frame(t, frame_at(t)),))
        host.mat_picture().jpeg(75, 200)
        # Those that only a second mat, tapped corners, or a roughly drawn mat leads to.
        quad = MARKS[[0, 2, 8, 6]].astype(np.float32)
        for outline in (quad, quad[[0, 2, 1, 3]]):
            cv2.isContourConvex(outline)
        cv2.getPerspectiveTransform(GRID[[0, 2, 8, 6]].astype(np.float32), quad)
        cv2.intersectConvexConvex(cv2.convexHull(quad), cv2.convexHull(quad + 20))
        cv2.findHomography(GRID, MARKS + np.eye(9, 2) * 50, cv2.RANSAC, 9.0)
        cv2.boxFilter(scene(0)[..., 0], cv2.CV_32F, (5, 5))
    return calls


def assert_alike(got, real, name):
    if isinstance(real, tuple):
        assert len(got) == len(real), name
        for pair in zip(got, real, strict=True):
            assert_alike(*pair, name)
        return
    got, real = np.asarray(got), np.asarray(real)
    assert (got.shape, got.dtype.kind, got.itemsize if got.ndim else 0) == (
        real.shape,
        real.dtype.kind,
        real.itemsize if real.ndim else 0,
    ), name
    is_picture = real.dtype in (np.uint8, np.int16) and real.max() > 1
    np.testing.assert_allclose(got.astype(float), real, rtol=1e-4, atol=1 if is_picture else 0.01, err_msg=name)


def test_opencv_has_every_name_that_the_referee_uses(run):
    constants = {name: value for name in _NAMES if isinstance(value := getattr(cv2, name), int)}
    assert run("import cv2; [name for name in given if not hasattr(cv2, name)]", _NAMES) == []
    assert run("{name: getattr(cv2, name) for name in given}", constants) == constants


def test_opencv_gives_the_same_results(run):
    calls = real_calls()
    assert _FUNCTIONS - {name for name, *_ in calls} <= {"solvePnPGeneric"}
    results = run(
        "import cv2; [getattr(cv2, name)(*args, **kwargs) for name, args, kwargs in given]",
        [call[:3] for call in calls],
    )
    for (name, _, _, real), got in zip(calls, results, strict=True):
        if name == "calcOpticalFlowPyrLK":  # the errors of points that were lost mean nothing
            got, real = got[:2], real[:2]
        assert_alike(got, real, name)


def test_a_part_of_a_picture_is_read_where_it_lies(run):
    code = "[cv2.blur(part, (3, 3)) for part in (given[5:40, 9:70], given[::-1, ::2], given[3:30, 4:, 1])]"
    picture = scene(1)[200:260, 300:400].copy()
    assert_alike(tuple(run(f"import cv2; {code}", picture)), tuple(eval(code, {"cv2": cv2, "given": picture})), "blur")


def test_bad_input_raises_opencvs_error_and_does_no_harm(run):
    code = """
import cv2, numpy as np
from referee.vision.mat.pose import Pose
[Pose.if_plausible(marks, (640, 480)) is None for marks in [np.zeros((9, 2))] * 300 + [given]]
"""
    assert Pose.if_plausible(np.zeros((9, 2)), (640, 480)) is None
    assert run(code, MARKS) == [True] * 300 + [False]


def test_both_placements_of_a_plane_are_found(run):
    given = np.c_[GRID, np.zeros(9)], MARKS, np.array([[600.0, 0, 320], [0, 600, 240], [0, 0, 1]]), np.zeros(4)
    got = run("import cv2; cv2.solvePnPGeneric(*given, flags=cv2.SOLVEPNP_IPPE)", given)
    real = cv2.solvePnPGeneric(*given, flags=cv2.SOLVEPNP_IPPE)
    np.testing.assert_allclose(got[1:3], real[1:3], atol=0.03)


@pytest.mark.parametrize("later", [1, 3, 5])
def test_features_find_a_mat_where_sift_does(run, later):
    code = """
import cv2, numpy as np
from referee.vision.mat import locator
from referee.vision.mat.crop import Crop
from referee.vision.mat.pose import Pose
picture, marks, moved = given
pose = Pose.from_marks(marks, picture.shape[1::-1])
found = locator._marks_by_features(Crop.of(picture, pose), moved, pose)
"""
    warp = np.vstack([cv2.getRotationMatrix2D((320, 240), 4 * later, 1 - 0.03 * later), [0, 0, 1]])
    given = scene(0), MARKS, cv2.warpPerspective(scene(later), warp, scene(0).shape[1::-1])
    exec(code, real := {"given": given})
    for found in (real["found"], run(f"{code}found", given)):
        assert np.linalg.norm(found - carry(warp, MARKS), axis=1).max() < 4


def test_the_networks_give_the_same_answers(run):
    code = """
import numpy as np
from referee.storage.networks import load_networks
networks = load_networks()
found = networks._finder.run(pictures=given[0]), networks._reader.run(**given[1])
"""
    reader_inputs = {}
    networks = load_networks()
    real_run = networks._reader.run
    networks._reader.run = lambda **inputs: reader_inputs.update(inputs) or real_run(**inputs)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("referee.host.host.load_networks", lambda: networks)
        host = Host(Options())
        for t in (0, 0.5, 1):
            host.step((Frame(t, scene(4)),))
    given = cv2.resize(scene(4), (320, 192)).transpose(2, 0, 1), reader_inputs
    exec(code, real := {"given": given})
    for got, expected in zip(run(f"{code}found", given), real["found"], strict=True):
        np.testing.assert_allclose(got, expected, atol=2e-3)


def test_a_computer_and_a_browser_read_each_others_pictures(run):
    picture = decode((DATA / "tables" / "cubes-0.jpg").read_bytes(), "")
    code = """
from referee.sources.photos import decode, jpeg
from referee.storage.pictures import MatPicture
picture, file, outline = given
jpeg(picture, 90), decode(file, "it"), MatPicture(picture, outline).jpeg(75, 800)
"""
    file = jpeg(picture, 90)
    written, read, of_mat = run(code, (picture, file, np.array([[9, 9], [99, 9], [9, 59]], np.int32)))
    assert cv2.absdiff(decode(written, ""), picture).mean() < 2
    assert cv2.absdiff(read, decode(file, "")).mean() < 2
    assert shows_only_mat(of_mat)
    assert decode(of_mat, "").shape == (51, 91, 3)


@pytest.mark.parametrize(("data", "words"), [(b"", "not a picture"), (b"\xff\xd8\xff\xe0 torn", "is damaged")])
def test_a_damaged_picture_is_bad_input(run, data, words):
    code = """
from referee import InputError
from referee.sources.photos import decode
try:
    complaint = decode(given, "it")
except InputError as error:
    complaint = str(error)
complaint
"""
    assert words in run(code, data)


def test_the_printed_mat_is_the_same(run):
    got, _ = run("from referee.views.printed_mat import mat_pdf; mat_pdf(25)")
    drawn, real = (pypdfium2.PdfDocument(data)[0].render().to_numpy().copy() for data in (got, mat_pdf(25)[0]))
    assert np.array_equal(drawn, real)


def test_a_game_has_one_writer(run, tmp_path):
    code = """
from pathlib import Path
from referee import InputError
from referee.storage.store import lock
def is_free():
    try:
        lock(Path(given)).release()
    except InputError:
        return False
    return True
held = lock(Path(given))
found = [is_free()]
held.release()
found.append(is_free())
"""
    exec(code, real := {"given": str(tmp_path)})
    assert run(f"{code}found", "/tmp") == real["found"] == [False, True]


def test_the_pages_orders_can_be_imported(run):
    assert run("from referee.server import orders, replies; orders.Order.__name__") == "Order"
