"""The calls when the referee plays too: a person moves its tiles, so its move is asked for and then checked.

Until the mat shows the move that was asked for, the phase is `Rebuilding` and nobody is at fault.
"""

from __future__ import annotations

from referee.engine.levels import Level
from referee.game import calls
from referee.game.phases import FoulStanding, InPlay, Prompting, Rebuilding
from referee.game.state import GameState
from referee.judge.draft import Draft
from referee.judge.news import Account
from referee.rules.position import Move, Player, Position, could_be
from referee.rules.repair import Step, plan
from referee.rules.rules import results
from referee.rules.slips import Reason, Slip
from referee.rules.steps import steps_left
from referee.rules.turn import Turn


def due(state: GameState) -> Player | None:
    """The colour for which the referee is to choose a move, if it is."""
    setup = state.setup
    game = state.game
    phase = state.phase
    if not setup.opponent or state.paused or game.asked or game.outcome or not isinstance(phase, InPlay | Rebuilding):
        return None
    if isinstance(phase, InPlay) and (game.result or (phase.if_seated and phase.if_seated.as_assumed)):
        return None  # the players are packing up, or the game may be over
    if setup.referee_plays and state.is_under_way:
        return setup.referee_plays if game.likely_mover is setup.referee_plays else None
    if not setup.referee_starts:
        return None
    # The first colour that is seen is called A.
    return game.likely_mover or ((setup.referee_plays or Player.B) if any(setup.colours) else Player.A)


def choose(draft: Draft, level: Level | None, starts: bool) -> None:
    setup = draft.state.setup
    if (level, starts) != (setup.opponent, setup.referee_starts):
        keeps_colour = level and (starts or draft.state.is_under_way)  # or the person's first move is to decide
        draft.call(calls.OpponentChanged(level, setup.referee_plays if keeps_colour else None, starts))
        if not draft.state.game.asked:
            redirect(draft)


def ask(draft: Draft, player: Player, move: Move) -> None:
    state = draft.state
    draft.take_colour(player)
    position = dict(state.setup.rules.moves(state.position, player))[move]
    draft.call(calls.MoveAsked(player, move, position))
    if isinstance(state.phase, Rebuilding) and not could_be(state.on_mat, position):
        guide(draft, state.on_mat)


def ask_again(draft: Draft) -> None:
    """Asks for the referee's move after an interruption, if it has yet to be made."""
    asked = draft.state.game.asked
    if asked and isinstance(draft.state.phase, InPlay) and not draft.state.paused:
        draft.call(asked)


def redirect(draft: Draft) -> None:
    """Leads back to the game's position, if the steps were towards a move that is no longer asked for."""
    state = draft.state
    if isinstance(state.phase, Rebuilding) and (steps := plan(state.on_mat, state.position)) != state.repair:
        draft.call(calls.RepairChanged(steps, state.on_mat, "replanned"))


def is_other_move(state: GameState, turn: Turn) -> bool:
    """Whether this is a move for the referee that it did not ask for."""
    asked = state.game.asked
    if not turn.mover:
        return False
    if asked and turn.mover is asked.player:
        return not could_be(turn.position, asked.position)
    return state.game.now.to_move is turn.mover is state.setup.referee_plays


def rest_of_move(state: GameState, seen: Position) -> tuple[Step, ...]:
    """The steps that finish the referee's move, as they are logged, if this mat shows it begun."""
    left = steps_left(state.position, state.game.asked_steps, seen)
    if not left or left == state.game.asked_steps:
        return ()
    return tuple(Step(step.source, step.target, step.tiles) for step in left)


def is_miss(state: GameState, slip: Slip) -> bool:
    """Whether a slip is just the referee's move, gone wrong."""
    asked = state.game.asked
    return asked is not None and slip.player is not asked.player.opponent and slip.reason is not Reason.TILE_REMOVED


def is_guiding(state: GameState, account: Account) -> bool:
    """Whether all that is unsaid is a move that it did not ask for, and that the person is being led away from."""
    is_shown = isinstance(state.phase, Rebuilding) and could_be(account.history.mat, state.on_mat)
    return is_shown and len(account.unsaid) == 1 and is_other_move(state, account.unsaid[0])


def accept_other(draft: Draft) -> bool:
    """Plays the move that is on the mat in place of the one asked for, if it is legal."""
    state = draft.state
    asked = state.game.asked
    move = asked and results(state.setup.rules, state.position, asked.player).get(state.on_mat)
    if asked and move:
        draft.play(Turn(state.on_mat, asked.player.opponent, move))
    return bool(move)


def guide(draft: Draft, seen: Position) -> None:
    """Says how to get from what is on the mat to the referee's move."""
    state = draft.state
    asked = state.game.asked
    if isinstance(state.phase, Prompting | FoulStanding):
        draft.call(calls.Restored(state.position), aloud=False)  # what was wrong has gone
    elif isinstance(state.phase, Rebuilding) and seen != state.on_mat:
        draft.call(calls.MatChanged(seen))
    if not asked:  # it is still choosing
        draft.call(calls.RepairChanged(plan(seen, state.position), seen, "replanned"), aloud=False)
    elif rest := rest_of_move(state, seen):
        draft.call(calls.RepairChanged(rest, seen, "done"))
    else:
        draft.call(calls.RepairChanged(plan(seen, asked.position), seen, "other-move"))


def culprit(state: GameState, slip: Slip) -> Player | None:
    """Whom a slip is laid to. The referee has no hands, so none is its own."""
    return None if slip.player is state.setup.referee_plays else slip.player
