"""How well each stack fits a scene, given what a history says stood there when the square was last pictured."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache
from itertools import product

from referee.judge.config import JudgeConfig
from referee.judge.history import History
from referee.rules.position import SQUARES, UNKNOWN, UNSEEN, Player, Position, Square, same_stack
from referee.vision.observation import MOST_RISE, Evidence

_COUNTING = ("height", "height_alone", "height_again", "buried")


def features(seen: Evidence, was: str, stack: str, config: JudgeConfig) -> dict[str, float]:
    """What speaks against a square going from one stack to another, by the names of the weights."""
    any_stack = min(seen.heights[1:])
    height = seen.height_cost(stack) - any_stack if stack else 0.0
    looks = {"presence": any_stack if stack else seen.heights[0]}
    looks |= {"top": seen.top_cost(stack), "buried": sum(seen.buried_costs(stack))}
    if not (since := seen.comparison) or was == UNSEEN:
        return looks | {"height_alone": height}
    rise = max(-MOST_RISE, min(len(stack) - len(was), MOST_RISE)) + MOST_RISE
    looks["rise"] = since.rises[rise]
    if not same_stack(was, stack):
        return looks | {"height": height, "untouched": _softplus(since.untouched)}
    # A camera's errors repeat, so a stack's looks count again only so far as it has been touched.
    touched = 1 / (1 + math.exp(since.untouched))
    again = {name: touched * amount for name, amount in (looks | {"height_again": height}).items()}
    again["presence"] = max(again["presence"], looks["presence"] - config.plain_presence)
    return again | {"touched": _softplus(-since.untouched)}


def _cost(seen: Evidence, was: str, stack: str, config: JudgeConfig, *, reached: bool) -> float:
    """The features, weighed. However plain it looks, a stack may be a tile out or its side misread."""
    costs = {name: config.weights[name] * amount for name, amount in features(seen, was, stack, config).items()}
    counting = costs.pop("rise", 0.0)
    if len(stack) < len(was):  # a stack that was miscounted seems to fall by the wrong amount too
        counting = min(counting, config.wrong_fall)
    counting += sum(costs.pop(name, 0.0) for name in _COUNTING)
    if _could_be_counted(seen, len(stack)):
        # A tile on one of its own colour may not even show as a touch.
        if reached and stack == was + was[-1:]:
            counting += costs.pop("untouched", 0.0)
        counting = min(counting, config.recount if reached and seen.comparison and stack == was else config.miscount)
    return min(counting + sum(costs.values()), config.most_for_square)


def _could_be_counted(seen: Evidence, height: int) -> bool:
    """Whether a stack of this height is no more than a miscount away from what was read."""
    return height > 0 and seen.height > 0 and abs(height - seen.height) <= 1


class _Costs(dict[str, float]):
    """The cost of each stack on one square, after one earlier stack. Each is worked out when it is first asked for."""

    def __init__(self, seen: Evidence, was: str, config: JudgeConfig, *, reached: bool) -> None:
        self._seen = seen
        self._was = was
        self._config = config
        self._reached = reached

    def __missing__(self, stack: str) -> float:
        if not self._seen.hidden:
            self[stack] = _cost(self._seen, self._was, stack, self._config, reached=self._reached)
        elif stack == self._was:
            self[stack] = 0.0
        else:
            may_have_changed = self._reached and not self._seen.comparison
            self[stack] = self._config.hidden_change if may_have_changed else self._config.most_for_square
        return self[stack]

    @cached_property
    def options(self) -> dict[str, float]:
        """The stacks that are worth trying whatever the rules say, each with its surprise."""
        found: dict[str, float] = {}
        for surprise, stack in sorted(_stacks(self._seen, self._was.strip(UNSEEN), self._config)):
            found.setdefault(stack, surprise)
        worst = min(surprise + self[stack] for stack, surprise in found.items()) + self._config.most_for_square - 1
        return {stack: surprise for stack, surprise in found.items() if surprise + self[stack] < worst}

    def least_but(self, stack: str) -> float:
        return min((self[other] for other in self.options if other != stack), default=self._config.most_for_square)

    @cached_property
    def least(self) -> float:
        return min(map(self.__getitem__, self.options))


_shared_costs = lru_cache(512)(_Costs)  # most squares look the same from one sighting to the next


class Fit:
    """How well any mat fits one scene."""

    def __init__(self, squares: tuple[Evidence, ...], reached: frozenset[Square], config: JudgeConfig) -> None:
        self._squares = squares
        self._config = config
        self._costs = cache(lambda square, was: _shared_costs(squares[square], was, config, reached=square in reached))

    def misfit(self, history: History) -> Callable[[Position], float]:
        """How badly each mat fits, as this history's next."""
        tables = self._tables(history)
        return lambda mat: sum(map(_Costs.__getitem__, tables, mat.stacks))

    def least_misfit(self, history: History) -> tuple[float, float]:
        """The least that any mat can cost, and the least for one that has changed."""
        tables = self._tables(history)
        least = sum(costs.least for costs in tables)
        pairs = zip(tables, history.mat.stacks, strict=True)
        changing = min(costs.least_but(stack) - costs.least for costs, stack in pairs)
        return least, least + changing

    def readings(self, history: History, count: int) -> list[tuple[float, Position]]:
        """The mats that fit best whatever the rules say, each with its own surprise."""
        found: list[tuple[float, float, tuple[str, ...]]] = [(0.0, 0.0, ())]
        for costs in self._tables(history):
            grown = (
                (total + surprise + costs[stack], so_far + surprise, (*stacks, stack))
                for total, so_far, stacks in found
                for stack, surprise in costs.options.items()
            )
            found = sorted(grown)[:count]
        return [(surprise, Position(stacks)) for _, surprise, stacks in found]

    def completed(self, mat: Position) -> Position:
        """The mat, with any unknown top that the picture shows filled in."""
        stacks = list(mat.stacks)
        for square, seen in enumerate(self._squares):
            if stacks[square].endswith(UNKNOWN) and abs(seen.top) > self._config.clear_top and not seen.hidden:
                stacks[square] = stacks[square][:-1] + (Player.A if seen.top > 0 else Player.B)
        return Position(tuple(stacks))

    def pictured(self, history: History, mat: Position) -> Position:
        """What the next scene will be compared with."""
        stacks = zip(self._squares, history.pictured.stacks, mat.stacks, strict=True)
        return Position(tuple(was if seen.hidden else stack for seen, was, stack in stacks))

    def _tables(self, history: History) -> list[_Costs]:
        stacks = zip(SQUARES, self._squares, history.pictured.stacks, history.mat.stacks, strict=True)
        return [self._costs(square, stack if seen.hidden else was) for square, seen, was, stack in stacks]


def _stacks(seen: Evidence, was: str, config: JudgeConfig) -> Iterator[tuple[float, str]]:
    """Stacks that might be there, each with its surprise."""
    yield 0.0, was
    yield 0.0, ""
    surprise = 0.0 if was else config.each_stack
    likely = [height for height in range(1, len(seen.heights)) if _could_be_counted(seen, height)]
    likely += [height for height, cost in enumerate(seen.heights) if height and cost < config.unlikely_height]
    for height, top in product([1] if seen.hidden else set(likely), Player):
        read = seen.stack(height, top, config.clear_buried)
        underneath = was[: height - 1]
        yield surprise + (config.each_stack if underneath else 0.0), read
        yield surprise, underneath + read[len(underneath) :]
        yield surprise + config.unread_buried, UNKNOWN * (height - 1) + top


def _softplus(odds: float) -> float:
    """The cost of the answer that these odds are against."""
    return math.log1p(math.exp(odds))
