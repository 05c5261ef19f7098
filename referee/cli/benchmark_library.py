"""The `benchmark-games` command."""

from __future__ import annotations

import click

from referee.benchmark.library import listing
from referee.cli import options
from referee.storage.record import VERSION


@click.command("benchmark-games")
@click.option("--count", type=click.IntRange(1), default=1000, show_default=True, help="The games in the folder.")
@options.as_json
def benchmark_games(count: int, as_json: bool) -> None:
    """Measure listing a folder of saved games, in the record's newest version and in its first."""
    for version in (VERSION, 1):
        options.print_figures(listing(count, version), as_json)
