"""From the judge's calls to the public events, with their squares renamed for the players and their sentences."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from referee.game import calls as ev
from referee.game.setup import LONGEST_NAME
from referee.game.state import GameState
from referee.judge.obedience import Refusal
from referee.rules.position import EMPTY, Player, Position, differences
from referee.rules.rules import Outcome
from referee.rules.seats import Seat, moved_round
from referee.rules.slips import Reason
from referee.rules.steps import steps_of
from referee.rules.turn import Turn
from referee.views import amendments, fouls, obstacles
from referee.views import own_moves as opponent
from referee.views.event import Event, RepairStep
from referee.views.words import Words, number, with_steps

_PUBLIC = ("player", "move", "position", "reason", "squares")
_RESYNCS: dict[ev.ResyncCause, str] = {
    "joined": "The game is under way, so I'll start from here; I couldn't check the moves so far.",
    "unseen": "You played on while I couldn't see, so I couldn't check those moves.",
    "paused": "I'll take the mat as it stands; I couldn't check any moves made during the pause.",
    "played-on": "You've played on, so I'll take the mat as it stands; I couldn't check those moves.",
    "allowed": "You allowed that, so I'll take the mat as it stands.",
    "corrected": "You corrected the position.",
}
_REPAIRS = {
    "done": "Good.",
    "replanned": "From there:",
    "reminder": "Still to do:",
    "resumed": "To carry on with this game:",
    "other-move": opponent.OTHER_MOVE,
}
REFUSALS = {
    Refusal.STALE: "The game has moved on since you asked for that, so I've left it as it is.",
    Refusal.NOTHING_TO_ALLOW: "There is no foul to allow.",
    Refusal.NOTHING_TO_UNDO: "There is no move to undo.",
    Refusal.NOT_A_CHOICE: "That isn't one of the choices, or the question has been settled.",
    Refusal.INCOMPLETE: "A correction must give every square, and the top tile of every stack.",
    Refusal.IMPOSSIBLE: "That can't be a position: each player has five tiles, and no stack is taller than five.",
    Refusal.SAME_NAMES: "The two players need different names.",
    Refusal.LONG_NAME: f"A name can have at most {LONGEST_NAME} characters.",
}


def event(call: ev.Call, state: GameState) -> Event:
    """`state` is the one that the call led to."""
    aside = opponent.overruled(call, state.game) if isinstance(call, ev.MovePlayed) else ""
    item = amendments.item_of(call, state) if isinstance(call, ev.Amended) else None
    call, words, kind = ev.renamed(call, state.setup.quarters), Words.under(state.setup), public_kind(call)
    fields: dict[str, Any] = {name: getattr(call, name) for name in _PUBLIC if hasattr(call, name)}
    if isinstance(call, ev.SeatsChanged):
        call = replace(call, seat=moved_round(call.seat, -state.sight.camera_turns))
    said_first = summary(call, words, state.viewer, item.replaced if item else ())
    lead = " ".join(filter(None, (said_first, _sequel(call, state, words), aside)))
    match call:
        case ev.FoulCalled(reason, _, _, player, steps, to_move):
            repair = words.repair(steps, player or to_move)
            fields |= {"headline": fouls.headline(reason, player, words), "repair": repair}
        case ev.MoveAsked(player, move):
            fields["repair"] = words.repair(steps_of(_asked_in(state), player, move), None)
        case ev.RepairChanged(steps, seen, "other-move"):
            squares = differences(seen, state.to_seats(state.goal))
            kind, fields = "pending", {"reason": "other-move", "squares": squares, "repair": words.repair(steps, None)}
        case ev.RepairChanged(steps) | ev.TakenBack(repair=steps) if steps:
            fields["repair"] = words.repair(steps, state.viewer)
        case ev.Resynced(guessed=True):
            fields["guessed"] = True
        case ev.Amended() if item:
            fields |= amendments.fields(call, item)
        case ev.Unclear(choices=choices) if choices:
            fields["choices"] = choices
        case ev.SeatsChanged(seat):
            fields["seat"] = seat
        case ev.SeatsMatter():
            return Event(event="unclear", t=call.t, message=lead, reason="unsure", squares=())
        case ev.PlayersChanged() | ev.OpponentChanged():
            kind, fields = ev.PlayersChanged.kind, {}
            known = [player for player, colour in zip(Player, state.setup.colours, strict=True) if colour]
            fields["colours"] = {player.value: words.colour(player) for player in known}
            fields["names"] = {player.value: words.name(player) for player in Player}
    said: list[RepairStep] = fields.get("repair", [])[: 1 if isinstance(call, ev.RepairChanged) else None]
    return Event(event=kind, t=call.t, message=with_steps(lead, said), **fields)


def public_kind(call: ev.Call) -> str:
    """An amendment is a resync, so that a reader that knows nothing of them still has the right position."""
    return ev.Resynced.kind if isinstance(call, ev.Amended) else call.kind


def summary(call: ev.Call, words: Words, viewer: Player | None = None, replaced: tuple[Turn, ...] = ()) -> str:
    """Who did what, in words that stay true however the game goes on.

    The call is in the players' notation. `replaced` is the turns that an amendment did away with.
    """
    match call:
        case ev.MovePlayed(player, move, _, repeated):
            return words.move(player, move) + " That is this position's third repetition; play on." * repeated
        case ev.Prompted():
            return _prompt(call, words, call.player or viewer)
        case ev.FoulCalled(reason, squares, _, player, _, to_move):
            where = f" Look at {words.places(squares, player or to_move)}." * (reason is Reason.OTHER)
            return fouls.headline(reason, player, words) + where
        case ev.RepairChanged(cause=cause):
            return _REPAIRS[cause]
        case ev.Restored():
            return "That's right again."
        case ev.TakenBack(_, player, turns, seen):
            last = f"{words.name(player)}'s move" if player else "The last move"
            what = f"{last} was" if turns == 1 else f"{number(turns).capitalize()} moves were"
            return f"{what} {'undone' if seen else 'taken back'}."
        case ev.Resynced(cause=cause):
            return _RESYNCS[cause]
        case ev.Amended():
            return amendments.sentence(call, replaced)
        case ev.NewGame(seen):
            return "The mat is clear: a new game." if seen == EMPTY else "A new game. Clear the mat."
        case ev.Won(player, reason):
            return words.outcome(Outcome(player, reason))
        case ev.Drawn():
            return words.outcome(Outcome(None, "line"))
        case ev.Unclear():
            return obstacles.unclear(call, words, viewer)
        case ev.SeatsChanged(seat, certainty, first_rank):
            lead = {"told": "", "seen": "Going by your hands, "}.get(certainty, "For now I assume that ")
            who = words.name(first_rank or Player.A)
            return f"{lead}{who} sits at the picture's {seat} edge of the mat, so lines run between {sides(seat)}."
        case ev.PlayersChanged():
            return _players(call, words)
        case ev.MoveAsked(_, move):
            return opponent.asking(move)
        case ev.RulesChanged():
            return "The house rules have changed."
        case ev.PauseChanged(paused):
            return "Paused. When you carry on, I'll take the mat as it stands." if paused else "Carrying on."
    return ""


def sides(seat: Seat) -> str:
    return "left and right" if seat in ("left", "right") else "near and far"


def if_seated(call: ev.SeatsMatter, seat: Seat, words: Words) -> str:
    cases = [
        f"{'a draw' if result == 'draw' else f'a win for {words.name(result)}'}, if you sit {sides(edge)}"
        for result, edge in ((call.as_assumed, seat), (call.crosswise, moved_round(seat, 1)))
        if result
    ]
    return f"That is {', or '.join(cases)}. I couldn't tell from your hands where you sit."


def _sequel(call: ev.Call, state: GameState, words: Words) -> str:
    """What the players are to do next."""
    match call:
        case ev.Restored() | ev.Resynced() | ev.Amended() | ev.TakenBack(repair=()) if not state.game.outcome:
            return words.turn(call.player if isinstance(call, ev.TakenBack) else _next_after(call, state))
        case ev.NewGame():
            return "I start." if state.setup.opponent and state.setup.referee_starts else "Either player may start."
        case ev.OpponentChanged():
            return opponent.introduction(state.setup, words)
        case ev.SeatsMatter():
            return if_seated(call, state.seat, words)
    return ""


def _asked_in(state: GameState) -> Position:
    """The position before the referee's move, which is made at once if the mat already shows it."""
    return state.to_seats(state.position if state.game.asked else state.game.turns[-2].position)


