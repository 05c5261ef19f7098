"""How much is made of a count."""

import pytest

from referee.vision.observation import Evidence
from referee.vision.stacks.evidence import _timid


def test_timid_costs_keep_their_best_count_and_all_that_they_say_of_a_bare_square():
    seen = Evidence(heights=(8.0, 5.0, 1.0, 9.0), top=0.0, differs=())
    assert _timid(seen, 0.5).heights == pytest.approx((8.0, 3.0, 1.0, 5.0))
