"""How much is made of a count."""

import pytest

from referee.vision.stacks.evidence import _drawn_in


def test_timid_costs_keep_their_best_count_and_doubt_more_tiles_least():
    assert _drawn_in([5.0, 1.0, 5.0, 9.0], before=0.5, after=0.25) == pytest.approx((3.0, 1.0, 2.0, 3.0))
