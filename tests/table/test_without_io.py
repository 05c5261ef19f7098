"""The core needs nothing of a computer but its processor, so that it can run in a browser."""

import json
import subprocess
import sys

import pytest

from tests.support.footage import POSITIONS, RECORDING, ROOT

# In a process of its own, as an audit hook can't be taken off again.
SCRIPT = """
import json, sys, time

import cv2
import numpy.ma  # which numpy would import when it was first needed

from referee.common.frame import Frame
from referee.game.setup import Setup
from referee.game.state import GameState
from referee.judge import commands
from referee.judge.judge import Judge
from referee.storage.networks import load_networks
from referee.table.table import Table
from referee.vision.observer import Observer

cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
film = cv2.VideoCapture(sys.argv[1])
frames = []
while (picture := film.read()[1]) is not None and film.get(cv2.CAP_PROP_POS_MSEC) < 30_000:
    frames.append(Frame(film.get(cv2.CAP_PROP_POS_MSEC) / 1000, picture))
networks = load_networks()


def refuse(name, *_):
    raise AssertionError(f"The core used {name}")


def audit(name, arguments):
    if name == "open" or name.split(".")[0] in ("os", "socket", "subprocess", "_thread", "shutil", "tempfile"):
        refuse(f"{name} {arguments}")


for clock in ("time", "monotonic", "perf_counter", "process_time"):
    for name in (clock, f"{clock}_ns"):
        setattr(time, name, lambda name=name: refuse(name))
sys.modules["threading"].Thread.start = lambda _: refuse("a thread")
sys.addaudithook(audit)

table = Table(Judge(GameState.under(Setup(seat="left", certainty="told"))), Observer(networks))
events = [event for frame in frames if table.observer.wants(frame.t) for event in table.step((frame,))]
events += table.step(commands.Undo())
print(json.dumps([table.display().status.kind, [event.to_json() for event in events]]))
"""


@pytest.mark.slow
def test_a_recording_is_refereed_with_files_sockets_threads_and_clocks_all_failing():
    done = subprocess.run([sys.executable, "-c", SCRIPT, RECORDING], cwd=ROOT, capture_output=True, text=True)
    assert done.stderr == ""
    status, events = json.loads(done.stdout)
    assert [event["position"] for event in events if event["event"] == "move"] == [*POSITIONS[1:5], POSITIONS[7]]
    assert ("pending" in [event["event"] for event in events], status) == (True, "rebuilding")
