"""The command group, and how errors become exit statuses."""

from __future__ import annotations

import logging
import os
import signal
import sys
from importlib.metadata import version

import click
import cv2

from referee.cli import benchmark, benchmark_search, games, hint, library, photos, tools
from referee.errors import NotSeenError, RefereeError
from referee.storage.logs import log_file, start_logging

_OWN_FAULT = 70  # Python's own status would be 1, which a script reads as "no"


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(version("walkabout-referee"), message="%(version)s")
def referee() -> None:
    """A camera referee for Walkabout. With no command, it opens its page."""


for _command in (
    games.serve,
    games.demo,
    games.watch,
    photos.calibrate,
    photos.read,
    photos.check,
    library.games,
    library.replay,
    library.review,
    library.export,
    hint.hint,
    tools.cameras,
    tools.mat,
    benchmark.benchmark,
    benchmark_search.benchmark_search,
    library.benchmark_games,
):
    referee.add_command(_command)


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments.insert(0, "serve")
    start_logging()
    cv2.setNumThreads(1)  # the pictures are small, and a second thread costs more than it saves
    for stop in (signal.SIGINT, signal.SIGTERM):  # also when started in the background, so the camera is released
        signal.signal(stop, signal.default_int_handler)
    try:
        with referee.make_context("referee", arguments) as context:
            status = referee.invoke(context) or 0
    except click.exceptions.Exit as done:
        status = done.exit_code
    except click.ClickException as error:
        click.echo(error.format_message(), err=True)
        status = 2
    except RefereeError as error:
        click.echo(str(error), err=True)
        status = 1 if isinstance(error, NotSeenError) else 2
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        # Python flushes on the way out, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    except Exception as error:
        logging.getLogger("referee").exception("A fault that stopped the command")
        click.echo(f"I hit a fault of my own ({error!r}); {log_file()} has the details.", err=True)
        status = _OWN_FAULT
    sys.exit(status)
