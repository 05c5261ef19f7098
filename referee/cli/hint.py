"""The `hint` command."""

from __future__ import annotations

from typing import Any

import click

from referee import engine
from referee.cli import options
from referee.engine.search import HINT_SECONDS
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
    answer = engine.hint(Position.parse(position), player, options.rules_from(given), seconds=seconds)
    if as_json:
        options.print_json(vars(answer) | {"move": str(answer.move), "position": str(answer.position)})
    else:
        click.echo(f"{answer.move}, giving {answer.position}\n{_prospect(answer, player)}")


def _prospect(answer: engine.Answer, player: Player) -> str:
    if answer.plies is None:
        return "No win or loss is proved."
    winner = player if answer.outcome == "win" else player.opponent
    when = "at once" if answer.plies == 1 else f"in {answer.plies} plies, counting this move, with best play"
    return f"{winner} wins {when}."
