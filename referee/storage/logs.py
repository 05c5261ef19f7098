"""The file in which faults in the referee itself are noted."""

from __future__ import annotations

import logging
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from referee.storage.settings import home


class _LogFile(RotatingFileHandler):
    """Neither it nor its folder exists until there is something to say."""

    def _open(self) -> TextIOWrapper:
        Path(self.baseFilename).parent.mkdir(parents=True, exist_ok=True)
        return super()._open()


def log_file() -> Path:
    return home() / "referee.log"


def start_logging() -> None:
    handler = _LogFile(log_file(), maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logging.getLogger("referee").addHandler(handler)
    logging.raiseExceptions = False  # a full disk is no reason for a second traceback
