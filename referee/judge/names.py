"""Which colour each player has, and which name goes with it."""

from __future__ import annotations

import math
from dataclasses import replace

from referee.game import calls
from referee.game.phases import Looking
from referee.game.setup import Colour, Colours, Name
from referee.game.state import GameState
from referee.judge.config import JudgeConfig
from referee.judge.draft import Draft
from referee.rules.position import Player, Position

_BLACK_LEVEL = 20  # of 255; below it, ratios are noise


def learned_colours(before: GameState, position: Position, seen: Colours, config: JudgeConfig) -> Colours:
    """The players' colours. Each keeps the shade and name that it first had, until other tiles start a game."""
    pairs = list(zip(Player, before.setup.colours, seen, strict=True))
    fresh = [player for player in Player if not before.position.on_mat(player)]
    other_tiles = any(
        old and new and player in fresh and position.on_mat(player) and _distance(old, new) > config.other_colour
        for player, old, new in pairs
    )
    looking = isinstance(before.phase, Looking)  # a calibration gives both before either is played

    def colour(player: Player, old: Colour | None, new: Colour | None) -> Colour | None:
        if old and not (other_tiles and player in fresh):
            return old
        return new if position.on_mat(player) or looking else None

    return colour(*pairs[0]), colour(*pairs[1])


def name_players(draft: Draft, colours: Colours) -> None:
    """Gives each of these colours the name that is tied to it."""
    names = _matched(draft.state.names, colours)
    if names != draft.state.names:
        draft.state = replace(draft.state, names=names)
    texts = names[0].text, names[1].text
    if texts != draft.state.setup.names or colours != draft.state.setup.colours:
        draft.call(calls.PlayersChanged(texts, colours))


def are_swapped(then: Colours, now: Colours) -> bool:
    """Whether A now has the colour that was B's."""

    def misfit(order: tuple[Colour | None, ...]) -> float:
        return sum(_distance(old, new) for old, new in zip(order, now, strict=True) if old and new)

    return misfit(then[::-1]) < misfit(then)


def _matched(names: tuple[Name, Name], colours: Colours) -> tuple[Name, Name]:
    """The names in the order of A and B. Which colour is A depends on who starts, so they follow their colours."""
    tied = all(name.colour for name in names) or all(colours)
    one, other = names[::-1] if tied and are_swapped((names[0].colour, names[1].colour), colours) else names
    return Name(one.text, one.colour or colours[0]), Name(other.text, other.colour or colours[1])


def _distance(one: Colour, other: Colour) -> float:
    """How far apart two colours are, by ratios, so that dim light makes no difference."""
    return math.dist(*([math.log(part + _BLACK_LEVEL) for part in colour] for colour in (one, other)))
