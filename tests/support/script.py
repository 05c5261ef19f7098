"""Games that are built from calls, to test how those are shown without the judge's reasoning."""

from dataclasses import replace
from datetime import UTC, datetime

from msgspec import structs

from referee import Move, Player, Position, Rules
from referee.game import calls
from referee.game.rotation import rotated
from referee.game.setup import Setup
from referee.game.state import GameState
from referee.judge import commands
from referee.judge.judge import Judge
from referee.rules.position import NO_SQUARES
from referee.rules.repair import plan
from referee.rules.slips import Reason
from referee.rules.turn import Turn
from referee.storage.record import Record
from referee.views.announcement import event
from referee.views.seating import seated
from referee.views.status import status
from tests.support.players import BLUE, RED


class Script:
    """Its arguments are in the players' notation. The seat is one at which the judge's own squares differ."""

    def __init__(self, moves="", seat="left", first_rank=Player.A):
        setup = Setup(seat=seat, certainty="told", first_rank=first_rank, colours=(RED, BLUE))
        self.state, self.t = GameState.under(setup).logged(calls.Begun()), 0.0
        self.play(moves)

    @property
    def record(self):
        """Each call has a picture, named by its place in the log."""
        game = self.state.game
        pictures = {index: f"{index:03}.jpg" for index, call in enumerate(game.log) if call.t}
        return Record(game, datetime(2026, 12, 30, 19, 30, tzinfo=UTC), pictures)

    @property
    def position(self):
        return seated(self.state).position

    @property
    def status(self):
        return status(seated(self.state))

    def call(self, call):
        """Returns its event."""
        self.t += 2
        call = structs.replace(rotated(call, -self.state.setup.quarters), t=self.t)
        self.state = self.state.after(call)
        if isinstance(call, calls.Unclear):
            self.state = replace(self.state, sight=replace(self.state.sight, unclear=call))
        return event(call, self.state)

    def play(self, moves):
        for turn in self.turns(moves, len(self.state.game.turns)):
            self.call(calls.MovePlayed(turn.mover, turn.move, turn.position))

    def turns(self, moves, kept):
        turn, turns = seated(self.state).game.turns[kept - 1], []
        for move in map(Move.parse, moves.split()):
            mover = turn.to_move or Player.A
            turns.append(turn := Turn(dict(Rules().moves(turn.position, mover))[move], mover.opponent, move))
        return tuple(turns)

    def foul(self, seen):
        """Returns its place in the log."""
        seen = Position.parse(seen)
        self.call(calls.FoulCalled(Reason.DIAGONAL, NO_SQUARES, seen, Player.A, plan(seen, self.position)))
        return len(self.state.game.log) - 1

    def amend(self, kept, moves="", withdrawn=(), turns=()):
        turns = turns or self.turns(moves, kept)
        now = turns[-1] if turns else seated(self.state).game.turns[kept - 1]
        return self.call(calls.Amended(now.position, now.to_move or Player.A, not now.to_move, kept, turns, withdrawn))

    def undo(self):
        judge = Judge(self.state)
        judge.step(commands.Undo())
        self.state = judge.state


class ScriptedJudge:
    """Shows a script's state, and only notes the commands that it is `told`."""

    def __init__(self, script):
        self.script = script
        self.memory = Judge(script.state).memory
        self.told = []

    @property
    def state(self):
        return self.script.state

    @property
    def equipment(self):
        return {"judge": lambda _: self}

    def step(self, given):
        if isinstance(given, commands.Command):
            self.told.append(given)
        return []
