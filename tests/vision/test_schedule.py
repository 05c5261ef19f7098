"""When a camera looks at its mat."""

import pytest

from referee.rules.position import SQUARES
from referee.vision.camera.schedule import Schedule
from referee.vision.config import VisionConfig
from referee.vision.hands.motion import Arm

ARM = Arm(0j, frozenset(SQUARES), (1.0,) * 9)


def looks(look_s, arm_until):
    """The times of the looks in 20 s, on a device that takes so long over each."""
    schedule, t, times = Schedule(VisionConfig()), 0.0, []
    while t < 20:
        schedule.note_frame(t)
        schedule.note_arm(ARM if t < arm_until else None)
        if t < arm_until:
            schedule.note_movement()
        if schedule.is_look_due(settled=t > arm_until, restless=False):
            schedule.note_look()
            times.append(t)
        t += max(schedule.frame_s(has_mat=True), look_s if times[-1] == t else 0)
    return times


@pytest.mark.parametrize(("look_s", "count"), [(0.05, 20), (1.5, 5)])
def test_a_slow_device_looks_past_a_moving_arm_less_often(look_s, count):
    assert len(looks(look_s, arm_until=20)) == count


@pytest.mark.parametrize("look_s", [0.05, 1.5])
def test_any_device_looks_as_soon_as_the_arm_has_gone(look_s):
    assert next(t for t in looks(look_s, arm_until=3.5) if t >= 3.5) < 3.8
