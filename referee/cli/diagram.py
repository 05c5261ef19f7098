"""A position in the terminal, in the players' colours, with a move drawn on it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from rich import box
from rich.style import Style
from rich.table import Table
from rich.text import Text

from referee.cli.terminal import console
from referee.game.setup import Colour, Colours
from referee.rules.position import SQUARES, Move, Player, Position, Square
from referee.rules.steps import steps_of
from referee.views.words import Words

_UNSEEN_COLOURS = {Player.A: (250, 250, 250), Player.B: (60, 60, 60)}  # as an export has them
_LIGHT = 130  # the brightness, of 255, from which a tile's letter is black


@dataclass(frozen=True)
class Diagrams:
    """Prints the positions of one game."""

    words: Words
    colours: Colours = (None, None)

    def tile(self, letter: str) -> Text:
        """A letter on its player's colour, so that it reads on any background, and with no colour at all."""
        if letter not in tuple(Player):
            return Text(letter)
        player = Player(letter)
        rgb = dict(zip(Player, self.colours, strict=True))[player] or _UNSEEN_COLOURS[player]
        return Text.assemble((letter, _tile_style(rgb)))

    def player(self, player: Player) -> Text:
        """Their tile and their name, unless that is only their letter again."""
        name = self.words.name(player)
        return (
            self.tile(player) if name in (player, f"Player {player}") else Text.assemble(self.tile(player), " ", name)
        )

    def show(self, position: Position, marked: Iterable[Square] = (), mark: str = "") -> None:
        self._show(position, dict.fromkeys(marked, mark))

    def show_move(self, before: Position, player: Player, move: Move) -> None:
        """Prints the position before a move, with its steps numbered on it and then in words."""
        origin, *path = move.path
        marks = {origin: "lift" if path else "place"}
        for number, square in enumerate(path, 1):
            marks[square] = f"{marks[square]},{number}" if square in marks else str(number)
        self._show(before, marks)
        if self.words.first_rank:
            for step in self.words.instructions(steps_of(before, player, move), player):
                say(f"  {step.message}")
        elif path:  # nobody's left is known, so only the diagram can point
            say("  Lift the whole stack, and leave its bottom tile at each numbered step.")

    def _show(self, position: Position, marks: dict[Square, str]) -> None:
        board = Table(box=box.ROUNDED, show_lines=True, header_style="dim")
        board.add_column(style="dim")
        for file in "abc":
            board.add_column(file, min_width=6, justify="center")
        for rank in (3, 2, 1):
            squares = SQUARES[3 * rank - 3 : 3 * rank]
            board.add_row(str(rank), *(self._cell(position[square], marks.get(square)) for square in squares))
        near = self.words.first_rank or Player.A
        sits = " sits here" if self.words.first_rank else " may sit here"
        far_end, near_end = (self.player(each).append(sits) for each in (near.opponent, near))
        side_by_side = Table.grid(padding=(0, 1))
        side_by_side.add_row(
            board, Text.assemble("\n\n\n", far_end, "\n\nStacks read from the bottom up\n\n", near_end)
        )
        console.print(side_by_side)

    def _cell(self, stack: str, mark: str | None) -> Text:
        return Text.assemble(*map(self.tile, stack or "."), (f" <{mark}>" if mark else "", "bold green"))


def say(text: str | Text = "", style: str = "") -> None:
    """Prints a line, and leaves it to the terminal to wrap."""
    console.print(text, style=style or None, soft_wrap=True)


def _tile_style(rgb: Colour) -> Style:
    red, green, blue = rgb
    is_light = 0.3 * red + 0.6 * green + 0.1 * blue > _LIGHT
    return Style(color="black" if is_light else "bright_white", bgcolor=f"rgb({red},{green},{blue})", bold=not is_light)
