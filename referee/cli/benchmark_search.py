"""The `benchmark-search` command."""

from __future__ import annotations

import click

from referee.api.hints import HINT_SECONDS
from referee.benchmark import search
from referee.cli import options

_COUNT = click.IntRange(1)


@click.command("benchmark-search")
@click.option("--only", type=click.Choice(["proofs", "matches", "reviews", "background"]), help="Run one part.")
@click.option("--seconds", type=float, default=HINT_SECONDS, show_default=True, help="The time for each proof.")
@click.option("--plies", type=_COUNT, default=11, show_default=True, help="The longest results to try to prove.")
@click.option("--games", type=_COUNT, default=100, show_default=True, help="The games in each match.")
@click.option("--reviews", type=_COUNT, default=20, show_default=True, help="The games to review.")
@options.as_json
def benchmark_search(only: str | None, seconds: float, plies: int, games: int, reviews: int, as_json: bool) -> None:
    """Measure the search behind hints, reviews and the opponent."""
    parts = {  # generators, so only those that are printed are run
        "proofs": search.proofs(seconds, plies),
        "matches": search.matches(games),
        "reviews": search.reviews(reviews),
        "background": search.background(seconds),
    }
    for part in [only] if only else parts:
        for row in parts[part]:
            options.print_figures(row, as_json)
