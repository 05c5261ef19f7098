"""The state that the page draws. Points are shares of the picture's width and height."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict

from referee.demo import RECORDING
from referee.server import game_views
from referee.server.game_views import View
from referee.server.pairing import Pairing
from referee.server.sessions import Sessions
from referee.views.colours import names as colour_names
from referee.views.event import Event
from referee.views.obstacles import ADVICE
from referee.vision.observer import Overlay, Point


def page(sessions: Sessions, pairing: Pairing | None) -> View:
    shown, phone = sessions.shown, sessions.phone
    state, score, review = shown.session.state, shown.session.score, shown.session.review
    ended = state.game if state.can_undo or not state.previous else state.previous
    overlay = shown.session.observer.overlay(state.on_mat)
    return {
        "moment": state.moment,
        "session": shown.key,
        "status": game_views.status(state, shown.session.hint),
        "canHint": not shown.session.match.hints.refusal(state),
        "score": score and {"text": score.text, "message": score.message},
        "review": review and game_views.short_review(review, ended.setup),
        "board": game_views.board(state) | {"round": overlay.round_tiles},
        "history": game_views.history(state.game),
        "picture": None if shown.session.picture is None else _picture(overlay),
        "gamesPlayed": state.game_number,
        "source": _source(sessions),
        "phone": pairing
        and {
            "url": pairing.url,
            "chosen": phone is not None and not sessions.recording,
            "sender": phone and phone.sender,
            "overdue": phone is not None and phone.overdue,
        },
        "notices": shown.notices,
        "unfinished": sessions.unfinished and sessions.unfinished.name,
        "settings": _settings(sessions),
    }


def call(event: Event) -> View:
    """The words stop at the first step of a repair, as the next is given when that one is done."""
    lead, step, _ = event.message.partition(event.repair[0]["message"]) if event.repair else (event.message, "", "")
    return {"event": event.event, "words": lead + step}


def _source(sessions: Sessions) -> View | None:
    shown = sessions.shown
    if (source := shown.source) is None:
        return None
    return {
        "name": "the demo" if source.name == str(RECORDING) else source.name,
        "live": source.live,
        "ended": not shown.playing,
        "paused": source.paused,
        "played": source.seconds and round(min(1, shown.session.t / source.seconds), 2),
        "camera": sessions.camera.identity if sessions.camera and not sessions.recording else None,
    }


def _settings(sessions: Sessions) -> View:
    state, saved = sessions.shown.session.state, sessions.settings
    called = colour_names(*(name.colour for name in state.names))
    return {
        "names": [asdict(name) | {"called": word} for name, word in zip(state.names, called, strict=True)],
        "rules": asdict(state.setup.rules),
        "switches": {"move_sound": saved.move_sound, "hints": sessions.shown.session.match.hints.allowed},
        "opponent": state.setup.opponent,
        "refereeStarts": state.setup.referee_starts,
        "streams": saved.streams,
    }


def _picture(overlay: Overlay) -> View:
    width, height = overlay.size_wh

    def shares(points: Iterable[Point]) -> list[Point]:
        return [(round(x / width, 3), round(y / height, 3)) for x, y in points]

    if not overlay.marks:
        return {"size": overlay.size_wh, "glimpsed": shares(overlay.glimpsed)}
    return {
        "size": overlay.size_wh,
        "marks": shares(overlay.marks),
        "tops": shares(overlay.tops),
        "edges": shares(overlay.edges),
        "spacing": round(overlay.spacing_px / width, 3),
        "squash": round(overlay.squash, 2),
        "advice": [ADVICE[each] for each in overlay.advice],
    }
