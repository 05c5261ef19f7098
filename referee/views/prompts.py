"""Requests that blame nobody."""

from __future__ import annotations

from referee.game.calls import Prompted
from referee.rules.position import Player, tile_count
from referee.rules.slips import Reason, explain
from referee.views.seating import SeatedState
from referee.views.words import Words, capitalised, counted, number


def summary(call: Prompted, words: Words, viewer: Player | None) -> str:
    if not call.squares:
        return "These tiles don't look like a game. Clear the mat to start."
    viewer = _viewer(call, words, viewer)
    if call.reason == "unfinished-walk":
        return words.addressed("the walk isn't finished", viewer)
    if call.reason == "tile-removed":
        return words.addressed("not all the tiles are on the mat", viewer)
    where = words.places(call.squares.members[:1], viewer, "your")
    return f"{words.addressed(f'tiles are out of place by {where}', viewer)} Please set them on their X."


def advice(call: Prompted, state: SeatedState, words: Words) -> str:
    """How to go on from the mat as it now is, which may be some steps on from the call's."""
    if not call.squares or call.reason == "untidy":
        return ""
    before = state.position
    seen = state.on_mat
    viewer = _viewer(call, words, state.viewer)
    slips = explain(state.setup.rules, before, seen, state.game.now.movers)
    if walk := next((slip for slip in slips if slip.reason is Reason.UNFINISHED_WALK), None):
        origin, end = walk.where
        left = len(before[origin]) - walk.steps
        carried = "the top tile" if left == 1 else f"the top {number(left)}"
        how = "take it one more step" if left == 1 else "leave the bottom one at each step"
        reached = f"It has reached {words.places([end], viewer, 'your')}, with {counted(left, 'step')} to go."
        return f"{reached} Leave the bottom tile there: lift {carried}, and {how}."
    missing = tile_count(before) - tile_count(seen)
    if missing <= 0:
        return "Finish the move, or put the tiles back."
    origin = call.squares.members[0]
    source = words.places([origin], viewer, "your")
    lifted = f"{capitalised(counted(missing, 'tile'))} from {source} {'is' if missing == 1 else 'are'} missing."
    them = "it" if missing == 1 else "them"
    stack = before[origin]
    is_lifted_whole = not seen[origin] or any(slip.reason is Reason.TILE_REMOVED and slip.steps for slip in slips)
    if len(stack) >= max(2, missing) and stack[-1] in state.game.now.movers and is_lifted_whole:
        walking = f"A walk has {counted(missing, 'step')} to go, and leaves the bottom tile at each step."
        return f"{lifted} {walking} Finish it, put {them} back, or clear the mat."
    return f"{lifted} Put {them} back, or clear the mat."


def _viewer(call: Prompted, words: Words, viewer: Player | None) -> Player:
    return words.person or call.player or viewer or words.first_rank or Player.A
