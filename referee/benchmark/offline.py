"""Accuracy and cost, with recordings read as fast as they can be."""

from __future__ import annotations

import json
import math
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import psutil

from referee.api.photos import HOME, Corners, calibrate, read
from referee.benchmark.marking import Marks, check_run, mark_game, videos_of
from referee.common.errors import InputError, NotSeenError
from referee.rules.position import SQUARES, Position, swapped
from referee.storage.calibration import Calibration
from referee.storage.record import FILE, Record

_SAMPLE_S = 0.05


def game(folder: Path, truth: dict[str, Any], *, untold: bool) -> Marks:
    """Runs the real command in its own process, so that start-up is counted."""
    videos = videos_of(folder, truth)
    command = [sys.executable, "-m", "referee", "watch", str(videos[0]), "--json"]
    command += ["--side-view", str(videos[1])] if videos[1:] else []
    command += _resuming(folder / FILE) if (folder / FILE).exists() else []
    command += [] if untold else ["--seat", truth["seat"]]
    cpu_s = memory = 0.0
    with psutil.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while True:
            with suppress(psutil.Error):
                cpu_s, memory = sum(process.cpu_times()[:2]), max(memory, process.memory_info().rss)
            with suppress(subprocess.TimeoutExpired):
                printed, complaint = process.communicate(timeout=_SAMPLE_S)
                break
    excuse = _why_no_game(process.returncode, complaint.decode(errors="replace"))
    calls = [json.loads(line) for line in printed.splitlines()]
    check_run(calls, truth)
    marks = mark_game(calls, truth, untold=untold)
    marks.mistakes[:0] = [excuse] if excuse else []
    marks.measures["cpu_s"].append(cpu_s)
    marks.measures["cpu_over_decoding"].append(cpu_s / max(sum(map(_decoding_s, videos)), 1e-3))
    marks.measures["peak_mb"].append(memory / 1e6)
    return marks


def _resuming(record: Path) -> list[str]:
    """The flags that take up a game. Its own rules are given, or the referee would warn that they differ."""
    rules = vars(Record.load(record).game.setup.rules)
    return ["--resume", str(record), *(f"--{name.replace('_', '-')}={value}" for name, value in rules.items())]


def _why_no_game(status: int, complaint: str) -> str:
    """Why the referee never followed the mat, if so: that is a result. Raises InputError if its run failed."""
    cause = complaint.strip().rpartition("\n")[2]
    if status == 0:
        return ""
    if status == 1 and cause and "Traceback" not in complaint:  # Python's own status for a crash is 1 too
        return cause
    ending = f"was killed by signal {-status}" if status < 0 else f"failed with status {status}"
    raise InputError(f"The referee's run {ending}{f': {cause}' if cause else '.'}")


def _decoding_s(video: Path) -> float:
    began = time.process_time()
    capture = cv2.VideoCapture(str(video))
    while capture.read()[0]:
        pass
    capture.release()
    return time.process_time() - began


def photos(folder: Path, truth: dict[str, Any], *, untold: bool) -> Marks:
    """If `untold`, each photo is read with no calibration, and either colour may be A."""
    marks, count = Marks(), len(truth["positions"])
    marks.counts.update(sets=1, photos=count, exact=0, sure=0, sure_but_wrong=0, squares=9 * count, tops_right=0)
    corners = [truth["marks"][name] for name in ("a1", "c1", "c3", "a3")] if truth.get("give_corners") else None
    if untold:
        reader = partial(read, seat=truth.get("seat"), corners=corners)
    elif made := _calibration(folder, truth, corners, marks):
        reader = partial(read, calibration=made)
    else:
        return marks
    buried = truth.get("sides_show_colour", True)
    for name, answer in truth["positions"].items():
        try:
            reading = reader(folder / name)
        except NotSeenError as error:
            marks.mistakes.append(str(error))
            continue
        answers = [Position.parse(answer), *[swapped(Position.parse(answer))] * untold]
        pairings = [list(zip(reading.position.stacks, each.stacks, strict=True)) for each in answers]
        tops, pairs = max((sum(a[-1:] == b[-1:] for a, b in pairs), pairs) for pairs in pairings)
        exact = all(a == b if buried else (len(a), a[-1:]) == (len(b), b[-1:]) for a, b in pairs)
        marks.counts.update(exact=exact, sure=reading.sure, sure_but_wrong=reading.sure and not exact, tops_right=tops)
        if not exact:
            marks.mistakes.append(
                f"{Path(name).name} is {answer}, read as {reading.position}{' (sure)' * reading.sure}"
            )
    return marks


def _calibration(folder: Path, truth: dict[str, Any], corners: Corners | None, marks: Marks) -> Calibration | None:
    marks.counts.update({"mats_found": 0} if "marks" in truth else {})
    try:
        made = calibrate(
            folder / truth.get("empty", "empty.jpg"),
            folder / truth.get("known", "home.jpg"),
            seat=truth.get("seat"),
            position=Position.parse(truth.get("known_position", str(HOME))),
            corners=corners,
        )
    except NotSeenError as error:
        marks.mistakes.append(str(error))
        return None
    if "marks" in truth:
        misses = (math.dist(made.marks[square.name], truth["marks"][square.name]) for square in SQUARES)
        marks.counts["mats_found"] += max(misses) <= truth["tile_width_px"] / 5
    return made
