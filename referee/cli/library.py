"""The commands for saved games: `games`, `replay`, `review` and `export`."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Any

import click

from referee.api.reviews import public_review
from referee.cli import options
from referee.cli.outputs import output_file
from referee.cli.reviews import any_game, given_game, show_review
from referee.common.errors import InputError
from referee.common.files import write_whole
from referee.engine import Budget
from referee.rules.position import Player
from referee.storage.export import check_page_name, export_html, is_export
from referee.storage.library import Library, SavedItem, find_game, pictures_folder
from referee.storage.pictures import shows_only_mat
from referee.storage.record import Record
from referee.storage.store import games_folder
from referee.views.encoding import for_programs
from referee.views.replay import marked
from referee.views.review import GameReview, game_review
from referee.views.seating import seated_game

_folder = click.option("--games", "folder", type=options.PATH, metavar="DIR", help="Instead of the usual folder.")
_REPLAY_FIELDS = (
    "index",
    "part",
    "event",
    "player",
    "message",
    "t",
    "move",
    "ply",
    "position",
    "squares",
    "steps",
    "mistake",
)


@click.command()
@_folder
@click.option("--delete", metavar="ID", help="Delete this game, with its pictures.")
@click.option("--yes", is_flag=True, help="With --delete: don't ask first.")
@options.as_json
def games(folder: Path | None, delete: str | None, yes: bool, as_json: bool) -> int:
    """List the saved games, newest first."""
    if folder and not os.path.lexists(folder):
        raise InputError(f"There is no folder {folder}.")
    library = Library(folder or games_folder())
    if delete is not None:
        return _delete(library, delete, yes, as_json)
    found = library.games()
    if as_json:
        for game in found:
            options.print_json(for_programs(game.row))
    else:
        click.echo(_table(found) if found else f"There are no saved games in {click.format_filename(library.folder)}.")
    return 0


@click.command()
@click.argument("game", type=options.PATH)
@_folder
@options.as_json
def replay(game: Path, folder: Path | None, as_json: bool) -> None:
    """Show each call of a saved game, with its position and its picture's file.

    GAME is a game's folder, its record, or its id in `referee games`.
    """
    path = find_game(game, folder or games_folder())
    record = Record.load(path)
    is_over = record.summary.finished  # or the marks would give the game away
    for row in marked(record.replay, _review_of(record) if is_over else None).calls:
        file = pictures_folder(path) / row.picture if row.picture else None
        picture = str(file) if file and file.is_file() else None
        if as_json:
            fields = for_programs(row)
            options.print_json({name: fields[name] for name in _REPLAY_FIELDS} | {"picture": picture})
            continue
        mark = click.style(f" ({row.mark})", fg="red") if row.mark else ""
        click.echo(f"{row.ply or '':>3}  {'FOUL! ' if row.event == 'illegal' else ''}{row.message}{mark}")
        for step in () if row.move else row.steps:
            click.echo(f"     {step.message}")
        click.echo(f"     {row.position}  {click.format_filename(picture or '')}".rstrip())


@click.command()
@any_game
@options.as_json
def review(as_json: bool, **given: Any) -> None:
    """Find the mistakes in a game, and its turning point.

    GAME is a saved game's id, folder or record; a video; or moves such as "b2 a1 b2-b1", with A moving first.
    Moves may be typed, in a text file, or piped in for `-`.
    """
    game = given_game(given)
    found = _review_of(game.record)
    if as_json:
        for move in public_review(game, found).moves:
            options.print_json(move.to_json())
    else:
        show_review(game.record, found)


@click.command()
@any_game
@click.option("-o", "--output", type=options.PATH, required=True, metavar="FILE.html")
@options.force
@options.as_json
def export(output: Path, force: bool, as_json: bool, **given: Any) -> None:
    """Write a game, its pictures and its review as one page that needs no server.

    GAME is as for `review`: a saved game, a video or a list of moves.
    """
    check_page_name(output)
    file = output_file(output, force=force, is_own=is_export, inputs=given["game"])
    game = given_game(given)
    write_whole(file, export_html(game.record, game.picture, _review_of(game.record)))
    if any(data and not shows_only_mat(data) for data in map(game.picture, game.record.pictures.values())):
        click.echo("I left out the pictures that an earlier release saved, as they show the room.", err=True)
    if as_json:
        options.print_json({"file": str(output)})
    else:
        click.echo(f"Wrote {click.format_filename(output)}. Open it in any browser, or send it to a friend.")


def _review_of(record: Record) -> GameReview:
    """The review, within the budget that the command was given as its context's object, or the usual one."""
    return game_review(seated_game(record.game), click.get_current_context().ensure_object(Budget))


def _delete(library: Library, given: str, yes: bool, as_json: bool) -> int:
    """Deletes a game, and returns the exit status. A path from the list will do for an id."""
    listed = Path(given).absolute().parent == library.folder.absolute()
    id = Path(given).name if listed else given
    path = library.path(id)
    if not yes and not (sys.stdin and sys.stdin.isatty()):
        raise InputError(f"Add --yes to delete {path} for good.")
    try:
        if not (yes or click.confirm(f"Delete {click.format_filename(path)} for good?", err=True)):
            return 1
    except click.Abort:
        return 1
    library.delete(id)
    if as_json:
        options.print_json({"deleted": str(path)})
    else:
        click.echo(f"Deleted {click.format_filename(path)}.")
    return 0


def _table(found: list[SavedItem]) -> str:
    rows = [("Id", "Started", "Players", "Result", "Moves", "Fouls")] + [
        (
            game.id,
            f"{head.started:%Y-%m-%d %H:%M}",
            " v ".join(head.players[player] for player in Player),
            game.result,
            str(head.moves),
            str(head.fouls),
        )
        for game in found
        if (head := game.summary)
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    lines += [f"{game.id:{widths[0]}}  Unreadable: {game.unreadable}" for game in found if not game.summary]
    return "\n".join("".join(each if each.isprintable() else "?" for each in line) for line in lines)
