"""Options that several commands share."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import click

from referee.cli.arguments import file_path, source_name
from referee.rules.position import Player
from referee.rules.rules import CHOICES, Rules
from referee.rules.seats import SEATS

_Command = TypeVar("_Command", bound=Callable[..., Any])

PATH = file_path
SOURCE = source_name
SEAT = click.Choice(SEATS, case_sensitive=False)
PLAYER = click.Choice(Player, case_sensitive=False)
_QUESTIONS = {
    "backtrack": "May a walk step straight back, or return to a square?",
    "height": "Does the limit of five count the stack passing over?",
    "line": "Must a line be one file?",
    "both_lines": "Who wins when a move makes a line for each player?",
}

as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
seat = click.option("--seat", type=SEAT, help="The edge of the mat at which A sits, as the picture shows it.")
force = click.option("--force", is_flag=True, help="Write over whatever file has that name.")
debug = click.option("--debug", type=PATH, metavar="DIR", help="Write a picture of each stage here.")
corners = click.option(
    "--corners", metavar='"x,y x,y x,y x,y"', help="The pixels of a1, c1, c3 and a3, in place of finding the X's."
)
calibration = click.option(
    "--calibration", type=PATH, metavar="FILE", help="From `referee calibrate`; it makes readings surer."
)


def house_rules(command: _Command) -> _Command:
    for name, values in reversed(CHOICES.items()):
        choice = click.Choice(values, case_sensitive=False)
        command = click.option(
            f"--{name.replace('_', '-')}", type=choice, help=f"{_QUESTIONS[name]} [default: {values[0]}]"
        )(command)
    return command


def rules_from(given: dict[str, Any], otherwise: Rules | None = None) -> Rules:
    return replace(otherwise or Rules(), **{name: given[name] for name in CHOICES if given.get(name)})


def print_json(value: dict[str, Any]) -> None:
    click.echo(json.dumps(value))


def print_figures(row: dict[str, Any], as_json: bool) -> None:
    click.echo(
        json.dumps(row) if as_json else ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in row.items())
    )
