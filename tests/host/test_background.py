"""Searching in another process."""

import os
import subprocess
import sys
import time
from concurrent.futures import CancelledError

import psutil
import pytest

from referee import InputError, Player, Position, RefereeError
from referee.engine import Budget, hint, opponent_move, review
from referee.host.background import in_background
from referee.rules.position import EMPTY
from tests.support.footage import ROOT

pytestmark = pytest.mark.slow
PATIENCE = 60  # seconds; only a failure takes this long


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_each_kind_of_search_gives_what_it_gives_in_this_process():
    position = Position.parse("A,.,B/A,.,B/.,.,.")
    missed = [(position, Player.A, opponent_move(EMPTY, Player.A, "medium", seed=1).move)]
    for search, arguments, options in [
        (hint, (position, Player.A), {}),
        (opponent_move, (position, Player.B, "hard"), {"seed": 3}),
        (review, (missed,), {"budget": Budget(review_plies=3)}),
    ]:
        assert in_background(search, *arguments, **options).result(PATIENCE) == search(*arguments, **options)


def test_an_error_comes_back_as_itself():
    with pytest.raises(InputError, match="already over"):
        in_background(hint, Position.parse("A,.,./A,.,./A,B,B"), Player.B).result(PATIENCE)


def test_a_worker_that_dies_is_an_error_and_not_a_wait():
    with pytest.raises(RefereeError, match="status 7"):
        in_background(os._exit, 7).result(PATIENCE)


def test_cancelling_ends_the_worker():
    others = set(psutil.Process().children())
    future = in_background(time.sleep, 10 * PATIENCE)
    (worker,) = wait_for(lambda: set(psutil.Process().children()) - others)
    assert future.cancel()
    wait_for(lambda: is_gone(worker))
    with pytest.raises(CancelledError):
        future.result()


def test_a_script_with_no_main_guard_runs_once_and_its_worker_ends_with_it(tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit('the working directory is not on the path')")
    script = tmp_path / "scripts" / "club.py"
    script.parent.mkdir()
    script.write_text(
        "import time\n"
        "from referee import Position\n"
        "from referee.engine import hint\n"
        "from referee.host.background import in_background\n"
        f"in_background(time.sleep, {10 * PATIENCE})\n"
        "print(in_background(hint, Position.parse('A,.,B/A,.,B/.,.,.'), 'A').result().move, flush=True)\n"
        "input()\n"
    )
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(
        [sys.executable, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=tmp_path, env=env
    ) as user:
        assert user.stdout.readline() == "a1\n"
        workers = wait_for(lambda: psutil.Process(user.pid).children())
        assert user.communicate("\n", PATIENCE)[0] == ""
    wait_for(lambda: all(map(is_gone, workers)))
