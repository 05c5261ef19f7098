"""What a screen shows of a table. The page's types are made from these declarations."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from msgspec import Struct, structs

from referee.engine.levels import Level
from referee.game.phases import FoulStanding, InPlay, Prompting
from referee.game.rotation import rotated
from referee.game.setup import Colour
from referee.game.state import GameState
from referee.rules.position import NO_SQUARES, SQUARES, Player, Position, Squares
from referee.rules.rules import Rules
from referee.views import speech
from referee.views.advice import Score
from referee.views.colour_names import colour_names
from referee.views.lessons import Lesson
from referee.views.obstacles import ADVICE
from referee.views.replay import Identity, Row, rows
from referee.views.review import ShortReview, reworded
from referee.views.seating import SeatedState, seated_game
from referee.views.status import Status
from referee.views.words import Words
from referee.vision.observation import Overlay, Point

_BETWEEN_GAMES = ("looking", "playing", "unclear", "clearing", "won", "drawn")


class Sitter(Identity, frozen=True, rename="camel"):
    in_hand: int
    edge: int  # counted anticlockwise from rank 1


class Board(Struct, frozen=True, rename="camel"):
    """All that a diagram needs."""

    stacks: Position  # as on the mat
    legal: Position
    marked: Squares
    line: Squares  # that won
    path: Squares  # of the last move
    to_move: Player | None
    turns: int  # from the players' notation to the picture
    places: list[str]
    players: dict[Player, Sitter]
    seated: bool  # the seats are known
    round: bool  # the tiles are


class Banner(Status, frozen=True, kw_only=True, rename="camel"):
    player: Player | None = None  # whom it is about
    rebuild: bool = False  # the mat is to be put back
    fouled: Position | None = None
    if_seated: bool = False  # the game is over if the players sit one way
    ask_seats: bool = False
    person: Player | None = None  # who is playing against the referee
    can_allow: bool = False
    can_undo: bool = False
    can_stop_coaching: bool = False
    can_check_set: bool = False
    can_stop_checking: bool = False
    has_moves: bool
    hand: bool = False  # is over the mat


class Geometry(Struct, frozen=True):
    """Where things are in the picture, as shares of its width and height. There are no marks until the mat is found."""

    size: tuple[int, int]
    glimpsed: list[Point]
    marks: list[Point] | None
    tops: list[Point]
    edges: list[Point]
    spacing: float
    squash: float
    advice: list[str]


class NameField(Struct, frozen=True):
    text: str
    colour: Colour | None
    called: str  # the colour's name


class Preferences(Struct, frozen=True, rename="camel"):
    names: list[NameField]
    rules: Rules
    hints: bool
    opponent: Level | None
    referee_starts: bool


class Display(Struct, frozen=True, rename="camel"):
    moment: int
    games_played: int
    status: Banner
    board: Board
    history: list[Row]
    picture: Geometry | None
    can_hint: bool
    rulebook: tuple[Lesson, ...]
    score: Score | None
    review: ShortReview | None
    preferences: Preferences


def board(state: SeatedState, *, round_tiles: bool = True) -> Board:
    game = state.game
    setup = state.setup
    words = Words.under(setup)

    def sitter(player: Player) -> Sitter:
        edge = 0 if player is (setup.first_rank or Player.A) else 2
        rgb = setup.colour_of(player)
        return Sitter(words.name(player), words.colour(player), rgb, state.position.in_hand(player), edge)

    return Board(
        stacks=state.on_mat,
        legal=state.position,
        marked=_marked(state),
        line=Squares(game.outcome.squares if game.outcome else ()),
        path=Squares(game.now.move.path if game.now.move and state.on_mat == state.position else ()),
        to_move=None if game.outcome else game.now.to_move,
        turns=(state.sight.camera_turns - setup.quarters) % 4,
        places=[words.place(square) for square in SQUARES],
        players={player: sitter(player) for player in Player},
        seated=setup.seats_sure,
        round=round_tiles,
    )


def banner(state: SeatedState, now: Status) -> Banner:
    phase = state.phase
    words = Words.under(state.setup)
    rebuild = now.kind in ("foul", "rebuilding", "pending") and state.on_mat != state.position
    may_ask_seats = state.is_under_way and not rebuild and not state.setup.seats_sure
    is_walking = any(each.step.number for each in now.steps)
    if_seated = isinstance(phase, InPlay) and phase.if_seated is not None
    return Banner(
        **structs.asdict(now),
        player=_subject(state, now),
        rebuild=rebuild,
        fouled=phase.foul.position if isinstance(phase, FoulStanding) else None,
        if_seated=if_seated,
        ask_seats=may_ask_seats or speech.needs_seats(now.spoken or now.headline, words),
        person=state.setup.person,
        can_allow=state.can_allow and not is_walking,
        can_undo=state.can_undo,
        can_stop_coaching=now.kind == "coach",
        can_check_set=now.kind in _BETWEEN_GAMES and (not state.game.has_moves or state.game.result is not None),
        can_stop_checking=now.kind == "set-check",
        has_moves=state.game.has_moves,
        hand=state.sight.hand,
    )


def plain_banner(now: Status, replaced: Banner) -> Banner:
    """One that asks nothing of the players, and offers them nothing."""
    return Banner(**structs.asdict(now), has_moves=replaced.has_moves)


def history(state: GameState) -> list[Row]:
    return rows(seated_game(state.game))


def geometry(overlay: Overlay, quarters: int) -> Geometry:
    """The overlay is in the mat's frame, which is so many quarters from the players'."""
    width, height = overlay.size_wh

    def shares(points: Iterable[Point]) -> list[Point]:
        return [(round(x / width, 3), round(y / height, 3)) for x, y in points]

    def by_square(points: Sequence[Point]) -> list[Point]:
        return shares(points[square.turned(-quarters)] for square in SQUARES) if points else []

    return Geometry(
        size=overlay.size_wh,
        glimpsed=shares(overlay.glimpsed),
        marks=by_square(overlay.marks) or None,
        tops=by_square(overlay.tops),
        edges=shares((*overlay.edges[quarters:], *overlay.edges[:quarters])),
        spacing=round(overlay.spacing_px / width, 3),
        squash=round(overlay.squash, 2),
        advice=[ADVICE[each] for each in overlay.advice],
    )


def review_beside(review: ShortReview, state: GameState) -> ShortReview:
    """The last game's review, with any names given since, lying as the board does even if the seats have changed."""
    game = state.latest_game
    return rotated(reworded(review, seated_game(game)), state.setup.quarters - game.setup.quarters)


def preferences(state: GameState, *, hints: bool) -> Preferences:
    called = colour_names(*(name.colour for name in state.names))
    names = [NameField(name.text, name.colour, word) for name, word in zip(state.names, called, strict=True)]
    return Preferences(names, state.setup.rules, hints, state.setup.opponent, state.setup.referee_starts)


def _marked(state: SeatedState) -> Squares:
    phase = state.phase
    if isinstance(phase, FoulStanding):
        return phase.foul.squares
    if isinstance(phase, Prompting):
        return phase.prompt.squares
    return state.sight.unclear.squares if state.sight.unclear else NO_SQUARES


def _subject(state: SeatedState, now: Status) -> Player | None:
    if now.kind == "opponent":
        return state.setup.referee_plays
    if now.kind in ("hint", "coach") and now.steps:
        return state.hinted_player
    return state.game.outcome.winner if state.game.outcome and not now.steps else state.viewer
