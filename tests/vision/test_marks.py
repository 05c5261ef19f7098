import cv2
import numpy as np
import pypdfium2
import pytest

from referee import InputError, demo
from referee.views.printed_mat import mat_pdf
from referee.vision import tracking
from referee.vision.finding import Grid, find_mat
from referee.vision.locating import Search
from referee.vision.pose import GRID, Pose, carry
from tests.support.footage import BEADS, ROOT, SAMPLES, TRUTH, nudged, scene, truth_of

pytestmark = pytest.mark.slow


def marks_in(picture):
    grid = find_mat(picture)
    return grid.marks if grid and grid.is_mat else None


def worst_miss(found, true):
    assert found is not None
    return np.linalg.norm(found[:, None] - np.array(true), axis=2).min(0).max()


def photographed(flat, size=(960, 720)):
    """A flat picture lying on a table, seen at a slant."""
    rows, columns = flat.shape[:2]
    corners = np.float32([(0, 0), (columns, 0), (columns, rows), (0, rows)])
    slant = cv2.getPerspectiveTransform(corners, np.float32([(290, 200), (700, 220), (790, 560), (190, 530)]))
    return cv2.GaussianBlur(cv2.warpPerspective(flat, slant, size, borderValue=(60, 90, 130)), (0, 0), 0.8), slant


def drawn(symbols, step=130):
    paper = np.full((400, 400, 3), 230, np.uint8)
    for symbol, (x, y) in zip(symbols, (200 + step * GRID).astype(int).tolist(), strict=True):
        if symbol == "x":
            cv2.drawMarker(paper, (x, y), (40, 40, 40), cv2.MARKER_TILTED_CROSS, 30, 3, cv2.LINE_AA)
        elif symbol == "o":
            cv2.circle(paper, (x, y), 18, (40, 40, 40), 3, cv2.LINE_AA)
    return paper


@pytest.mark.parametrize("folder", sorted(SAMPLES.glob("*/")), ids=lambda folder: folder.name)
def test_marks_and_camera_angle_among_doodles_and_on_a_chequered_cloth(folder):
    truth, picture = truth_of(folder), cv2.imread(str(folder / "empty.jpg"))
    marks = marks_in(picture)
    assert worst_miss(marks, list(truth["marks"].values())) < truth["tile_width_px"] / 10
    assert Pose.from_marks(marks, truth["size"]).elevation == pytest.approx(truth["elevation"], abs=5)


def test_light_marks_on_a_dark_mat_in_strong_perspective():
    assert worst_miss(marks_in(scene(0)), list(TRUTH["marks"].values())) < 3


@pytest.mark.parametrize(("scale", "gain"), [(0.6, 1), (4, 1), (1, 0.3)])
def test_any_size_and_poor_light(scale, gain):
    picture = cv2.convertScaleAbs(
        cv2.resize(cv2.imread(str(BEADS / "empty.jpg")), None, fx=scale, fy=scale), alpha=gain
    )
    assert worst_miss(marks_in(picture) / scale, list(truth_of(BEADS)["marks"].values())) < 5


def test_a_doodle_touching_an_x():
    paper = drawn("xxxxxxxxx")
    cv2.circle(paper, (228, 228), 20, (40, 40, 160), 3, cv2.LINE_AA)
    picture, slant = photographed(paper)
    assert worst_miss(marks_in(picture), carry(slant, 200 + 130 * GRID)) < 6


@pytest.mark.parametrize("symbols", ["xxxxoxxxx", "xxxxxx...", "xoxoxoxox", "........."])
def test_noughts_or_a_missing_row_are_no_mat(symbols):
    assert marks_in(photographed(drawn(symbols))[0]) is None


def test_patterns_are_no_mat():
    chequers = (np.indices((400, 400)) // 50).sum(0) % 2 * 200 + 20
    speckle = cv2.resize(np.random.default_rng(0).integers(0, 255, (100, 100)).astype(np.uint8), (400, 400))
    wallpaper = np.tile(drawn("xxxxxxxxx", 133)[..., 0], (2, 2))
    for flat in (chequers, speckle, wallpaper):
        assert marks_in(photographed(cv2.cvtColor(flat.astype(np.uint8), cv2.COLOR_GRAY2BGR))[0]) is None
    assert marks_in(np.zeros((2, 3, 3), np.uint8)) is None


@pytest.mark.parametrize(("tile_mm", "paper"), [(25, "A4"), (40, "A3")])
def test_the_printed_mat_is_true_to_scale_and_found(tile_mm, paper):
    mat = mat_pdf(tile_mm)
    assert mat.paper == paper
    page = np.ascontiguousarray(pypdfium2.PdfDocument(mat.pdf)[0].render(scale=3 * 25.4 / 72).to_numpy()[..., :3])
    marks_mm = marks_in(page) / 3
    assert np.mean(marks_mm[2::3, 0] - marks_mm[::3, 0]) == pytest.approx(89 * tile_mm / 25, rel=0.015)
    assert marks_in(photographed(page[100 : 100 + page.shape[1]])[0]) is not None


def test_the_standard_mat_is_the_one_that_the_command_writes():
    page = pypdfium2.PdfDocument(ROOT / "calibration" / "mat.pdf")[0]
    assert "tiles 25 mm across" in page.get_textpage().get_text_bounded()


@pytest.mark.parametrize("tile_mm", [0, 1e9, float("nan")])
def test_an_impossible_tile_size(tile_mm):
    with pytest.raises(InputError, match="from 8 to 140 mm"):
        mat_pdf(tile_mm)


@pytest.mark.parametrize("quality", [88, 90, 92])
def test_the_tables_grain_does_not_stand_in_for_a_row_that_is_out_of_the_picture(quality):
    capture = cv2.VideoCapture(str(demo.RECORDING))
    capture.set(cv2.CAP_PROP_POS_MSEC, 1000)
    cut_off = cv2.imencode(".jpg", nudged(capture.read()[1], down=230), [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    picture = cv2.imdecode(cut_off, cv2.IMREAD_COLOR)
    assert Search().run(0, picture) is None


@pytest.mark.parametrize("stray_px", [0, 18])
def test_a_bumped_mat_is_followed_whole_from_three_crosses_and_one_stray_peak(stray_px, monkeypatch):
    pose = Pose.from_marks(marks_in(scene(0)), (640, 480))
    bumped = pose.project(pose.spots + np.array([0.15, -0.1, 0]) + 0.04 * np.cross([0, 0, 1], pose.spots))
    found, crosses = bumped.copy(), np.isin(range(9), (0, 1, 5))
    found[8] += stray_px
    monkeypatch.setattr(tracking, "find_near", lambda *_: Grid(found, np.full(9, 0.8), crosses, 0.8))
    tracker = tracking.MatTracker(scene(0), pose)
    assert tracker.prove(0, scene(0)) is tracking.Proof.THERE
    assert np.linalg.norm(tracker.pose.marks - bumped, axis=1).max() < 0.06 * pose.spacing_px


def test_one_badly_drawn_x_does_not_put_the_camera_upside_down():
    marks = [(533, 483), (589, 488), (700, 498), (508, 410), (601, 418), (711, 425), (530, 353), (624, 360), (719, 365)]
    pose = Pose.from_marks(np.array(marks), (1280, 720))
    assert pose.project(np.array([0, 0, 1]))[1] < marks[4][1] - 30


def test_a_grid_that_is_seen_only_once_does_not_replace_the_mat():
    search, moved = Search(), nudged(scene(0), right=60)
    found = [search.run(t, picture, twice=True) for t, picture in enumerate((scene(0), moved, moved))]
    assert [pose is not None for pose in found] == [False, False, True]
