"""The `hint` command."""

from __future__ import annotations

from typing import Any

import click

from referee import engine
from referee.api.hints import HINT_SECONDS, deadline
from referee.cli import options
from referee.rules.position import Player, Position


@click.command()
@click.argument("position")
@click.option(
    "--player", type=click.Choice(Player, case_sensitive=False), metavar="A|B", required=True, help="Who is to move."
)
@click.option("--seconds", type=float, default=HINT_SECONDS, show_default=True, help="How long to search, at most.")
@options.house_rules
@options.as_json
def hint(position: str, player: Player, seconds: float, as_json: bool, **given: Any) -> None:
    """Find the best move in a position, such as .,AB,./.,.,B/A,.,."""
    choice = engine.hint(Position.parse(position), player, options.rules_from(given), is_late=deadline(seconds))
    if as_json:
        options.print_json(vars(choice) | {"move": str(choice.move), "position": str(choice.position)})
    else:
        click.echo(f"{choice.move}, giving {choice.position}\n{_prospect(choice, player)}")


def _prospect(choice: engine.Choice, player: Player) -> str:
    """A sentence on who wins, and when."""
    if choice.plies is None:
        return "No win or loss is proved."
    winner = player if choice.outcome == "win" else player.opponent
    when = "at once" if choice.plies == 1 else f"in {choice.plies} plies, counting this move, with best play"
    return f"{winner} wins {when}."
