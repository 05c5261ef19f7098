import numpy as np

from referee.vision.mat.pose import Pose


def test_one_badly_drawn_x_does_not_put_the_camera_upside_down():
    marks = [(533, 483), (589, 488), (700, 498), (508, 410), (601, 418), (711, 425), (530, 353), (624, 360), (719, 365)]
    pose = Pose.from_marks(np.array(marks), (1280, 720))
    assert pose.project(np.array([0, 0, 1]))[1] < marks[4][1] - 30
