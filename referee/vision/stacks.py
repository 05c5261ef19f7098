"""Asking the reader network what stands on each square, and only where the picture has changed."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision import glare, light, outputs
from referee.vision.config import CONFIG
from referee.vision.inference import chances, reader_answers
from referee.vision.portraits import Framing, Thickness
from referee.vision.tile_set import TileSet
from referee.vision.view import View

# Stretches of the thickness, shifts in pixels, and whether mirrored. Their mean is surer than any one answer.
_SECOND_THOUGHTS = ((0.96, 0.8, True), (1.04, -0.8, True), (1.0, 0.0, True), (0.96, -0.8, False), (1.04, 0.8, False))


@dataclass(frozen=True, eq=False)
class Settled:
    """One square in the last settled picture that showed it."""

    view: View
    is_bare: bool
    reading: SquareReading | None = None  # none if the judge has not been shown this picture


@dataclass(frozen=True, eq=False)
class SquareReading:
    view: View
    square: int
    tiles: TileSet  # what the network was told
    portrait: Picture
    answers: Array  # see outputs.py; the colour is as under the standard light
    earlier: View | None  # the settled picture that it was given to compare
    was_bare: bool  # in that one
    _changes: dict[View, int] = field(default_factory=dict, init=False, repr=False)  # for the latest view only

    @property
    def height(self) -> int:
        return int(self.answers[outputs.HEIGHT].argmax())

    @property
    def pile(self) -> float:
        """How tall the stack measures, in spacings."""
        return math.exp(self.answers[outputs.PILE]) * self.tiles.thickness.spacings

    @property
    def shows_thing(self) -> bool:
        lone_tile = self.was_bare and self.height == 1 and self.tiles.palette is not None
        return bool(self.answers[outputs.UNDER_THING] > (CONFIG.thing_like_tile if lone_tile else CONFIG.under_thing))

    def still_holds(self, view: View, *, reached: bool = False) -> bool:
        """Whether the stack looks as it did, whatever has changed behind it."""
        if self.answers[outputs.UNDER_HAND] > CONFIG.under_hand:  # a palm and a bare mat are both nearly blank
            return view is self.view
        return self.changed_pixels(view) < (
            CONFIG.faintly_changed if reached and self.height else CONFIG.changed_pixels
        )

    def changed_pixels(self, view: View) -> int:
        if view not in self._changes:
            framing = _framing(view, self.square, self.tiles.thickness)
            first = framing.rows_above(self.height)
            changed = light.changed_pixels(
                framing.cut(view.picture, first), self.portrait[first:], view.light / self.view.light
            )
            self._changes.clear()
            self._changes[view] = 0 if changed and self.shows_thing and self._has_same_lines(view, framing) else changed
        return self._changes[view]

    def _has_same_lines(self, view: View, framing: Framing) -> bool:
        """Asked again in another light, or with another neighbour, the network might take a thing for a tile."""
        rows = framing.rows_about_mark()
        now, then = (light.lines_of(each[rows]) for each in (framing.cut(view.picture), self.portrait))
        return bool((now * then).sum() > CONFIG.same_thing)

    def thickness(self, height: int | None) -> Thickness:
        """As this stack measures, if it is probably `height` tall."""
        heights = np.arange(1, outputs.TALLEST + 1)
        priors = CONFIG.known_height * (heights == height) if height else -CONFIG.each_tile * heights
        weights = chances(self._unprompted[outputs.HEIGHT][1:] + priors)
        logs, doubts = self._unprompted[outputs.PILE] - np.log(heights), math.exp(self._unprompted[outputs.PILE_DOUBT])
        mean = float(weights @ logs)
        doubt = math.sqrt(weights @ ((CONFIG.pile_doubt * doubts) ** 2 + (logs - mean) ** 2))
        return Thickness(self.tiles.thickness.spacings * math.exp(mean), doubt)

    @cached_property
    def _unprompted(self) -> Array:
        """The network leans towards a thickness that it is told is sure, and would only confirm it."""
        bare = Settled(self.earlier, is_bare=True) if self.earlier and self.was_bare else None
        return _ask(self.view, self.square, Thickness(self.tiles.thickness.spacings), self.tiles.palette, bare)


@dataclass(frozen=True, eq=False)
class Look:
    """All nine squares in one picture."""

    view: View
    readings: tuple[SquareReading, ...]
    settled: tuple[Settled | None, ...]
    last_scene: tuple[SquareReading | None, ...] = (None,) * 9  # as it ended, hidden squares included

    @cached_property
    def answers(self) -> Array:
        return np.array([reading.answers for reading in self.readings])

    @cached_property
    def untouched(self) -> Array:
        """For each square, log odds that it is untouched since it was settled; 0 where there is nothing to compare."""
        odds = np.where([each.earlier is None for each in self.readings], 0, self.answers[:, outputs.UNTOUCHED])
        same = [bool(then and then.reading is now) for then, now in zip(self.settled, self.readings, strict=True)]
        return np.where(same, CONFIG.most_odds, odds)

    @cached_property
    def under_hand(self) -> Array:
        """A hand may graze a stack, and leave enough in sight to show that it is as it was."""
        logits = self.answers[:, outputs.UNDER_HAND]
        return np.asarray((logits > CONFIG.under_hand) & (self.untouched < CONFIG.untouched + logits) & ~self.glared)

    @cached_property
    def glared(self) -> Array:
        return glare.washed_out(self.view)

    @cached_property
    def under_thing(self) -> Array:
        return np.asarray(self.glared | [each.shows_thing for each in self.readings])

    @property
    def hand_in_sight(self) -> bool:
        return bool(((self.answers[:, outputs.HAND_IN_SIGHT] > 0) & (self.untouched < CONFIG.most_odds)).any())

    @property
    def hidden(self) -> Array:
        return np.asarray(self.under_hand | self.under_thing)

    @property
    def occupied(self) -> Array:
        return np.asarray((chances(self.answers[:, outputs.HEIGHT])[:, 0] < 0.3) & ~self.hidden)


class StackReader:
    """For one camera. It remembers how each square last looked, and how it looked when the mat last settled."""

    def __init__(self, settled: Sequence[Settled | None] = (None,) * 9) -> None:
        self._settled = list(settled)
        self._latest: list[SquareReading | None] = [None] * 9
        self._last_scene = tuple(self._latest)

    def unchanged_squares(self, view: View) -> int:
        return sum(bool(each and each.still_holds(view)) for each in self._latest)

    def look(self, view: View, tiles: TileSet, reached: Collection[int] = ()) -> Look:
        """A tile on one of its own colour changes few pixels, so few are enough where a hand has `reached`."""
        readings = tuple(self.read(view, square, tiles, reached=square in reached) for square in range(9))
        return Look(view, readings, tuple(self._settled), self._last_scene)

    def read(self, view: View, square: int, tiles: TileSet, *, reached: bool = False) -> SquareReading:
        settled, latest = self._settled[square], self._latest[square]
        then = settled.reading if settled else None
        is_current = latest and (latest.tiles.is_like(tiles) or _is_bare(latest))
        earlier = filter(None, (latest if is_current else None, then))
        found = next((each for each in earlier if each.still_holds(view, reached=reached)), None)
        self._latest[square] = found = found or self._read_afresh(view, square, tiles)
        return found

    def _read_afresh(self, view: View, square: int, tiles: TileSet) -> SquareReading:
        earlier, framing = self._earlier(view, square), _framing(view, square, tiles.thickness)
        answers = _ask(view, square, tiles.thickness, tiles.palette, earlier)
        matters = answers[outputs.UNDER_HAND] < 0 and not (
            earlier and answers[outputs.UNTOUCHED] > CONFIG.plainly_untouched
        )
        if matters and chances(answers[outputs.HEIGHT]).max() < CONFIG.think_again:
            answers = self._thought_over(answers, view, square, tiles, CONFIG.second_thoughts)
        compared, was_bare = (earlier.view, earlier.is_bare) if earlier else (None, False)
        return SquareReading(view, square, tiles, framing.cut(view.picture), answers, compared, was_bare)

    def settle(self, look: Look | None, shown: Sequence[bool]) -> None:
        """Ends a scene in which the judge was `shown` these squares, by this look or by another camera's."""
        for square in np.flatnonzero(shown).tolist():
            settled = self._settled[square]
            if look is None or look.hidden[square]:
                self._settled[square] = settled and replace(settled, reading=None)
            elif not (settled and settled.reading and _is_spoiled(look, square)):
                reading = look.readings[square]
                self._settled[square] = Settled(reading.view, not look.occupied[square], reading)
        self._last_scene = look.readings if look else (None,) * 9
        self._latest = list(self._last_scene)

    def renewed(self, look: Look) -> Look:
        """The same look, against the pictures that are now settled."""
        return Look(look.view, look.readings, tuple(self._settled), self._last_scene)

    def second_thoughts(self, first: Look, tiles: TileSet) -> Look:
        """For a photo, where time is no object: the answers averaged over slightly different framings."""
        readings = (
            replace(each, answers=self._thought_over(each.answers, first.view, n, tiles, 1 if _is_bare(each) else None))
            for n, each in enumerate(first.readings)
        )
        return replace(first, readings=tuple(readings))

    def _thought_over(self, first: Array, view: View, square: int, tiles: TileSet, count: int | None) -> Array:
        answers, earlier = [first], self._earlier(view, square)
        for stretch, shift, mirrored in _SECOND_THOUGHTS[:count]:
            thickness = replace(tiles.thickness, spacings=tiles.thickness.spacings * stretch)
            answers.append(_ask(view, square, thickness, tiles.palette, earlier, shift, mirrored))
        return np.asarray(np.mean(answers, 0))

    def _earlier(self, view: View, square: int) -> Settled | None:
        settled = self._settled[square]
        return settled if settled and settled.view.is_comparable(view) else None


