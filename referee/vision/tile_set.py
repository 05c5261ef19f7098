"""What has been learned of a set's tiles, from looks at positions that are known to be right."""

from __future__ import annotations

import math
import threading
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module

import numpy as np

from referee.arrays import Array
from referee.rules.position import UNKNOWN, Position
from referee.vision import outputs
from referee.vision.portraits import DARK_OFFSET, Thickness
from referee.vision.stacks import THICKNESSES, Look, side_colour, thickness_fit

_RECENT = 14  # samples of each colour that count, so that learning follows the light
# Of the difference between the tops. Slivers of painted tops make up less; thin sides are blurred, so half will do.
_SIDES_SHOW = 0.42
_ENOUGH_STACKS = 8
_OTHER_COLOUR = 0.36  # the least that two players' colours differ by, in logarithms
_STRANGE = 0.75  # a colour this far from both is something else
# Shadows and gloss change a tile's brightness more than its hue.
_USUAL_SCATTER = 0.05**2 * np.eye(6) + 0.08**2 * np.ones((6, 6)) + 0.04**2 * np.tile(np.eye(3), (2, 2))


@dataclass(frozen=True)
class Sample:
    """One stack, as the network measured it and as it really was."""

    stack: str
    colours: tuple[float, ...]  # see outputs.COLOURS
    colour_doubt: float
    width: float  # spacings
    roundness: float  # log odds
    side: tuple[float, ...]  # the colour of its side
    thickness_fit: tuple[float, ...] = ()  # see stacks.thickness_fit; empty if it wasn't measured


def samples(look: Look, position: Position, measure: Collection[int] = ()) -> list[Sample]:
    """One for each stack. Thickness is measured only on the squares named, as that takes a while."""
    found = []
    for square, (answers, stack) in enumerate(zip(look.answers.astype(float), position.stacks, strict=True)):
        if not stack or stack.endswith(UNKNOWN):
            continue
        sample = Sample(
            stack,
            colours=tuple(answers[outputs.COLOURS].round(3).tolist()),
            colour_doubt=float(np.exp(answers[outputs.DOUBTS][:2]).mean()),
            width=outputs.USUAL_WIDTH * math.exp(answers[outputs.SIZES][2]),
            roundness=float(answers[outputs.ROUND]),
            side=tuple(side_colour(look, square, len(stack)).round(3).tolist()),
            thickness_fit=tuple(thickness_fit(look, square, len(stack)).astype(float).round(2).tolist())
            if square in measure
            else (),
        )
        found.append(sample)
    return found


