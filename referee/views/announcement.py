"""The one place where a call or a remark becomes an event."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from referee.game import calls
from referee.game.phases import Repairing
from referee.game.state import GameState
from referee.rules.position import Player, Squares, differences
from referee.rules.seats import moved_round
from referee.rules.steps import steps_of
from referee.views import amendments, fouls, obstacles, own_moves, remarks, sentences, speech
from referee.views.advice import Score
from referee.views.event import Event
from referee.views.seating import SeatedCall, SeatedState, seated, seated_call
from referee.views.status import Suggestion, suggestion_status
from referee.views.words import Instruction, Words, joined

_PUBLIC = ("player", "move", "position", "reason", "squares")  # the fields that go from any call to its event
_UNSPOKEN = (calls.PlayersChanged, calls.OpponentChanged, calls.RulesChanged, calls.SeatsChanged)
_Fields = dict[str, Any]


def event(said: calls.Call | remarks.Remark, state: GameState, score: Score | None = None) -> Event:
    """The event for what was said. `state` is the one that it led to, and `score` the evening's by then."""
    if isinstance(said, remarks.Remark):
        return _assembled(said.t, **_remark_fields(said, seated(state)))
    return seated_event(seated_call(said, state), seated(state), score)


def seated_event(said: SeatedCall, state: SeatedState, score: Score | None = None) -> Event:
    call = said.call
    words = Words.under(state.setup).at(state.on_mat)
    if isinstance(call, calls.SeatsChanged):  # the seat is given as the picture shows it now
        call = structs.replace(call, seat=moved_round(call.seat, -state.sight.camera_turns))
        said = SeatedCall(call)
    replaced = amendments.entry_of(call, state).replaced if isinstance(call, calls.Amended) else ()
    lead = joined(sentences.summary(said, words, state.viewer, replaced), sentences.sequel(said, state, words, score))
    fields = {name: getattr(call, name) for name in _PUBLIC if hasattr(call, name)}
    fields |= {"event": public_kind(call), "lead": lead} | _own_fields(call, state, words)
    if isinstance(call, calls.MovePlayed):
        fields["lead"] = joined(lead, own_moves.overruled(call, state.game))
    if isinstance(call, calls.Won | calls.Drawn) and score:
        fields["lead"] = joined(lead, score.message)
        fields["score"] = {player.value: wins for player, wins in score.wins.items()}
    spoken = _spoken(call, fields, state, words)
    if "choices" not in fields:  # one question at a time
        spoken = speech.with_seat_question(spoken, words)
    return _assembled(call.t, spoken=spoken, **fields)


def public_kind(call: calls.Call) -> str:
    """A call's `event`. An amendment is a resync, so that a reader that knows nothing of them keeps the position."""
    return "resync" if isinstance(call, calls.Amended) else call.kind


def _own_fields(call: calls.Call, state: SeatedState, words: Words) -> _Fields:
    """The fields that aren't the call's own as they stand."""
    briefly = words.at(None)  # a repair's step keeps to its length, so it points at the screen
    match call:
        case calls.FoulCalled(reason, _, _, player, steps, to_move):
            repair = briefly.instructions(steps, player or to_move)
            return {"headline": fouls.headline(reason, player, words), "repair": repair}
        case calls.MoveAsked(player, move):
            # Its move is made at once if the mat already shows it.
            before = state.position if state.game.asked else state.game.turns[-2].position
            return {"repair": words.at(before).instructions(steps_of(before, player, move), None)}
        case calls.RepairChanged(steps, seen, "other-move"):
            prompt = {"event": "pending", "reason": "other-move", "squares": differences(seen, state.goal)}
            return prompt | {"repair": briefly.instructions(steps, None), "steps_said": 1}
        case calls.RepairChanged() if state.goal != state.position and state.asked_steps_left:
            return {"repair": words.instructions(state.asked_steps_left, None), "steps_said": 1}
        case calls.RepairChanged(steps) if steps:
            return {"repair": briefly.instructions(steps, state.viewer), "steps_said": 1}
        case calls.TakenBack(repair=steps) if steps:
            return {"repair": briefly.instructions(steps, state.viewer)}
        case calls.Resynced(guessed=True):
            return {"guessed": True}
        case calls.Amended():
            return amendments.fields(call, amendments.entry_of(call, state))
        case calls.Unclear(choices=choices) if choices:
            return {"choices": choices}
        case calls.SeatsChanged(seat):
            return {"seat": seat}
        case calls.SeatsMatter():
            return {"event": "unclear", "reason": "unsure", "squares": ()}
        case calls.PlayersChanged() | calls.OpponentChanged():
            colours = {player.value: words.colour(player) for player in Player if state.setup.colour_of(player)}
            names = {player.value: words.name(player) for player in Player}
            return {"event": "players", "player": None, "colours": colours, "names": names}
    return {}


