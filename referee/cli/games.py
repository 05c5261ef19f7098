"""The commands that referee a game: `serve`, `watch` and `demo`."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import click

from referee.cli import options
from referee.cli.keys import keys
from referee.cli.outputs import output_file
from referee.cli.printer import Printer
from referee.common.errors import InputError
from referee.demo import RECORDING
from referee.engine.levels import LEVELS
from referee.game.state import GameState
from referee.host.host import Host
from referee.host.options import Options
from referee.judge import commands
from referee.judge.obedience import Refusal
from referee.sources.cameras import Cameras
from referee.sources.factory import open_source
from referee.sources.source import Source
from referee.storage import traces
from referee.storage.calibration import Calibration
from referee.storage.checked_set import checked_set_file
from referee.storage.library import find_game
from referee.storage.settings import Settings
from referee.storage.store import games_folder
from referee.storage.video import VideoFile
from referee.views.event import Event
from referee.views.seating import seated
from referee.views.sentences import REFUSALS
from referee.vision.observation import Observation

_KEYS = {"a": commands.Allow(), "u": commands.Undo(), "n": commands.StartAgain(), "h": commands.AskHint()}
_ANSWER_KEYS = ("1", "2", "3")
_SLOW_OPENING_S = 2.0
_WATCHING = (
    click.argument("source", type=options.SOURCE, required=False),
    options.seat,
    click.option("--side-view", type=options.SOURCE, metavar="SOURCE", help="A second, lower camera, for heights."),
    click.option("--side-seat", type=options.SEAT, help="As --seat, for the side view. [default: --seat]"),
    click.option(
        "--calibration", type=options.PATH, metavar="FILE", help="Start from a known set, even in the middle of a game."
    ),
    click.option(
        "--resume", type=options.PATH, metavar="GAME", help="Take up a saved game: its id, folder or game.json."
    ),
    click.option("--games", type=options.PATH, metavar="DIR", help="Save games here instead of the usual folder."),
    click.option("--record", type=options.PATH, metavar="FILE", help="Keep the video, as .mp4, .mkv or .avi."),
    options.force,
    click.option(
        "--opponent",
        type=click.Choice(LEVELS, case_sensitive=False),
        help="Play against the referee, and move its tiles for it.",
    ),
    click.option("--referee-starts", is_flag=True, help="With --opponent: it makes the first move of each game."),
    click.option("--no-hints", is_flag=True, help="Give no hints in this match."),
    options.house_rules,
    options.debug,
    options.as_json,
)


def _watching(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_WATCHING):
        command = option(command)
    return command


def _options_from(given: dict[str, Any], settings: Settings, *, live: bool) -> Options:
    """The options that the flags and settings give. A recording is saved only where it is asked to be."""
    if given["referee_starts"] and not given["opponent"]:
        raise InputError("--referee-starts needs --opponent easy, medium or hard.")
    return Options(
        rules=options.rules_from(given, settings.rules),
        names=settings.tied_names,
        seat=given["seat"] or (None if given["calibration"] or given["resume"] else settings.recent_seat),
        side_seat=given["side_seat"],
        calibration=Calibration.load(given["calibration"]) if given["calibration"] else None,
        checked_set=checked_set_file() if live else None,
        resume=given["resume"] and find_game(given["resume"], given["games"] or games_folder()),
        games=given["games"] or (games_folder() if live else None),
        debug=given["debug"],
        opponent=given["opponent"],
        referee_starts=bool(given["referee_starts"]),
        hints=not given["no_hints"],
        reviews=True,
        live=live,
    )


def _video(source: str | None, given: dict[str, Any]) -> VideoFile:
    """The file for --record. An earlier recording can't be made again, so only --force replaces one."""
    return VideoFile(output_file(given["record"], force=given["force"], inputs=(source, given["side_view"])))


def _terminal() -> ModuleType:
    return import_module("referee.cli.terminal")  # its library is slow to load, and JSON doesn't need it


def _announcer(as_json: bool, printer: Printer) -> Callable[[Iterable[Event], GameState], None]:
    def show(event: Event, state: GameState) -> None:
        if as_json:
            options.print_json(event.to_json())
        else:
            _terminal().show_event(event, seated(state))

    def announce(events: Iterable[Event], state: GameState) -> None:
        printer.check()
        for event in events:
            printer.add(partial(show, event, state))

    return announce


def _opened(name: str | int, *, paced: bool = False) -> Source:
    """The source of that name. A person at a terminal is told why it is slow to open."""
    word = "Still opening it. An HDR film takes several seconds to prepare, and a stream may take fifteen."
    timer = threading.Timer(_SLOW_OPENING_S, partial(click.echo, word, err=True))
    if sys.stderr.isatty():
        timer.start()
    try:
        return open_source(name, paced=paced)
    finally:
        timer.cancel()


