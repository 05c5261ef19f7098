"""Accuracy and cost, with recordings read as fast as they can be."""

from __future__ import annotations

import json
import math
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import cv2
import psutil

from referee.benchmark.marking import Marks, mark_game
from referee.errors import NotSeenError
from referee.rules.position import Position
from referee.stills import HOME, calibrate, read
from referee.storage.record import FILE

_SAMPLE_S = 0.05


def game(folder: Path, truth: dict[str, Any], *, untold: bool) -> Marks:
    """Runs the real command in its own process, so that start-up is counted."""
    videos = [
        path for name in ("game.mp4", "side.mp4") if (path := folder.absolute() / name).exists() or name == "game.mp4"
    ]
    command = [sys.executable, "-m", "referee", "watch", str(videos[0]), "--json"]
    command += ["--side-view", str(videos[1])] if videos[1:] else []
    command += ["--resume", str(folder / FILE)] if (folder / FILE).exists() else []
    command += [] if untold else ["--seat", truth["seat"]]
    cpu_s = memory = 0.0
    with psutil.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        while True:
            with suppress(psutil.Error):
                cpu_s, memory = sum(process.cpu_times()[:2]), max(memory, process.memory_info().rss)
            with suppress(subprocess.TimeoutExpired):
                printed, _ = process.communicate(timeout=_SAMPLE_S)
                break
    marks = mark_game([json.loads(line) for line in printed.splitlines()], truth)
    marks.measures["cpu_s"].append(cpu_s)
    marks.measures["cpu_over_decoding"].append(cpu_s / max(sum(map(_decoding_s, videos)), 1e-3))
    marks.measures["peak_mb"].append(memory / 1e6)
    return marks


def _decoding_s(video: Path) -> float:
    began = time.process_time()
    capture = cv2.VideoCapture(str(video))
    while capture.read()[0]:
        pass
    capture.release()
    return time.process_time() - began


def photos(folder: Path, truth: dict[str, Any]) -> Marks:
    marks = Marks()
    marks.counts.update(sets=1, mats_found=0, photos=len(truth["positions"]), exact=0, sure=0, sure_but_wrong=0)
    corners = [truth["marks"][name] for name in ("a1", "c1", "c3", "a3")] if truth.get("give_corners") else None
    known = Position.parse(truth.get("known_position", str(HOME)))
    try:
        made = calibrate(
            folder / truth.get("empty", "empty.jpg"),
            folder / truth.get("known", "home.jpg"),
            seat=truth.get("seat"),
            position=known,
            corners=corners,
        )
    except NotSeenError as error:
        marks.mistakes.append(str(error))
        return marks
    marks.counts["mats_found"] += all(
        math.dist(made.marks[name], xy) <= truth["tile_width_px"] / 5 for name, xy in truth["marks"].items()
    )
    buried = truth.get("sides_show_colour", True)
    for name, answer in truth["positions"].items():
        try:
            reading = read(folder / name, made)
        except NotSeenError as error:
            marks.mistakes.append(str(error))
            continue
        pairs = zip(reading.position.stacks, Position.parse(answer).stacks, strict=True)
        exact = all(a == b if buried else (len(a), a[-1:]) == (len(b), b[-1:]) for a, b in pairs)
        marks.counts.update(exact=exact, sure=reading.sure, sure_but_wrong=reading.sure and not exact)
        if not exact:
            marks.mistakes.append(
                f"{Path(name).name} is {answer}, read as {reading.position}{' (sure)' * reading.sure}"
            )
    return marks
