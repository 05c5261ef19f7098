"""The `check-set` command."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path

import click

from referee.cli import options
from referee.cli.outputs import output_file
from referee.common.errors import NotSeenError
from referee.host.host import Host
from referee.host.options import Options
from referee.judge import commands
from referee.sources.cameras import Cameras
from referee.sources.factory import open_source
from referee.storage.checked_set import checked_set_file
from referee.views.event import Event
from referee.views.set_check import GOOD


@click.command("check-set")
@click.argument("source", type=options.SOURCE, required=False)
@click.option("-o", "--output", type=options.PATH, metavar="FILE", help="Also save a good set for --calibration.")
@options.force
@options.as_json
def check_set(source: str | None, output: Path | None, force: bool, as_json: bool) -> int:
    """Check in a minute whether your tiles, light and camera will do.

    SOURCE is as for watch. A good set that was checked live is remembered for later games.
    """

    def show(events: list[Event]) -> None:
        for event in events:
            options.print_json(event.to_json()) if as_json else click.echo(event.message)

    output = output and output_file(output, force=force, inputs=(source,))
    with (
        closing(open_source(source or next((camera.number for camera in Cameras().all()), 0))) as main,
        closing(Host(Options(checked_set=checked_set_file() if main.live else None))) as host,
    ):
        show(host.step(commands.CheckSet()))
        for frames in host.frames(main):
            show(events := host.step(frames))
            if verdict := next((event for event in events if event.event == "set-checked"), None):
                if verdict.reason == GOOD and output and (calibration := host.calibration()):
                    calibration.save(output)
                return 0 if verdict.reason == GOOD else 1
    raise NotSeenError(f"{main.name} ended before the check did.")
