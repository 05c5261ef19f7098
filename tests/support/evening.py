"""A whole session played with made-up observations, and no pictures."""

import json
import time

from click.testing import CliRunner

from referee import Player, Position, Square
from referee.cli.main import referee
from referee.judge import commands
from referee.rules.repair import Step
from tests.support import players
from tests.support.players import EMPTY, line_of, sighting

A_WINS = "a1 c3 a2 c2 a3"
MISSED = "a1 c3 a2 c2 b1 c1"  # A could have won on move 5


def after(position, step):
    """The position once a step of an event's repair has been done."""
    ends = (Square.__members__.get(step[end]) for end in ("from", "to"))
    return Step(*ends, step["tiles"]).applied(Position.parse(str(position)))


def command(*arguments, budget=players.SMALL_BUDGET):
    """Runs in this process, so an error comes as itself. `lines` has the JSON."""
    done = CliRunner().invoke(referee, list(map(str, arguments)), catch_exceptions=False, obj=budget)
    done.lines = [json.loads(line) for line in done.stdout.splitlines()] if "--json" in arguments else []
    return done


class Evening(players.Party):
    @property
    def display(self):
        return self.host.table.display()

    def hint(self):
        (event,) = self.host.step(commands.AskHint())
        return event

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
