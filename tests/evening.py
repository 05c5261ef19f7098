"""A whole session played with made-up observations, and no pictures."""

import time
from unittest.mock import Mock

from playing import EMPTY, Players, line_of, sighting

from referee import Player
from referee.messages.status import status
from referee.observation import Observation
from referee.session import Options, Session
from referee.sources.frames import Frame

A_WINS = "a1 c3 a2 c2 a3"


class Table(Players):
    """`picture` is what each frame shows, for the record's sake."""

    def __init__(self, seat="near", picture=None, **options):
        self.session, self.picture = Session(Options(seat=seat, **options)), picture
        self.session.observer = Mock(marks=(), appearance=None)
        super().__init__()

    @property
    def state(self):
        return self.session.state

    @property
    def status(self):
        return status(self.state)

    def step(self, given):
        if not isinstance(given, Observation):
            return self.session.obey(given)
        self.session.observer.reset_mock()
        self.session.observer.see.return_value = given
        return self.session.see(Frame(given.t, self.picture))

    def latest(self, kind):
        return next(event for event in reversed(self.events) if event.event == kind)

    def game(self, moves=A_WINS, starter=Player.A):
        self.play(*line_of(moves, starter))
        return self

    def clear(self):
        assert "new-game" in self.make(EMPTY)

    def until(self, kind):
        """Shows the mat as it is, until a search in the background has answered."""
        deadline = time.monotonic() + 60
        while kind not in self.wait(sighting(self.state.on_mat), 0.1):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return self.latest(kind)
