"""The commands that referee a game: `serve`, `watch` and `demo`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from typing import Any

import click

from referee.calibration import Calibration
from referee.cli import options, terminal
from referee.demo import RECORDING
from referee.errors import InputError
from referee.events import Event
from referee.sitting import Options, Sitting
from referee.sources.cameras import cameras
from referee.sources.opening import open_source
from referee.storage.archive import games_folder
from referee.storage.settings import Settings
from referee.storage.video import VideoFile
from referee.watching import last_words

_WATCHING = (
    click.argument("source", required=False),
    options.seat,
    click.option("--side-view", metavar="SOURCE", help="A second, lower camera, for heights."),
    click.option("--side-seat", type=options.SEAT, help="As --seat, for the side view. [default: --seat]"),
    click.option(
        "--calibration", type=options.PATH, metavar="FILE", help="Start from a known set, even in the middle of a game."
    ),
    click.option(
        "--resume", type=options.PATH, metavar="GAME", help="Take up a saved game: its folder or its game.json."
    ),
    click.option("--games", type=options.PATH, metavar="DIR", help="Save games here instead of the usual folder."),
    click.option("--record", type=options.PATH, metavar="FILE", help="Keep the video, as .mp4, .mkv or .avi."),
    options.house_rules,
    options.debug,
    options.as_json,
)


def _watching(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_WATCHING):
        command = option(command)
    return command


def _options_from(given: dict[str, Any], settings: Settings) -> Options:
    calibration = Calibration.load(given["calibration"]) if given["calibration"] else None
    rules = options.rules_from(given, settings.rules)
    return Options(
        rules,
        settings.names,
        given["seat"],
        given["side_seat"],
        calibration,
        given["resume"],
        given["games"] or games_folder(),
        given["debug"],
    )


def _announcer(as_json: bool) -> Callable[[Iterable[Event], Sitting], None]:
    def announce(events: Iterable[Event], sitting: Sitting) -> None:
        for event in events:
            if as_json:
                options.print_json(event.to_json())
            else:
                terminal.show_event(event, sitting.table.judge.sheet.words)

    return announce


@click.command()
@_watching
def watch(source: str | None, as_json: bool, **given: Any) -> None:
    """Referee in the terminal.

    SOURCE is a camera's number or name, a stream's URL or a video file. Keys: a allows a foul, u undoes a move,
    n starts a new game and q quits.
    """
    chosen, announce = _options_from(given, Settings()), _announcer(as_json)
    with ExitStack() as opened, suppress(KeyboardInterrupt):
        video = opened.enter_context(closing(VideoFile(given["record"]))) if given["record"] else None
        main = opened.enter_context(open_source(source or next((camera.number for camera in cameras()), 0)))
        side = opened.enter_context(open_source(given["side_view"])) if given["side_view"] else None
        # A recording is its own record.
        sitting = Sitting(
            chosen if main.live else replace(chosen, games=given["games"]), two_cameras=side is not None, video=video
        )
        reached = (lambda _: None) if as_json else opened.enter_context(terminal.progress(main.seconds))
        pressed = opened.enter_context(terminal.keys())
        overrule = {"a": sitting.allow, "u": sitting.undo, "n": sitting.new_game}
        if main.live and not as_json:
            terminal.console.print(f"Watching {main.name}. Keys: a allow, u undo, n new game, q quit.")
        for frame, events in sitting.steps(main, side):
            announce(events, sitting)
            reached(frame.t)
            if (key := pressed()) == "q":
                return
            try:
                announce(overrule[key]() if key in overrule else [], sitting)
            except InputError as error:
                click.echo(str(error), err=True)
        announce(last_words(sitting.table, main), sitting)


@click.command()
@_watching
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8642, or any free one]")
@click.option("--no-browser", is_flag=True, help="Don't open the page.")
@click.option("--phone", is_flag=True, help="Use a phone's browser as the camera, through a QR code.")
@click.option("--phone-address", metavar="IP", help="This computer's address for the phone. [default: its Wi-Fi's]")
def serve(
    source: str | None,
    as_json: bool,
    port: int | None,
    no_browser: bool,
    phone: bool,
    phone_address: str | None,
    **given: Any,
) -> None:
    """Referee on a local web page."""
    # The server's libraries take a while to load, and the other commands don't need them.
    from referee.web.phone import lan_address, qr_in_text  # noqa: PLC0415
    from referee.web.room import Room  # noqa: PLC0415
    from referee.web.server import serving  # noqa: PLC0415

    settings = Settings.load()
    with ExitStack() as opened, suppress(KeyboardInterrupt):
        video = opened.enter_context(closing(VideoFile(given["record"]))) if given["record"] else None
        side = opened.enter_context(open_source(given["side_view"])) if given["side_view"] else None
        room = opened.enter_context(
            closing(Room(_options_from(given, settings), settings, side, video, _announcer(as_json)))
        )
        address = lan_address(phone_address) if phone or phone_address else None
        if source:
            room.use(open_source(source, paced=True))
        url = opened.enter_context(serving(room, port, address))
        click.echo(f"The referee's page is at {url} (Ctrl-C stops it).", err=as_json)
        if room.phone_url:
            click.echo(f"{qr_in_text(room.phone_url)}Scan this with the phone, or open {room.phone_url}", err=as_json)
        if not no_browser:
            click.launch(url)
        room.run()


@click.command()
@options.as_json
@click.option("--web", is_flag=True, help="Show it on the page, at its real speed.")
@click.option("--port", type=click.IntRange(0, 65535), help="With --web, as for serve.")
@click.option("--no-browser", is_flag=True, help="With --web, as for serve.")
@options.debug
@click.pass_context
def demo(context: click.Context, /, web: bool, port: int | None, no_browser: bool, **given: Any) -> None:
    """Referee a bundled, rendered recording from its pixels."""
    if web:
        context.invoke(serve, source=str(RECORDING), port=port, no_browser=no_browser, **given)
    else:
        context.invoke(watch, source=str(RECORDING), **given)
