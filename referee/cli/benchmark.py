"""The `benchmark` command."""

from __future__ import annotations

from pathlib import Path

import click

from referee.cli import options
from referee.common.errors import InputError
from referee.storage import traces


@click.command()
@click.argument("folder", type=options.PATH)
@click.option("--only", default="*", metavar="GLOB", help="Which of the folders inside FOLDER to score.")
@click.option("--untold", is_flag=True, help="Don't tell the referee where A sits, or calibrate it for photos.")
@click.option(
    "--real-time", is_flag=True, help="Play at real speed through the page's server, and time calls on the clock."
)
@click.option(
    "--evening",
    type=click.FloatRange(0, min_open=True),
    metavar="MINUTES",
    help="Repeat each game for this long, watching memory.",
)
@click.option(
    "--fault",
    type=click.Choice(["miscounted", "unseen", "overlooked"]),
    help="Spoil a random move of each trace in this way, and see whether the judge recovers.",
)
@click.option("--trials", type=click.IntRange(1), default=5, help="How many times to spoil each trace.")
@click.option("--app", is_flag=True, help="Play at real speed through the web app, in Chromium.")
@click.option(
    "--slowed", type=click.FloatRange(1, 20), metavar="TIMES", help="With --app, slow the processor this many times."
)
@options.as_json
def benchmark(
    folder: Path,
    only: str,
    untold: bool,
    real_time: bool,
    evening: float | None,
    fault: str | None,
    trials: int,
    app: bool,
    slowed: float | None,
    as_json: bool,
) -> None:
    """Measure accuracy, delay and cost on labelled recordings, traces or photos."""
    # The server's libraries take a while to load, and the other commands don't need them.
    from referee.benchmark import app as web_app  # noqa: PLC0415
    from referee.benchmark import live, marking, offline, replay  # noqa: PLC0415

    if slowed and not app:
        raise InputError("--slowed is only for --app.")
    if fault and (app or real_time or evening):
        raise InputError("--fault spoils a trace, and --app, --real-time and --evening play a video; give one of them.")
    labelled = [path.parent for path in sorted(folder.glob("*/truth.json")) if path.parent.match(only or "*")]
    labelled += [folder] if (folder / "truth.json").exists() else []
    if not labelled:
        raise InputError(f"There is no truth.json in {folder} or its folders; see docs/contributors/benchmark.md.")
    truths = {each: marking.truth_of(each) for each in labelled}  # all first, as scoring is slow
    total = marking.Marks()
    browser = click.get_current_context().with_resource(web_app.running(slowed or 1)) if app else None
    for each, truth in truths.items():
        try:
            if browser and "positions" in truth:
                raise InputError("It holds photos, and --app plays a video.")
            if browser:
                marks = browser.game(each, truth, untold=untold, minutes=evening)
            elif "positions" in truth:
                marks = offline.photos(each, truth, untold=untold)
            elif fault:
                marks = replay.with_fault(each, truth, fault, range(trials), untold=untold)
            elif evening:
                marks = live.evening(each, truth, evening)
            elif real_time:
                marks = live.real_time(each, truth, untold=untold)
            elif (each / traces.FILE).exists():
                marks = replay.game(each, truth, untold=untold)
            else:
                marks = offline.game(each, truth, untold=untold)
        except InputError as error:
            raise InputError(f"I can't score {each}. {error}") from None
        total.add(marks)
        if as_json:
            options.print_json({"set": each.name, **marks.figures(), "mistakes": marks.mistakes})
        else:
            click.echo("\n    ".join([f"{each.name}: {len(marks.mistakes) or 'no'} mistakes", *marks.mistakes]))
    if as_json:
        options.print_json(total.figures())
    else:
        click.echo(
            "\n".join(["", *(f"{name.replace('_', ' '):30}{value:g}" for name, value in total.figures().items())])
        )