def _next_after(call: ev.Call, state: GameState) -> Player | None:
    if isinstance(call, ev.Resynced | ev.Amended):
        return None if call.guessed else call.player
    return state.game.now.to_move


def _prompt(call: ev.Prompted, words: Words, viewer: Player | None) -> str:
    if not call.squares:
        return "These tiles don't look like a game. Clear the mat to start."
    viewer = words.person or viewer or words.first_rank or Player.A
    who, where = words.short(viewer), words.places(call.squares[:1], viewer, "your")
    if call.reason == "unfinished-walk":
        return f"{who}: the walk from {where} isn't finished. Carry on when you like, or put the stack back."
    if call.reason == "tile-removed":
        return f"{who}: a tile from {where} is off the mat. Finish the move, put it back, or clear the mat."
    return f"{who}: tiles are out of place by {where}. Please set them on their X."


def _players(call: ev.PlayersChanged, words: Words) -> str:
    parts = [
        f"{words.name(player) if name else f'Player {player}'} plays {words.colour(player)}."
        if colour
        else f"Player {player} is {words.name(player)}."
        for player, name, colour in zip(Player, call.names, call.colours, strict=True)
        if (name or colour) and player.opponent is not words.person
    ]
    if words.person and call.colours[words.person is Player.A]:
        parts.append(f"I play {words.colour(words.person.opponent)}.")
    return " ".join(parts) or "The players go by their colours."
