"""The sentence for each of the judge's calls."""

from __future__ import annotations

from referee.game import calls
from referee.game.setup import LONGEST_NAME
from referee.judge.obedience import Refusal
from referee.rules.position import EMPTY, Player
from referee.rules.rules import Outcome, Rules
from referee.rules.seats import Seat, moved_round
from referee.rules.turn import Turn
from referee.views import amendments, endings, fouls, obstacles, own_moves, prompts
from referee.views.advice import Score
from referee.views.seating import SeatedCall, SeatedState
from referee.views.words import Words, capitalised, joined, number

REPETITION = "That is this position's third repetition; play on."
_RESYNCS: dict[calls.ResyncCause, str] = {
    "joined": "The game is under way, so I'll start from here; I couldn't check the moves so far.",
    "unseen": "You played on while I couldn't see, so I couldn't check those moves.",
    "paused": "I'll take the mat as it stands; I couldn't check any moves made during the pause.",
    "played-on": "You've played on, so I'll take the mat as it stands; I couldn't check those moves.",
    "allowed": "You allowed that, so I'll take the mat as it stands.",
    "corrected": "You corrected the position.",
}
_UNDONE = {"allowed": "Your Allow", "corrected": "Your correction"}
_UNCHECKED = "The play that I couldn't check"
_REPAIRS = {
    "done": "Good.",
    "replanned": "From there:",
    "reminder": "Still to do:",
    "resumed": "To carry on with this game:",
    "other-move": own_moves.OTHER_MOVE,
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


def summary(seated: SeatedCall, words: Words, viewer: Player | None = None, replaced: tuple[Turn, ...] = ()) -> str:
    """Who did what, in words that stay true however the game goes on.

    `replaced` is the turns that an amendment did away with.
    """
    match call := seated.call:
        case calls.MovePlayed(player, move, _, repeated):
            return joined(words.move(player, move), REPETITION if repeated else "")
        case calls.Prompted():
            return prompts.summary(call, words, viewer)
        case calls.FoulCalled(reason, squares, _, player, _, to_move):
            return fouls.lead(reason, player, squares, player or to_move, words)
        case calls.RepairChanged(cause=cause):
            return _REPAIRS[cause]
        case calls.Restored():
            return "That's right again."
        case calls.TakenBack():
            return _takeback(call, words)
        case calls.Resynced(cause=cause):
            return _RESYNCS[cause]
        case calls.Amended():
            return amendments.sentence(call, replaced)
        case calls.NewGame(seen):
            return "The mat is clear: a new game." if seen == EMPTY else "A new game. Clear the mat."
        case calls.Won(player, reason):
            return words.outcome(Outcome(player, reason))
        case calls.Drawn():
            return words.outcome(Outcome(None, "line"))
        case calls.Unclear():
            return obstacles.unclear(call, words, viewer)
        case calls.SeatsChanged(seat, certainty, first_rank):
            lead = {"told": "", "seen": "Going by your hands, "}.get(certainty, "For now I assume that ")
            who = (words.who if lead else words.subject)(first_rank or Player.A)
            edge = f"the picture's {seat} edge of the mat"
            return f"{lead}{who} {words.verb('sits', 'sit')} at {edge}, so lines run between {sides(seat)}."
        case calls.PlayersChanged():
            return _players(call, words)
        case calls.MoveAsked(_, move):
            return own_moves.asking(move)
        case calls.RulesChanged():
            return "The house rules have changed."
        case calls.PauseChanged(paused):
            return "Paused. I'll take any change to the mat as it stands." if paused else "Carrying on."
    return ""


def own_rules(kept: Rules, tonight: Rules) -> str:
    """That a resumed game keeps its house rules, if tonight's differ."""
    differing = [
        f"{name.replace('_', ' ')}: {value}" for name, value in vars(kept).items() if value != vars(tonight)[name]
    ]
    return (
        f"This game keeps its own house rules ({', '.join(differing)}); yours apply from the next." if differing else ""
    )


def sides(seat: Seat) -> str:
    return "left and right" if seat in ("left", "right") else "near and far"


def if_seated(call: calls.SeatsMatter, seat: Seat, words: Words) -> str:
    cases = [
        f"{'a draw' if result == 'draw' else f'a win for {words.whom(result)}'}, if you sit {sides(edge)}"
        for result, edge in ((call.as_assumed, seat), (call.crosswise, moved_round(seat, 1)))
        if result
    ]
    return f"That is {', or '.join(cases)}. {seat_question(words)}"


def seat_question(words: Words) -> str:
    where = "do you" if words.person else f"does {words.short(Player.A)}"
    return f"I can't tell from your hands, so where {where} sit? Answer on the screen."


def start(state: SeatedState, score: Score | None) -> str:
    """Who is to make a game's first move."""
    if state.setup.opponent:
        return own_moves.start(state.setup)
    return score.start if score else "Either player may start."


def sequel(seated: SeatedCall, state: SeatedState, words: Words, score: Score | None = None) -> str:
    """What depends on the game as it stands: why it has ended, or what the players are to do next."""
    match call := seated.call:
        case calls.Restored() | calls.Resynced() | calls.Amended() | calls.TakenBack(repair=()) if (
            not state.game.outcome
        ):
            return words.turn(call.player if isinstance(call, calls.TakenBack) else _next_after(call, state))
        case calls.NewGame():
            return own_moves.opening(state.setup) if state.setup.opponent else start(state, score)
        case calls.Prompted():
            return prompts.advice(call, state, words)
        case calls.Won():
            return endings.cause(state.latest_game, words)
        case calls.OpponentChanged():
            return own_moves.introduction(state.setup, words)
        case calls.SeatsMatter():
            return if_seated(call, state.seat, words)
    return ""


def _next_after(call: calls.Call, state: SeatedState) -> Player | None:
    if isinstance(call, calls.Resynced | calls.Amended):
        return None if call.guessed else call.player
    return state.game.now.to_move


def _takeback(call: calls.TakenBack, words: Words) -> str:
    done = "undone" if call.seen or call.undone else "taken back"
    if call.turns > 1:
        return f"{number(call.turns).capitalize()} moves were {done}."
    if call.undone and call.undone != "move":
        again = ", so the foul stands again" if isinstance(call.stands, calls.FoulCalled) else ""
        return f"{_UNDONE.get(call.undone, _UNCHECKED)} was undone{again}."
    return f"{capitalised(words.whose(call.player))} move was {done}." if call.player else f"The last move was {done}."


def _players(call: calls.PlayersChanged, words: Words) -> str:
    parts = [
        f"{words.name(player) if name else f'Player {player}'} plays {words.colour(player)}."
        if colour
        else f"Player {player} is {words.name(player)}."
        for player, name, colour in zip(Player, call.names, call.colours, strict=True)
        if (name or colour) and player.opponent is not words.person
    ]
    if words.person and dict(zip(Player, call.colours, strict=True))[words.person.opponent]:
        parts.append(f"I play {words.colour(words.person.opponent)}.")
    return " ".join(parts) or "The players go by their colours."