def command_for(key: str, state: GameState) -> commands.Command | None:
    """The command that a key gives, if any."""
    setup = state.setup
    if key in _ANSWER_KEYS:
        offered = dict(zip(_ANSWER_KEYS, seated(state).choices, strict=False))
        if key not in offered:
            raise InputError(REFUSALS[Refusal.NOT_A_CHOICE])
        return commands.Answer(offered[key])
    if key == "s" and setup.opponent:
        return commands.ChooseOpponent(setup.opponent, not setup.referee_starts)
    return _KEYS.get(key)


@click.command()
@_watching
@click.option("--trace", type=options.PATH, metavar="FILE", help="Keep what vision saw, for `referee benchmark`.")
def watch(source: str | None, as_json: bool, trace: Path | None, **given: Any) -> None:
    """Referee in the terminal.

    SOURCE is a camera's number or name, a stream's URL or a video file. Keys: a allows a foul, u undoes a move,
    n starts a new game, h gives a hint, s lets the opponent start (or stops it starting) and q quits.
    1, 2 and 3 answer a question.
    """
    if trace:
        trace = output_file(trace, force=given["force"], is_own=traces.is_trace, inputs=(source, given["side_view"]))
    with closing(Printer()) as printer, ExitStack() as opened, suppress(KeyboardInterrupt):
        announce = _announcer(as_json, printer)
        video = opened.enter_context(closing(_video(source, given))) if given["record"] else None
        main = opened.enter_context(_opened(source or next((camera.number for camera in Cameras().all()), 0)))
        side = opened.enter_context(_opened(given["side_view"])) if given["side_view"] else None
        chosen = _options_from(given, Settings(), live=main.live)
        host = opened.enter_context(closing(Host(chosen, two_cameras=side is not None, video=video)))
        observations: list[Observation] = []
        if trace:
            opened.callback(traces.write, trace, observations)
        has_bar = main.seconds and not as_json
        reached = opened.enter_context(_terminal().progress(main.seconds)) if has_bar else lambda _: None
        pressed = opened.enter_context(keys())
        if main.live and not as_json:
            printer.echo(f"Watching {main.name}. Keys: a allow, u undo, n new game, h hint, q quit.")
        for frames in host.frames(main, side):
            announce(host.step(frames), host.state)
            reached(host.table.t)
            if trace:
                observations.append(host.table.observation)
            if (key := pressed()) == "q":
                return
            try:
                if command := command_for(key, host.state):
                    announce(host.step(command), host.state)
            except InputError as error:
                printer.echo(str(error), err=True)
        announce(host.ending(main), host.state)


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
    from referee.server.loop import FrameLoop  # noqa: PLC0415
    from referee.server.pairing import Pairing  # noqa: PLC0415
    from referee.server.phone import lan_address, qr_in_text  # noqa: PLC0415
    from referee.server.server import serving  # noqa: PLC0415

    settings, warning = Settings.load()
    with closing(Printer()) as printer, ExitStack() as opened, suppress(KeyboardInterrupt):
        video = opened.enter_context(closing(_video(source, given))) if given["record"] else None
        side = opened.enter_context(_opened(given["side_view"])) if given["side_view"] else None
        address = lan_address(phone_address) if phone or phone_address else None
        main = opened.enter_context(_opened(source, paced=True)) if source else None
        # With a recording, the flags are for that, and the saved settings for any game that is played after it.
        replay = _options_from(given, Settings(), live=False) if main and not main.live else None
        flags = (dict.fromkeys(given) | {"games": given["games"]}) if replay else given
        chosen = _options_from(flags, settings, live=True)
        pairing = Pairing() if address else None
        loop = FrameLoop(chosen, settings, _announcer(as_json, printer), side=side, video=video, pairing=pairing)
        opened.callback(loop.close)
        printer.when_unread = loop.stop
        if main and replay:
            loop.room.play(main, replay)
        elif main:
            loop.room.watch(main)
        loop.room.shown.warn(warning)
        if pairing:
            loop.room.shown.warn(pairing.warning)
        url = opened.enter_context(serving(loop, port, address))
        printer.echo(f"The referee's page is at {url} (Ctrl-C stops it).", err=as_json)
        if pairing:
            printer.echo(f"{qr_in_text(pairing.url)}Scan this with the phone, or open {pairing.url}", err=as_json)
        if not no_browser:
            click.launch(url)
        loop.run()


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
