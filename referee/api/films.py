"""The games in a video, read as fast as they can be."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, fields, replace
from pathlib import Path

from referee.api.calibration import Calibration
from referee.common.errors import InputError
from referee.host.host import Host
from referee.host.options import Options
from referee.rules.rules import Rules
from referee.rules.seats import Seat
from referee.sources.recording import Recording
from referee.storage.library import PicturedGame
from referee.views.event import Event


@dataclass(frozen=True, kw_only=True)
class FilmOptions:
    seat: Seat | None = None
    side_view: Path | None = None
    side_seat: Seat | None = None
    calibration: Calibration | None = None
    debug: Path | None = None
    number: int | None = None  # which of its games, from 1; otherwise the longest
    progress: Callable[[float], object] | None = None  # is told the share that has been read

    def refuse(self, kind: str) -> None:
        """Raises InputError if any of these was given, as it would do nothing for this kind of game."""
        for name in (field.name for field in fields(self) if field.name != "progress"):
            if getattr(self, name) is not None:
                raise InputError(f"The option {name.replace('_', ' ')} is only for a video, and this is {kind}.")


def filmed_game(path: Path, rules: Rules, library: Path | None, film: FilmOptions) -> PicturedGame:
    """One of a video's games. Raises NotSeenError if its mat was never followed."""
    options = Options(
        rules=rules,
        seat=film.seat,
        side_seat=film.side_seat,
        calibration=film.calibration,
        games=library,
        debug=film.debug,
        pictures=True,
    )
    with ExitStack() as opened:
        main = opened.enter_context(Recording(path))
        if main.warning:  # it is a photo
            raise InputError(main.warning)
        side = opened.enter_context(Recording(film.side_view)) if film.side_view else None
        host = opened.enter_context(closing(Host(options, two_cameras=side is not None)))
        games = FilmGames(host)
        warnings = []
        for events in _steps(host, main, side, film.progress or (lambda _: None)):
            games.update()
            warnings += [event.message for event in events if event.event == "warning"]
    return _chosen(games.played() or [PicturedGame(host.store.record)], film.number, path, warnings)


def _steps(
    host: Host, main: Recording, side: Recording | None, progress: Callable[[float], object]
) -> Iterator[list[Event]]:
    for frames in host.frames(main, side):
        yield host.step(frames)
        progress(min(1.0, host.table.t / main.seconds) if main.seconds else 0.0)
    yield list(host.ending(main))
    progress(1.0)


class FilmGames:
    """Each game of a host as it last stood. The host's own store forgets all but the last two."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._by_number: dict[int, PicturedGame] = {}

    def update(self) -> None:
        state, store = self._host.state, self._host.store
        if state.previous and (cleared := self._by_number.get(state.game_number - 1)):
            record = replace(cleared.record, game=state.previous)
            self._by_number[state.game_number - 1] = replace(cleared, record=record)
        if state.game.has_moves:
            self._by_number[state.game_number] = PicturedGame(store.record, store.record_folder, store.unsaved_pictures)

    def played(self) -> list[PicturedGame]:
        return [game for game in self._by_number.values() if game.record.game.moves]


def _chosen(games: list[PicturedGame], number: int | None, path: Path, warnings: list[str]) -> PicturedGame:
    lengths = [len(game.record.game.moves) for game in games]
    if number and number > len(games):
        raise InputError(f"{path} has no game number {number}: I found {sum(map(bool, lengths))}.")
    if not number:
        number = lengths.index(max(lengths)) + 1
        if len(games) > 1:
            warnings.append(f"{path} holds {len(games)} games. This is the longest, number {number}.")
    return replace(games[number - 1], warnings=tuple(warnings))
