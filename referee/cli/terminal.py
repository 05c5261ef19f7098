"""Showing a game in the terminal."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from rich import box
from rich.columns import Columns
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn
from rich.table import Table
from rich.text import Text

from referee.game.phases import Repairing
from referee.rules.position import SQUARES, Player, Position, Square
from referee.views.event import Event, RepairStep
from referee.views.seating import SeatedState
from referee.views.words import Words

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


def _board(position: Position, marks: Mapping[str, str], title: str | None = None, cell_width: int = 6) -> Table:
    """A position as a grid. `marks` follow the stacks, by the squares' names."""
    board = Table(title=title, show_header=False, box=box.ROUNDED, show_lines=True)
    for _ in range(3):
        board.add_column(min_width=cell_width, justify="center")
    for first in (6, 3, 0):
        board.add_row(*((position[each] or ".") + marks.get(each.name, "") for each in SQUARES[first : first + 3]))
    return board


def _ends(words: Words) -> tuple[str, str]:
    """Who sits at the top of a board, and who at the bottom."""
    near = words.first_rank or Player.A
    far_end, near_end = (
        f"{words.name(each)} ({each}) {'sits' if words.first_rank else 'may sit'} here"
        for each in (near.opponent, near)
    )
    return far_end, near_end


def show_position(position: Position, words: Words, step: RepairStep | None = None) -> None:
    """Prints a position, with the squares of a step marked."""
    marks = {step["from"]: " take ^", step["to"]: " put v"} if step else {}
    far_end, near_end = _ends(words)
    side_by_side = Table.grid()
    side_by_side.add_row(_board(position, marks), f"\n {far_end}\n\n Stacks read from the bottom up\n\n {near_end}")
    console.print(side_by_side)


def _show_choices(choices: tuple[Position, ...], squares: tuple[Square, ...], words: Words) -> None:
    marks = {square.name: " <" for square in squares}
    far_end, near_end = _ends(words)
    console.print(far_end)
    boards = [_board(choice, marks, f"Press {n}", cell_width=3) for n, choice in enumerate(choices, 1)]
    console.print(Columns(boards))
    console.print(f"{near_end}. Stacks read from the bottom up.")


def show_event(event: Event, state: SeatedState) -> None:
    """Prints an event, and its repair a step at a time. `state` is the one that it led to."""
    clock = f"{int(event.t // 60)}:{int(event.t % 60):02}  "
    steps = event.repair or []
    words = Words.under(state.setup)
    console.print(
        Text.assemble((clock, "dim"), (_LEADS.get(event.event, "") + event.lead, _STYLES.get(event.event, "")))
    )
    for ply, amended in enumerate(event.moves or (), event.ply or 1):
        console.print(f"      Move {ply}: {words.move(amended['player'], amended['move'])}")
    if event.choices:
        _show_choices(event.choices, event.squares or (), words)
    elif event.event in ("hint", "opponent", "review") and steps:
        for step in steps:
            console.print(f"      {step['message']}", style="bold")
        before = event.position if event.event == "review" else None
        show_position(before or state.position, words, steps[0])
    elif steps:
        done = len(state.phase.done) if isinstance(state.phase, Repairing) else 0
        console.print(f"      Step {done + 1} of {done + len(steps)}. {steps[0]['message']}", style="bold")
        show_position(state.on_mat, words, steps[0])
    elif event.position is not None and event.event != "restored":
        show_position(event.position, words)
    if event.event in ("illegal", "win", "draw"):
        console.bell()


@contextmanager
def progress(seconds: float) -> Iterator[Callable[[float], None]]:
    """A bar through a recording. Call what it gives with the time reached."""
    with Progress(
        "Refereeing",
        BarColumn(),
        TaskProgressColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("", total=seconds)
        yield lambda t: bar.update(task, completed=t)
