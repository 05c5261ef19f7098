"""A game's calls as rows: the list of what has happened, and the replay. Only `marked` gives a review away."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from datetime import datetime

from msgspec import Struct, structs

from referee.game import calls
from referee.game.setup import Colour
from referee.game.timeline import Entry, Timeline, timeline
from referee.rules.position import SQUARES, Move, Player, Position, Squares
from referee.rules.repair import Step
from referee.rules.rules import Rules
from referee.rules.seats import Seat, moved_round
from referee.rules.steps import steps_of
from referee.views import sentences
from referee.views.announcement import public_kind
from referee.views.review import GameReview
from referee.views.seating import SeatedCall, SeatedGame
from referee.views.words import Instruction, Words

_MARKS = {"missed-win": "Missed a win", "allowed-win": "Allowed a win", "hastened-loss": "Could have held out longer"}


class Row(Struct, frozen=True):
    """One line of the list."""

    index: int  # in the game's log
    part: int  # which of an amendment's turns it is, from 1; otherwise 0
    event: str
    player: Player | None  # who moved, fouled or won
    message: str
    ply: int | None  # the number of a move that stands, as its review has it


class ReplayRow(Row, frozen=True):
    t: float
    move: Move | None
    position: Position  # as on the mat
    squares: Squares
    steps: tuple[Instruction, ...]
    picture: str | None  # of that position
    picture_before: str | None  # of the position that a move was made in
    place: str  # where it comes among the moves: "Move 5 of 11", or "After move 5"
    listed: bool  # it is in the list too, and so is no prompt or step of a repair
    mistake: str | None = None
    mark: str = ""  # the mistake, in a few words


class Identity(Struct, frozen=True):
    """What a player is known by."""

    name: str
    colour: str
    rgb: Colour | None


class Replay(Struct, frozen=True):
    started: str
    players: dict[Player, Identity]
    rules: Rules
    finished: bool
    result: str | None
    squares: Squares  # in the camera's order
    seats: dict[Player, Seat]  # each player's edge, with the squares laid out in that order
    seated: bool  # those are known, and not just assumed
    calls: tuple[ReplayRow, ...]


def rows(game: SeatedGame) -> list[Row]:
    """Moves, fouls, repairs, take-backs, corrections and the result, as amended."""
    words = Words.under(game.setup)
    entries = timeline(game)
    plies = _plies(entries)
    return [_row(entry, words, plies.get(entry)) for entry in entries.standing if entry.listed]


def replay(game: SeatedGame, started: datetime, pictures: Mapping[int, str]) -> Replay:
    """`pictures` has their file names, by place in the log."""
    setup = game.setup
    words = Words.under(setup)
    near = setup.first_rank or Player.A
    return Replay(
        started.isoformat(),
        {player: Identity(words.name(player), words.colour(player), setup.colour_of(player)) for player in Player},
        setup.rules,
        game.closed or game.result is not None,
        words.outcome(game.result) if game.result else None,
        Squares(square.turned(setup.quarters) for square in SQUARES),
        {near: setup.seat, near.opponent: moved_round(setup.seat, 2)},
        setup.seats_sure and setup.first_rank is not None,
        tuple(_replay_rows(timeline(game), words, pictures)),
    )


def marked(shown: Replay, review: GameReview | None) -> Replay:
    """The replay with the review's mistakes, and its turning point, marked on their moves."""
    findings = (*review.moves, review.turning_point) if review else ()
    mistakes: dict[int | None, str] = {each.ply: each.mistake for each in findings if each and each.mistake}

    def with_mark(row: ReplayRow) -> ReplayRow:
        mistake = mistakes.get(row.ply)
        return structs.replace(row, mistake=mistake, mark=_MARKS[mistake]) if mistake else row

    return structs.replace(shown, calls=tuple(map(with_mark, shown.calls)))


def _plies(entries: Timeline) -> dict[Entry, int]:
    return {entry: ply for ply, entry in enumerate(entries.moves, 1)}


def _row(entry: Entry, words: Words, ply: int | None) -> Row:
    call = entry.call
    player = call.player if isinstance(call, calls.MovePlayed | calls.FoulCalled | calls.Won) else None
    if isinstance(call, calls.Restored) and entry.listed:
        message = "The foul was put right."
    elif isinstance(call, calls.RepairChanged) and call.cause == "done":
        message = "A step was done."
    else:
        message = sentences.summary(
            SeatedCall(call), words, None if entry.listed else entry.state.viewer, entry.replaced
        )
    return Row(entry.index, entry.part, public_kind(call), player, message, ply)


def _replay_rows(entries: Timeline, words: Words, pictures: Mapping[int, str]) -> Iterator[ReplayRow]:
    plies = _plies(entries)
    own_pictures = _own_pictures(entries, pictures)
    latest_pictures: dict[Position, str] = {}
    moves_made = 0
    for entry in entries.standing:
        call = entry.call
        ply = plies.get(entry)
        moves_made = ply or moves_made
        is_move = isinstance(call, calls.MovePlayed)
        picture_before = latest_pictures.get(entry.state.game.turns[-2].position) if is_move else None
        if picture := own_pictures.get(entry):
            latest_pictures[entry.state.on_mat] = picture
        if isinstance(call, calls.RepairChanged) and not call.repair:
            continue
        yield ReplayRow(
            **structs.asdict(_row(entry, words, ply)),
            t=round(call.t, 3),
            move=call.move if isinstance(call, calls.MovePlayed) else None,
            position=entry.state.on_mat,
            squares=Squares(call.line if isinstance(call, calls.Drawn) else getattr(call, "squares", ())),
            steps=words.instructions(_steps(entry), getattr(call, "player", None) or entry.state.viewer),
            picture=picture,
            picture_before=picture_before,
            place=f"Move {ply} of {len(plies)}" if ply else _between_moves(moves_made),
            listed=entry.listed,
        )


def _own_pictures(entries: Timeline, pictures: Mapping[int, str]) -> dict[Entry, str]:
    """The picture that shows each entry's position. Calls made at once share one, which shows only the last."""
    places = {entry: entry.pictured for entry in entries.standing if entry.pictured is not None}
    names = {entry: pictures[place] for entry, place in places.items() if place in pictures}
    positions = {name: entry.state.on_mat for entry, name in names.items()}
    return {entry: name for entry, name in names.items() if positions[name] == entry.state.on_mat}


def _between_moves(moves_made: int) -> str:
    return f"After move {moves_made}" if moves_made else "Before move 1"


def _steps(entry: Entry) -> tuple[Step, ...]:
    call = entry.call
    if not isinstance(call, calls.MovePlayed):
        return getattr(call, "repair", ())
    before = entry.state.game.turns[-2].position
    origin, *path = call.move.path
    fits = not path or len(before[origin]) == len(path)  # a record may have been edited
    return steps_of(before, call.player, call.move) if fits else ()
