"""What the computer does: it sleeps, scans files and moves folders."""

import os
import sys
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest
from wakepy import keep

from referee import InputError
from referee.common.files import set_aside, write_whole
from referee.host.awake import awake
from referee.host.host import Host
from referee.host.options import Equipment, Options
from referee.sources.live_sources import LiveSource
from referee.storage.settings import home as referees_home
from tests.support.tabletop import MadeUpObserver


def source(live):
    made = LiveSource("a camera", "")
    made.live = live
    made.push(np.zeros((2, 2, 3), np.uint8))
    return made


def test_it_stays_awake_only_while_a_live_source_is_watched():
    held = []

    @contextmanager
    def hold():
        held.append(1)
        try:
            yield
        finally:
            held.pop()

    counts, watched = [], []
    with closing(Host(Options(equipment=Equipment(observer=MadeUpObserver, awake=hold)))) as host:
        for live in (True, True, False, True):
            watched.append(host.frames(source(live)))
            next(watched[-1])
            counts.append(len(held))
        watched[0].close()
        counts.append(len(held))
    assert (counts, held) == ([1, 1, 0, 1, 1], [])


def test_wakepy_is_asked_and_let_go(monkeypatch):
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "yes")  # its own stand-in for the desktop
    presenting, states = keep.presenting, []
    entered, left = threading.Event(), threading.Event()

    @contextmanager
    def watched(**options):
        with presenting(**options) as mode:
            states.append(mode.active)
            entered.set()
            yield
        left.set()

    monkeypatch.setattr(keep, "presenting", watched)
    with awake():
        assert (entered.wait(60), left.is_set()) == (True, False)
    assert (left.wait(60), states) == (True, [True])


def scanned(monkeypatch, method, times):
    """Denies a move that many times, as Windows does while another program has the file open."""
    move, refusals = getattr(Path, method), [PermissionError(13, "Access is denied")] * times

    def denied(*paths):
        if refusals:
            raise refusals.pop()
        return move(*paths)

    monkeypatch.setattr(Path, method, denied)


def test_a_file_that_a_scanner_has_open_is_saved_a_moment_later(tmp_path, monkeypatch):
    scanned(monkeypatch, "replace", 2)
    scanned(monkeypatch, "rename", 2)
    write_whole(tmp_path / "game.json", b"new")
    assert set_aside(tmp_path / "game.json").read_bytes() == b"new"


def test_a_file_that_stays_open_is_kept_as_it_was(tmp_path, monkeypatch):
    (tmp_path / "game.json").write_bytes(b"old")
    scanned(monkeypatch, "replace", 99)
    with pytest.raises(InputError, match="access is denied"):
        write_whole(tmp_path / "game.json", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_the_store_pythons_folder_is_named_by_its_real_path(home, tmp_path, monkeypatch):
    """Windows redirects a folder that it makes, and `realpath` tells where only once it is there."""
    private = tmp_path / "Packages" / "LocalCache"
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "realpath", lambda path: str(private if path.exists() else path))
        patch.setattr(sys, "platform", "win32")
        assert (home.exists(), referees_home()) == (False, private)
