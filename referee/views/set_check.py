"""What Check my set asks for, and what it answers."""

from __future__ import annotations

from enum import StrEnum

from referee.game.calls import Unclear
from referee.views import obstacles
from referee.views.words import Words, joined
from referee.vision.observation import Advice, Blind

GOOD, DONE = "good", "done"  # the event's other reasons
UNDER_WAY = "A game is under way. Finish it, or start a new one, before you check the set."


class Stage(StrEnum):
    CLEAR = "clear"
    STACK = "stack"
    MIX = "mix"
    MIX_AGAIN = "mix-again"
    PUT_AWAY = "put-away"


_REQUESTS = {
    Stage.CLEAR: "Let's check your set. Take everything off the mat.",
    Stage.STACK: "Each of you: stack your five tiles on an X, where the camera can see both stacks.",
    Stage.MIX: "Now share all ten tiles among three or four X's, with the colours mixed.",
    Stage.MIX_AGAIN: "Once more: move a few tiles from stack to stack.",
    Stage.PUT_AWAY: "Clear the mat to play.",
    None: "Ready to play.",
}


def request(stage: Stage | None) -> str:
    return _REQUESTS[stage]


def verdict(remedy: Advice | None) -> str:
    if remedy is None:
        return joined("Good: I read your set well, and will remember it.", request(Stage.PUT_AWAY))
    return joined(
        "I may misread this set.", obstacles.ADVICE[remedy], "Then clear the mat, and check again if you like."
    )


def trouble(view: Blind) -> str:
    return obstacles.unclear(Unclear(view.obstacle, advice=view.advice, detail=view.detail), Words())
