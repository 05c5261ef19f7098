from functools import partial

import pytest

from referee import InputError, RefereeError, Rules
from referee.app.worker.searches import Searches, work
from referee.rules.position import Position
from referee.table.job import Job


class Queue(dict):
    start = dict.__setitem__
    cancel = dict.pop


def test_a_search_gives_its_result_or_its_error():
    searches = Searches(queue := Queue())
    found, refused, lost = map(searches, (Rules, partial(Position.parse, "nonsense"), Rules))
    assert not found.done()
    for number in (0, 1):
        searches.finish(number, work(queue[number]))
    searches.fail(2, "out of memory")
    assert found.result() == Rules()
    assert isinstance(refused.exception(), InputError)
    with pytest.raises(RefereeError, match="out of memory"):
        lost.result()


def test_a_dropped_search_is_stopped_and_its_late_answer_ignored():
    searches = Searches(queue := Queue())
    job = Job(searches)
    job.start("first", partial(int, "1"))
    late = work(queue[0])
    job.start("second", partial(int, "2"))
    assert list(queue) == [1]
    searches.finish(0, late)
    assert job.take() is None
    searches.finish(1, work(queue[1]))
    assert job.take() == 2