def _is_spoiled(look: Look, square: int) -> bool:
    """Whether an untouched stack's portrait has a finger in it, which would mislead every later comparison."""
    has_finger = look.answers[square, outputs.UNDER_HAND] > CONFIG.near_hand
    return bool(has_finger and look.untouched[square] > CONFIG.untouched)


def _is_bare(reading: SquareReading) -> bool:
    """Plainly so, whatever the tiles are like."""
    return bool(chances(reading.answers[outputs.HEIGHT])[0] > 0.999)


def _framing(view: View, square: int, thickness: Thickness, shift: float = 0.0) -> Framing:
    framing = Framing.of(view.pose, view.pose.spots[square], thickness)
    return replace(framing, to_picture=framing.to_picture @ [[1, 0, shift], [0, 1, 0], [0, 0, 1]])


def _ask(
    view: View,
    square: int,
    thickness: Thickness,
    palette: Array | None,
    earlier: Settled | None = None,
    shift: float = 0.0,
    mirrored: bool = False,
) -> Array:
    framing, side, then = _framing(view, square, thickness, shift), slice(None, None, -1 if mirrored else 1), None
    if earlier:
        cut = _framing(earlier.view, square, thickness, shift).cut(earlier.view.picture)
        then = (cut[:, side] * (view.light / earlier.view.light)).clip(max=255)
    lit = None if palette is None else light.relit(palette, view.light)
    was_bare = bool(earlier and earlier.is_bare)
    answers = reader_answers(framing.cut(view.picture)[:, side], then, was_bare, framing.hints, lit).astype(float)
    answers[outputs.COLOUR] = light.relit(answers[outputs.COLOUR], 1 / view.light)
    return answers
