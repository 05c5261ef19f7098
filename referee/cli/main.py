"""The command group, and how errors become exit statuses."""

from __future__ import annotations

import logging
import sys
from importlib import import_module

import click
import cv2

from referee.cli.arguments import Address, with_addresses_hidden
from referee.cli.process import arguments, discard, notice_closed_pipes, stop_on_signals
from referee.common.errors import NotSeenError, RefereeError
from referee.storage.logs import log_file, start_logging

_OWN_FAULT = 70  # Python's own status would be 1, which a script reads as "no"
_OWN_OPTIONS = ("-h", "--help", "--version")
_MODULES = {
    "games": ("serve", "demo", "watch"),
    "set_check": ("check-set",),
    "photos": ("calibrate", "read", "check"),
    "library": ("games", "replay", "review", "export"),
    "hint": ("hint",),
    "tools": ("cameras", "mat"),
    "app": ("app",),
    "benchmark": ("benchmark",),
    "benchmark_library": ("benchmark-games",),
    "benchmark_search": ("benchmark-search",),
}


class _Commands(click.Group):
    """Loads only the module of the command that is run."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """With no command, the arguments are those of `serve`."""
        args = list(with_addresses_hidden(args))
        if not args or isinstance(args[0], Address) or (args[0].startswith("-") and args[0] not in _OWN_OPTIONS):
            args.insert(0, "serve")
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _MODULES.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = next((module for module, names in _MODULES.items() if cmd_name in names), None)
        return getattr(import_module(f"referee.cli.{module}"), cmd_name.replace("-", "_")) if module else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Click would cut each one's sentence short to fit a line."""
        commands = ((name, self.get_command(ctx, name)) for name in self.list_commands(ctx))
        with formatter.section("Commands"):
            formatter.write_dl([(name, (each.help or "").partition("\n")[0]) for name, each in commands if each])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="walkabout-referee", message="%(version)s")
def referee() -> None:
    """A camera referee for Walkabout. With no command, it opens its page."""


def main() -> None:
    start_logging()
    cv2.setNumThreads(1)  # the pictures are small, and a second thread costs more than it saves
    stop_on_signals()
    notice_closed_pipes()
    try:
        with referee.make_context("referee", arguments()) as context:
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
        discard(sys.stdout)  # Python flushes on the way out, and would complain again
        status = 0
    except Exception as error:
        logging.getLogger("referee").exception("A fault that stopped the command")
        click.echo(f"I hit a fault of my own ({error!r}); {log_file()} has the details.", err=True)
        status = _OWN_FAULT
    sys.exit(status)
