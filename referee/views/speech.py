"""Steps, as they are said to players who are looking at the mat."""

from __future__ import annotations

from collections.abc import Sequence

from referee.rules.position import Player
from referee.rules.repair import Step
from referee.views.sentences import seat_question
from referee.views.words import ON_SCREEN, Words, capitalised, joined, number

PUT_BACK = "To put it back"


def move(steps: Sequence[Step], words: Words, viewer: Player | None) -> str:
    """A move whole or, once it has been begun, its next step."""
    said = words.instructions(steps, viewer)
    done = steps[0].number - 1
    if done > 0:
        return joined(f"{capitalised(_place_in_list(done, len(steps)))}.", said[0].message)
    return joined(*(step.message for step in said))


def repair(steps: Sequence[Step], done: int, words: Words, viewer: Player | None, purpose: str = "") -> str:
    """The next step, with its number: two in a row may have the same words."""
    if not steps:
        return ""
    heading = ", ".join(filter(None, (purpose, _place_in_list(done, len(steps)))))
    return joined(heading and f"{capitalised(heading)}.", words.step(steps[0], viewer))


def needs_seats(spoken: str, words: Words) -> bool:
    """Whether these words are no use without the screen, for want of knowing where the players sit."""
    return words.first_rank is None and ON_SCREEN in spoken


def with_seat_question(spoken: str, words: Words) -> str:
    return joined(spoken, seat_question(words)) if needs_seats(spoken, words) else spoken


def _place_in_list(done: int, left: int) -> str:
    return f"step {number(done + 1)} of {number(done + left)}" if done + left > 1 else ""