def _spoken(call: calls.Call, fields: _Fields, state: SeatedState, words: Words) -> str:
    """What the players need to hear. They have seen a move for themselves, and a repair comes a step at a time."""
    if isinstance(call, _UNSPOKEN):
        return ""
    if isinstance(call, calls.MovePlayed):
        return _after_move(call, state, words)
    lead: str = fields["lead"]
    steps = [each.step for each in fields.get("repair", ())]
    done = len(state.phase.done) if isinstance(state.phase, Repairing) else 0
    if isinstance(call, calls.FoulCalled):
        return joined("Foul.", lead, speech.repair(steps, 0, words, call.player or call.to_move, speech.PUT_BACK))
    if isinstance(call, calls.MoveAsked) and not state.game.asked:  # the mat showed it already
        return ""
    if steps and steps[0].number:
        return joined(lead, speech.move(steps, words, None))
    return joined(lead, speech.repair(steps, done, words, state.viewer))


def _after_move(call: calls.MovePlayed, state: SeatedState, words: Words) -> str:
    now = state.game.now
    is_handing_over = call.player is state.setup.referee_plays and now.position == call.position
    goes_on = not state.setup.rules.outcome(call.position, call.player)
    ends_foul = _ends_foul(call, state) and goes_on
    return joined(
        "That is a legal move, so play on." if ends_foul else "",
        own_moves.overruled(call, state.game),
        sentences.REPETITION if call.repeated and goes_on else "",
        "Your turn." if is_handing_over and goes_on else "",
    )


def _ends_foul(call: calls.MovePlayed, state: SeatedState) -> bool:
    """Whether the move was made from a foul, so that the players may be waiting for the repair's next step."""
    listed = (
        each for each in reversed(state.game.log) if each.is_pictured and not isinstance(each, calls.RepairChanged)
    )
    return next(listed, None) == call and isinstance(next(listed, None), calls.FoulCalled)


def _suggestion_fields(suggestion: Suggestion, state: SeatedState) -> _Fields:
    shown = suggestion_status(suggestion, state)
    choice = suggestion.choice
    fields = {"event": suggestion.kind, "player": suggestion.player, "move": choice.move, "position": choice.position}
    if state.on_mat != state.position:
        return fields | {"lead": "Good.", "repair": shown.steps, "spoken": joined("Good.", shown.spoken)}
    why = suggestion.rule if suggestion.kind == "hint" else ""  # the coach's rules are events of their own
    return fields | {"lead": shown.headline, "repair": shown.steps, "spoken": joined(shown.spoken, why)}


def _remark_fields(remark: remarks.Remark, state: SeatedState) -> _Fields:
    match remark:
        case remarks.MatFound(marks=marks):
            return {"event": "ready", "lead": obstacles.READY, "marks": marks, "spoken": ""}
        case remarks.SightRegained(status=now):
            return {
                "event": "visible",
                "lead": joined("I can see the mat again.", (now.spoken or now.headline) if now else ""),
            }
        case remarks.MoveSuggested(suggestion=suggestion):
            return _suggestion_fields(suggestion, state)
        case remarks.Coached(text=text):
            return {"event": "coach", "lead": text}
        case remarks.SetChecked(reason=reason, text=text, is_verdict=is_verdict):
            return {"event": "set-checked" if is_verdict else "set-check", "reason": reason, "lead": text}
        case remarks.RuleTaught(text=text):
            return {"event": "lesson", "lead": text}
        case remarks.ReviewFound(review=review) if point := review.turning_point:
            fields = {"ply": point.ply, "player": point.player, "move": point.better, "position": point.before}
            return fields | {"event": "review", "lead": review.message, "repair": point.steps, "steps_said": 0}
        case remarks.ReviewFound(review=review):
            return {"event": "review", "lead": review.message}
    assert isinstance(remark, remarks.Warned)
    return {"event": "warning", "lead": remark.text}


def _assembled(
    t: float,
    lead: str,
    repair: Sequence[Instruction] | None = None,
    steps_said: int | None = None,
    squares: Squares | None = None,
    spoken: str | None = None,
    **fields: Any,
) -> Event:
    """The event whose message is the lead and then the steps, or only the first so many."""
    return Event(
        t=t,
        lead=lead,
        spoken=lead if spoken is None else spoken,
        message=joined(lead, *(step.message for step in (repair or ())[:steps_said])),
        repair=None if repair is None else [step.public for step in repair],
        squares=None if squares is None else tuple(squares),
        **fields,
    )
