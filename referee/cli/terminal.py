"""Showing a game in the terminal, and taking the players' keys."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn
from rich.table import Table
from rich.text import Text

from referee.events import Event
from referee.rules.position import Position
from referee.rules.words import Words

_STYLES = {
    "illegal": "bold red",
    "win": "bold green",
    "draw": "bold",
    "pending": "yellow",
    "unclear": "yellow",
    "warning": "yellow",
}
_LEADS = {"illegal": "FOUL! ", "warning": "Warning: "}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


console = _Console(highlight=False, markup=False, emoji=False)


def show_position(position: Position, words: Words) -> None:
    board = Table(show_header=False, box=box.ROUNDED, show_lines=True)
    for _ in range(3):
        board.add_column(min_width=5, justify="center")
    for first in (6, 3, 0):
        board.add_row(*(stack or "." for stack in position.stacks[first : first + 3]))
    key = f"\n {words.b} (B) sits here\n\n Stacks read from the bottom up\n\n {words.a} (A) sits here"
    side_by_side = Table.grid()
    side_by_side.add_row(board, key)
    console.print(side_by_side)


def show_event(event: Event, words: Words) -> None:
    clock = f"{int(event.t // 60)}:{int(event.t % 60):02}  "
    console.print(
        Text.assemble((clock, "dim"), (_LEADS.get(event.event, "") + event.message, _STYLES.get(event.event, "")))
    )
    if event.position is not None and event.event != "restored":
        show_position(event.position, words)
    if event.event in ("illegal", "win", "draw"):
        console.bell()


@contextmanager
def progress(seconds: float | None) -> Iterator[Callable[[float], None]]:
    """A bar through a recording. Call what it gives with the time reached."""
    shown = seconds is not None and console.is_terminal
    with Progress(
        "Refereeing", BarColumn(), TaskProgressColumn(), console=console, transient=True, disable=not shown
    ) as bar:
        task = bar.add_task("", total=seconds)
        yield lambda t: bar.update(task, completed=t)


@contextmanager
def keys() -> Iterator[Callable[[], str]]:
    """Call what it gives for the key just pressed, if any."""
    if not (sys.stdin and sys.stdin.isatty()):
        yield lambda: ""
    elif sys.platform == "win32":
        import msvcrt  # noqa: PLC0415

        yield lambda: msvcrt.getwch().lower() if msvcrt.kbhit() else ""
    else:
        import select  # noqa: PLC0415
        import termios  # noqa: PLC0415
        import tty  # noqa: PLC0415

        was = termios.tcgetattr(sys.stdin)
        tty.setcbreak(sys.stdin)
        try:
            yield lambda: os.read(0, 1).decode("latin-1").lower() if select.select([0], [], [], 0)[0] else ""
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSADRAIN, was)
