"""The commands for setting up: `cameras` and `mat`."""

from __future__ import annotations

from pathlib import Path

import click

from referee.cli import options
from referee.cli.outputs import output_file
from referee.common.files import write_whole
from referee.sources.cameras import Cameras


@click.command()
@options.as_json
def cameras(as_json: bool) -> None:
    """List the cameras by number and name."""
    webcams = Cameras().all()
    for webcam in webcams:
        if as_json:
            options.print_json({"number": webcam.number, "name": webcam.name})
        else:
            click.echo(f"{webcam.number}  {webcam.name}")
    if not webcams:
        click.echo("No cameras found. Plug one in, or use a phone with `referee --phone`.", err=as_json)


@click.command()
@click.option("-o", "--output", type=options.PATH, required=True, metavar="FILE.pdf")
@options.force
@click.option("--tile-mm", type=float, default=25, show_default=True, help="How wide your tiles are.")
@options.as_json
def mat(output: Path, force: bool, tile_mm: float, as_json: bool) -> None:
    """Write a true-to-scale mat to print."""
    from referee.views.printed_mat import is_mat_pdf, mat_pdf  # noqa: PLC0415 - the PDF library is slow to load

    file = output_file(output, force=force, is_own=is_mat_pdf)
    pdf, paper = mat_pdf(tile_mm)
    write_whole(file, pdf)
    if as_json:
        options.print_json({"file": str(output), "paper": paper})
    else:
        click.echo(f"Wrote {click.format_filename(output)}. Print it on {paper} at 100%, and check the ruler.")
