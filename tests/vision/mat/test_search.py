import cv2
import numpy as np
import pytest

from referee import demo
from referee.vision.config import VisionConfig
from referee.vision.mat.search import MatSearch
from tests.support.footage import DATA, nudged, scene

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("quality", [88, 90, 92])
def test_the_tables_grain_does_not_stand_in_for_a_row_that_is_out_of_the_picture(finder, quality):
    capture = cv2.VideoCapture(str(demo.RECORDING))
    capture.set(cv2.CAP_PROP_POS_MSEC, 1000)
    cut_off = cv2.imencode(".jpg", nudged(capture.read()[1], down=230), [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    picture = cv2.imdecode(cut_off, cv2.IMREAD_COLOR)
    assert MatSearch(finder, VisionConfig()).run(0, picture) is None


def test_a_grid_that_is_seen_only_once_does_not_replace_the_mat(finder):
    search = MatSearch(finder, VisionConfig())
    moved = nudged(scene(0), right=60)
    found = [search.run(t, picture, twice=True) for t, picture in enumerate((scene(0), moved, moved))]
    assert [pose is not None for pose in found] == [False, False, True]


def test_xs_on_cork_between_rows_of_spares_are_believed_once_they_have_lasted(finder):
    picture = cv2.imread(str(DATA / "tables" / "cork.jpg"))
    search = MatSearch(finder, VisionConfig())
    *doubted, pose = (search.run(t, picture) for t in range(4))
    assert doubted == [None] * 3
    assert abs(pose.marks[::4] - np.array([(353, 349), (491, 298), (604, 252)])).max() < 5


def test_a_doubtful_grid_never_replaces_the_mat(finder):
    picture = cv2.imread(str(DATA / "tables" / "cork.jpg"))
    search = MatSearch(finder, VisionConfig())
    assert [search.run(t, picture, twice=True) for t in range(6)] == [None] * 6
