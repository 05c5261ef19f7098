"""Why the referee can't see, and what would help."""

from __future__ import annotations

from referee.game.calls import Unclear
from referee.rules.position import Player
from referee.views import questions
from referee.views.words import Words, joined
from referee.vision.observation import Advice, Obstacle

READY = "I can see the mat."
OTHER_MAT = (
    "There is more than one mat in the picture. I'm following the one that is largest and nearest the middle. "
    "If that is not yours, mark your mat's corners."
)
ADVICE = {
    Advice.TOO_STEEP: "Lower the camera, so that it sees the sides of the stacks.",
    Advice.TOO_LOW: "Raise the camera, so that near stacks don't hide far ones.",
    Advice.TOO_FAR: "Bring the camera closer.",
    Advice.DIM: "Add some light.",
    Advice.GLARE: "A light is glaring off the tiles: move it, or the camera.",
    Advice.COLOURS_ALIKE: "The two colours look alike: add light, or put a sticker on each of one player's tiles.",
    Advice.CAMERAS_DISAGREE: "The two cameras disagree: check that --side-seat says where A sits in the side view.",
}
_OBSTACLES = {
    Obstacle.NO_PICTURE: ("No picture is coming.", "Check the camera and its cable."),
    Obstacle.NO_MAT: ("I can't find the mat.", "Point the camera at all nine X's."),
    Obstacle.CUT_OFF: ("Part of the mat is out of the picture.", "Move the camera back, or turn it towards the mat."),
    Obstacle.DARK: ("The picture is too dark, or black.", "Uncover the camera, or add some light."),
    Obstacle.BLURRED: (
        "The picture is blurred.",
        "Turn off any background blur, wipe the lens, or move the camera back.",
    ),
    Obstacle.MOVING: ("The picture is moving too much.", "Rest the camera on something steady."),
    Obstacle.COVERED: ("Something is hiding {where}.", "Move it away."),
    Obstacle.ALIKE: (
        "I can't tell the two players' tiles apart.",
        "Put a sticker on top of each of one player's tiles, or use another colour.",
    ),
    Obstacle.UNSURE: ("I can't make out {where}.", "Straighten the stacks, or add some light."),
}
_CAUSES = {
    "hand": ("A hand has been over the mat for a while.", "Keep it clear for a moment."),
    "strange": ("Something on {where} is neither player's colour.", "Take it off."),
    "other-tiles": (
        "Are these this game's tiles? It was played with {a} and {b}.",
        "Use those, or press Allow to go on with these.",
    ),
    "impossible": ("The tiles on the mat don't look like a game.", "Clear the mat, or set each stack on its X."),
}


def unclear(call: Unclear, words: Words, viewer: Player | None = None) -> str:
    if not call.choices:
        return _trouble(call, words, viewer)
    words = words.at(None)  # tiles that are in doubt name no square
    has_cause = call.reason is not Obstacle.UNSURE or call.cause or call.advice or call.detail
    trouble = _trouble(call, words, viewer) if has_cause else ""
    return joined(questions.question(call, words, viewer), trouble, questions.PLAY_ON)


def _trouble(call: Unclear, words: Words, viewer: Player | None) -> str:
    cause, remedy = _CAUSES[call.cause] if call.cause else _OBSTACLES[call.reason]
    where = words.places(call.squares, viewer) if call.squares else "the mat"
    cause = cause.format(where=where, a=words.a, b=words.b)
    return call.detail or f"{cause} {ADVICE[call.advice] if call.advice else remedy}"