class TileSet:
    """A pure function of its samples: to unlearn something, leave its samples out."""

    def __init__(self, samples: Sequence[Sample] = ()) -> None:
        self.samples = tuple(samples)
        self.thickness = _thickness(self.samples)
        self._colours: dict[str, Array] = {}
        residuals: list[Array] = []
        for player in "AB":
            if own := _seen_well(self.samples, player)[-_RECENT:]:
                colours = np.array([sample.colours for sample in own])
                self._colours[player] = np.average(colours, axis=0, weights=[sample.colour_doubt**-2 for sample in own])
                residuals += list(colours - self._colours[player])
        self._scatter = _USUAL_SCATTER
        if self.knows_both:
            from sklearn.covariance import OAS  # noqa: PLC0415 - it takes a second to import

            self._scatter = (
                _USUAL_SCATTER + OAS(assume_centered=True, store_precision=False).fit(np.array(residuals)).covariance_
            )

    @property
    def sides_show_colour(self) -> bool:
        """Whether a stack's side leans towards A's colour as more of its tiles are A's. It does until proved not to."""
        stacks = [sample for sample in self.samples if len(sample.stack) > 1 and UNKNOWN not in sample.stack]
        shares = [sample.stack.count("A") / len(sample.stack) for sample in stacks]
        if not self.knows_both or not stacks or np.ptp(shares) < 0.6:
            return True
        towards_a = self.palette[0] - self.palette[1]
        leanings = [sample.side @ towards_a / (towards_a @ towards_a + 1e-6) for sample in stacks]
        return bool(
            np.polyfit(shares, leanings, 1)[0] > (_SIDES_SHOW if self.thickness.spacings > 0.1 else _SIDES_SHOW / 2)
        )

    @property
    def width(self) -> float:
        return float(np.median([sample.width for sample in self.samples] or [outputs.USUAL_WIDTH]))

    @property
    def is_round(self) -> bool:
        return sum(sample.roundness for sample in self.samples) > 0

    @property
    def palette(self) -> Array:
        return np.array([self._colours[player][:3] for player in "AB"]) if self.knows_both else np.zeros((2, 3))

    @property
    def knows_both(self) -> bool:
        return len(self._colours) == 2

    @property
    def tells_players_apart(self) -> bool:
        return self.knows_both and _apart(self._colours["A"], self._colours["B"]) > _OTHER_COLOUR / 2

    def worth_measuring(self, position: Position, new: Collection[int]) -> list[int]:
        """Which of the newly made stacks would tell most about the thickness."""
        measured = [len(sample.stack) for sample in self.samples if sample.thickness_fit]
        if sum(height > 1 for height in measured) >= _ENOUGH_STACKS:
            return []
        tallest_first = sorted(new, key=lambda square: -len(position.stacks[square]))
        return [square for square in tallest_first if len(position.stacks[square]) > (len(measured) >= 3)][:2]

    def whose(self, look: Look) -> tuple[Array, Array]:
        """For each square, the log odds that the top tile is A's, and whether its colour is neither player's."""
        colours, doubts = look.answers[:, outputs.COLOURS], np.exp(look.answers[:, outputs.DOUBTS][:, :2]).mean(1)
        # The first colour played is A's.
        known = self._colours or {"A": colours[np.argmin(look.heights[:, 0].clip(-5) + 10 * doubts)]}
        apart = {player: np.array([_apart(colour, mean) for colour in colours]) for player, mean in known.items()}
        if len(known) == 1:
            ((player, distance),) = apart.items()
            return (_OTHER_COLOUR - distance) / np.hypot(0.025, doubts / 3) * (1 if player == "A" else -1), np.zeros(
                9, bool
            )
        odds = np.zeros(9)
        for square in range(9):
            precision = np.linalg.inv(
                self._scatter + doubts[square] ** 2 * (np.eye(6) + 2 * np.tile(np.eye(3), (2, 2)))
            )
            to_a, to_b = (
                (colours[square] - known[player]) @ precision @ (colours[square] - known[player]) for player in "AB"
            )
            odds[square] = 7 * math.log((8 + to_b) / (8 + to_a))  # Student's t, as a glint can be far out
        return odds, (np.minimum(apart["A"], apart["B"]) > _STRANGE + 2 * doubts) & (look.heights[:, 0] < -3)


def warm_up() -> None:
    """Loads scikit-learn on another thread, so that a live game isn't held up when the second colour appears."""

    def load() -> None:
        with suppress(RuntimeError):  # raised if the program ends first
            import_module("sklearn.covariance")

    threading.Thread(target=load).start()


def first_seen(samples: Sequence[Sample], player: str) -> Sample | None:
    return next(iter(_seen_well(samples, player)), None)


def first_colour(samples: Sequence[Sample], player: str) -> Array | None:
    """A player's blue, green and red as first seen, so that the colour's name doesn't change."""
    first = first_seen(samples, player)
    return np.clip(np.exp(first.colours[:3]) - DARK_OFFSET, 0, 255) if first else None


def _seen_well(samples: Sequence[Sample], player: str) -> list[Sample]:
    own = [sample for sample in samples if sample.stack.endswith(player)]
    return [sample for sample in own if sample.colour_doubt < 0.15] or own


def _apart(one: Array, other: Array) -> float:
    """The distance between two colours, in which brightness counts for half."""
    difference = (one - other).reshape(2, 3)
    return float(np.linalg.norm(difference - difference.mean(1, keepdims=True) / 2, axis=1).mean())


def _thickness(samples: Sequence[Sample]) -> Thickness:
    fits = [sample.thickness_fit for sample in samples if sample.thickness_fit]
    if not fits:
        return Thickness()
    # The network errs alike on all stacks of one set, so many of them count for less than their number.
    logs = np.log(np.geomspace(THICKNESSES[0], THICKNESSES[-1], 60))
    total = np.interp(logs, np.log(THICKNESSES), np.sum(fits, 0) / math.sqrt(max(1, len(fits) / 2)))
    weights = np.exp(total - total.max())
    mean = float(np.average(logs, weights=weights))
    doubt = math.sqrt(np.average((logs - mean) ** 2, weights=weights))
    # Rounded to steps of 4%, as every change means reading all nine squares again.
    return Thickness(1.04 ** round(mean / math.log(1.04)), 0.08 if doubt < 0.2 else 0.2)
