import cv2
import numpy as np
import pypdfium2
import pytest

from referee import Position, read
from referee.views.printed_mat import mat_pdf
from referee.vision.mat.pose import GRID, Pose, carry
from tests.support.footage import BEADS, DATA, SAMPLES, TRUTH, scene, truth_of

pytestmark = pytest.mark.slow


def marks_in(finder, picture):
    grid = next(iter(finder.find(picture)), None)
    return grid.marks if grid and finder.is_mat(grid) else None


def worst_miss(found, true):
    assert found is not None
    return np.linalg.norm(found[:, None] - np.array(true), axis=2).min(0).max()


def photographed(flat, size=(960, 720)):
    """A flat picture lying on a table, seen at a slant."""
    rows, columns = flat.shape[:2]
    corners = np.float32([(0, 0), (columns, 0), (columns, rows), (0, rows)])
    slant = cv2.getPerspectiveTransform(corners, np.float32([(290, 200), (700, 220), (790, 560), (190, 530)]))
    return cv2.GaussianBlur(cv2.warpPerspective(flat, slant, size, borderValue=(60, 90, 130)), (0, 0), 0.8), slant


def drawn(symbols, step=130, spots=GRID):
    paper = np.full((400, 400, 3), 230, np.uint8)
    for symbol, (x, y) in zip(symbols, (200 + step * spots).astype(int).tolist(), strict=True):
        if symbol == "x":
            cv2.drawMarker(paper, (x, y), (40, 40, 40), cv2.MARKER_TILTED_CROSS, 30, 3, cv2.LINE_AA)
        elif symbol == "o":
            cv2.circle(paper, (x, y), 18, (40, 40, 40), 3, cv2.LINE_AA)
    return paper


@pytest.mark.parametrize("folder", sorted(SAMPLES.glob("*/")), ids=lambda folder: folder.name)
def test_marks_and_camera_angle_among_doodles_and_on_a_chequered_cloth(finder, folder):
    truth, picture = truth_of(folder), cv2.imread(str(folder / "empty.jpg"))
    marks = marks_in(finder, picture)
    assert worst_miss(marks, list(truth["marks"].values())) < truth["tile_width_px"] / 10
    assert Pose.from_marks(marks, truth["size"]).elevation == pytest.approx(truth["elevation"], abs=5)


def test_light_marks_on_a_dark_mat_in_strong_perspective(finder):
    assert worst_miss(marks_in(finder, scene(0)), list(TRUTH["marks"].values())) < 3


@pytest.mark.parametrize(("scale", "gain"), [(0.6, 1), (4, 1), (1, 0.3)])
def test_any_size_and_poor_light(finder, scale, gain):
    picture = cv2.convertScaleAbs(
        cv2.resize(cv2.imread(str(BEADS / "empty.jpg")), None, fx=scale, fy=scale), alpha=gain
    )
    assert worst_miss(marks_in(finder, picture) / scale, list(truth_of(BEADS)["marks"].values())) < 5


def test_a_doodle_touching_an_x(finder):
    paper = drawn("xxxxxxxxx")
    cv2.circle(paper, (228, 228), 20, (40, 40, 160), 3, cv2.LINE_AA)
    picture, slant = photographed(paper)
    assert worst_miss(marks_in(finder, picture), carry(slant, 200 + 130 * GRID)) < 6


@pytest.mark.parametrize("seed", range(12))
def test_rows_and_columns_drawn_unevenly(finder, seed):
    rng = np.random.default_rng(seed)
    columns, rows = np.arange(-1, 2) + rng.uniform(-0.17, 0.17, (2, 3))
    spots = np.array([(x, y) for y in rows for x in columns]) + rng.uniform(-0.14, 0.14, (9, 2))
    picture, slant = photographed(drawn("xxxxxxxxx", spots=spots))
    assert worst_miss(marks_in(finder, picture), carry(slant, 200 + 130 * spots)) < 6


@pytest.mark.parametrize("symbols", ["xxooxxxoo", "xxxxxx...", "xoxoxoxox", "........."])
def test_noughts_or_a_missing_row_are_no_mat(finder, symbols):
    assert marks_in(finder, photographed(drawn(symbols))[0]) is None


def test_patterns_are_no_mat(finder):
    chequers = (np.indices((400, 400)) // 50).sum(0) % 2 * 200 + 20
    speckle = cv2.resize(np.random.default_rng(0).integers(0, 255, (100, 100)).astype(np.uint8), (400, 400))
    wallpaper = np.tile(drawn("xxxxxxxxx", 133)[..., 0], (2, 2))
    for flat in (chequers, speckle, wallpaper):
        assert marks_in(finder, photographed(cv2.cvtColor(flat.astype(np.uint8), cv2.COLOR_GRAY2BGR))[0]) is None
    assert marks_in(finder, np.zeros((2, 3, 3), np.uint8)) is None


@pytest.mark.parametrize(("tile_mm", "paper"), [(25, "A4"), (40, "A3")])
def test_the_printed_mat_is_true_to_scale_and_found(finder, tile_mm, paper):
    mat = mat_pdf(tile_mm)
    assert mat.paper == paper
    page = np.ascontiguousarray(pypdfium2.PdfDocument(mat.pdf)[0].render(scale=3 * 25.4 / 72).to_numpy()[..., :3])
    marks_mm = marks_in(finder, page) / 3
    assert np.mean(marks_mm[2::3, 0] - marks_mm[::3, 0]) == pytest.approx(89 * tile_mm / 25, rel=0.015)
    assert marks_in(finder, photographed(page[100 : 100 + page.shape[1]])[0]) is not None


@pytest.mark.parametrize("name", ["circled", "boxed"])
def test_xs_that_are_circled_or_boxed_are_a_bare_mat(name):
    assert read(DATA / "tables" / f"{name}.jpg").position == Position.parse(".,.,./.,.,./.,.,.")


def test_xs_in_one_corner_of_a_ruled_board_are_found_at_their_true_size(finder):
    board = np.full((720, 720, 3), (130, 165, 200), np.uint8)
    board[36::36] = board[:, 36::36] = (50, 60, 70)
    marks = (252, 468) + 108 * GRID
    for mark in marks.astype(int).tolist():
        cv2.drawMarker(board, mark, (20, 20, 20), cv2.MARKER_TILTED_CROSS, 30, 3, cv2.LINE_AA)
    picture, slant = photographed(board, (960, 640))
    assert worst_miss(marks_in(finder, picture), carry(slant, marks)) < 6
