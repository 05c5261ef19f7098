"""Random evenings of play, fouls, bad views, commands, kills and resumes, and what must hold through all of them."""

import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from msgspec import structs

from referee import InputError, Player, Position, Square
from referee.game.phases import Astray, Clearing, InPlay, Over, SettingUp
from referee.game.rotation import rotated
from referee.game.setup import Name
from referee.game.state import GameState
from referee.judge import commands
from referee.rules.position import could_be, tile_count, with_stack
from referee.rules.relations import is_possible
from referee.rules.rules import results
from referee.rules.seats import SEATS
from referee.rules.slips import slips
from referee.storage.record import Record
from referee.storage.store import last_unfinished
from referee.views.replay import rows
from referee.views.seating import seated, seated_game
from referee.views.status import status
from referee.vision.observation import Blind, Busy, Obstacle
from tests.support.players import FAR, NEAR, Party, any_rules, line_of, sighting

pytestmark = pytest.mark.slow

picks = st.integers(0, 10_000)  # an index into whatever can be done at the time
hands = st.sampled_from([0j, NEAR, FAR, 1])
squares = st.sampled_from(Square)
any_command = st.one_of(
    st.sampled_from([commands.Allow(), commands.Undo(), commands.StartAgain(), commands.ChangeCamera()]),
    st.builds(commands.ChooseSeat, st.sampled_from([*SEATS, None])),
    st.builds(commands.ChooseRules, any_rules),
    st.builds(commands.Rename, st.tuples(*[st.builds(Name, st.sampled_from(["", "Ann", "Red"]))] * 2)),
)
_REMINDERS = {"repair", "pending"}
STARTS = [
    "",
    "b2 b2 a1",
    "a1 c3 a2 c2",
    "a1 c3 a2 c2 a3",
    "b1 b2 b3 a1 b2",
    "b3 c1 b2 c1 c1 c3",
    "b3 a1 b3 a1-b1 b3 b1-b2 b1 b2-b3 b1",
]


def picked(options, pick):
    options = list(options)
    return options[pick % len(options)] if options else None


def _standing(state):
    """All that a pause or a restart must leave as it is."""
    game = state.game
    return game.turns, game.result, game.setup, type(state.phase), state.on_mat, state.repair


def _kind(call):
    if getattr(call, "undone", None):
        return "undo"
    return "corrected" if getattr(call, "cause", None) == "corrected" else call.kind


class Evening(RuleBasedStateMachine):
    """`mat` is what is really on the mat."""

    games = None

    @initialize(start=st.sampled_from(STARTS), seat=st.sampled_from(["near", "near", None]))
    def sit_down(self, start, seat):
        self.games = Path(tempfile.mkdtemp())
        self.table = Party(*line_of(start), games=self.games, seat=seat, hands=True, rate=2)
        self.mat, self.before, self.closed = self.state.position, self.state, {}

    def teardown(self):
        if self.games:
            self.table.host.close()
            shutil.rmtree(self.games)

    @property
    def state(self):
        return self.table.state

    def in_order(self):
        return type(self.state.phase) is InPlay and self.state.sight.in_order and self.state.position == self.mat

    def put(self, position, seconds=3, **how):
        self.mat = position or self.mat
        return self.table.make(self.mat, seconds, **how)

    def legal(self):
        now, rules = self.state.game.now, self.state.setup.rules
        return [after for mover in now.movers for after in results(rules, self.mat, mover)]

    @rule(pick=picks, hand=hands)
    def move(self, pick, hand):
        watched, after = self.in_order(), picked(self.legal(), pick)
        said = self.put(after, hand=hand)
        if watched and after:
            assert "illegal" not in said
            assert self.state.position == after

    @rule(pick=picks, hand=hands, reaches=st.integers(1, 3), dark_s=st.sampled_from([0, 0, 4]))
    def foul(self, pick, hand, reaches, dark_s):
        watched, now = self.in_order() and not self.state.game.result, self.state.game.now
        after = picked(
            (each for each in slips(self.state.setup.rules, self.mat, now.movers) if tile_count(each) < 12), pick
        )
        self.table.cover_lens(dark_s)
        said = self.put(after, 6, hand=hand, reaches=reaches)
        if watched and after:
            assert said, "a foul was passed without a word"
            assert not now.to_move or "couldn't see" not in self.table.last.message
            assert "move" not in said or "takeback" in said or "resync" in said or reaches > 1 or dark_s

    @precondition(lambda self: self.state.repair and self.state.on_mat == self.mat)
    @rule()
    def do_the_next_step(self):
        step, paused = self.state.repair[0], self.state.paused
        assert paused or "illegal" not in self.put(step.applied(self.mat))

    @rule(pick=picks)
    def go_back(self, pick):
        self.put(picked((turn.position for turn in self.state.game.turns[:-4:-1]), pick))

    @precondition(lambda self: isinstance(self.state.phase, Over) and self.state.position == self.mat)
    @rule(command=st.none() | any_command)
    def lift_the_winning_tile(self, command):
        if command:
            self.press(command)
            self.invariants_hold()
        self.put(self.state.game.turns[-2:][0].position)

    @precondition(lambda self: self.in_order() or isinstance(self.state.phase, Over | Clearing))
    @rule(pick=picks, most=st.integers(1, 12))
    def clear_tile_by_tile(self, pick, most):
        for _ in range(min(most, tile_count(self.mat))):
            square = picked((square for square in Square if self.mat[square]), pick := pick // 2 + 1)
            assert not {"illegal", "move"} & set(self.put(with_stack(self.mat, square, self.mat[square][:-1])))

    @rule(square=squares, how=st.sampled_from(["covered", "unknown", "stray", "strange", "weak"]), pick=picks)
    def move_while_it_sees_badly(self, square, how, pick):
        watched, after = self.in_order(), picked(self.legal(), pick)
        seen = self.mat = after or self.mat
        if how == "covered":
            seen = with_stack(seen, square, "*")
        elif how == "unknown":
            seen = Position(tuple("?" * (len(stack) - 1) + stack[-1:] for stack in seen.stacks))
        flaw = {"stray": {"strays": (square,)}, "strange": {"strange": square.name}, "weak": {"sureness": 1.5}}
        said = self.table.make(seen, 7, **flaw.get(how, {}))
        if watched and after:
            assert "illegal" not in said
            assert said or how in ("covered", "strange") or could_be(self.state.position, after)

    @rule(views=st.lists(st.sampled_from([*map(Blind, Obstacle), Busy()]), min_size=1, max_size=3))
    def lose_sight(self, views):
        """The longest that it may keep silent is 15 s of a hand and 5 s more."""
        self.table.reach()
        seconds = 21 if Busy() in views else 5.5
        said = [kind for n in range(int(2 * seconds)) for kind in self.table.wait(views[n % len(views)], 0.5)]
        excused = Busy() in views and isinstance(self.state.phase, Astray | Over)
        assert excused or "unclear" in said or self.before.sight.unclear
        assert set(said) <= {"unclear", "visible"}

    @rule(command=any_command)
    def press(self, command):
        before = self.state
        try:
            self.table.tell(command)
        except InputError:
            assert self.state is before
        if isinstance(command, commands.ChangeCamera):  # or the next change would rightly count as unseen
            self.table.reach()
            self.table.wait(sighting(self.mat), 3)

    @rule(pick=picks, command=st.none() | any_command)
    def pause(self, pick, command):
        self.table.tell(commands.Pause())
        assert self.put(picked(self.legal(), pick)) == []
        if command:
            self.press(command)
            self.invariants_hold()
        self.table.tell(commands.Pause(False))
        assert "illegal" not in self.table.wait(sighting(self.mat), 4)

    @precondition(lambda self: self.is_settled())
    @rule(kill=st.booleans())
    def pause_over_an_untouched_mat(self, kill):
        was = self.state
        self.table.tell(commands.Pause())
        self.table.wait(sighting(self.mat), 2)
        if kill and was.game.moves:
            self.kill_and_resume()
        else:
            self.table.tell(commands.Pause(False))
            assert set(self.table.wait(sighting(self.mat), 4)) <= _REMINDERS
        assert _standing(self.state) == _standing(was)

    def is_settled(self):
        """Whether the referee has said all there is to say of this mat."""
        state = self.state
        is_seen = state.sight.in_order or (isinstance(state.phase, Astray) and not state.sight.unclear)
        return is_seen and state.on_mat == self.mat and not self.table.host.table.judge.memory.strays

    @precondition(lambda self: is_possible(self.mat))
    @rule(to_move=st.sampled_from(Player))
    def correct(self, to_move):
        self.table.tell(commands.Correct(rotated(self.mat, self.state.setup.quarters), to_move))
        assert self.state.position == self.mat

    @rule()
    def kill_and_resume(self):
        was, folder = self.state, self.table.host.store.folder
        is_settled = self.is_settled()
        if isinstance(was.phase, SettingUp):
            was = replace(was, phase=was.phase.saved)
            is_settled = False
        if not was.game.moves:
            folder = None
        self.table.kill()
        self.table = Party(games=self.games, resume=folder, seat=None, bare=False, rate=2)
        if folder:
            assert last_unfinished(self.games) != folder  # while it is open
        self.before = self.state
        said = self.table.wait(sighting(self.mat), 4)
        if folder and is_settled:
            assert set(said) <= _REMINDERS
            assert _standing(self.state) == _standing(was)

    @invariant()
    def invariants_hold(self):
        before, state = self.before, self.state
        self.results_stand(before, state)
        self.the_record_replays(state)
        assert status(seated(state)).headline
        assert all(line.message for line in rows(seated_game(state.game)))
        self.before = state

    def results_stand(self, before, state):
        game = state.game if state.game_number == before.game_number else state.previous
        assert game.log[: len(before.game.log)] == before.game.log or state.game_number > before.game_number + 1
        since = set(map(_kind, game.log[len(before.game.log) :]))
        if (
            before.game.result
            and not since & {"move", "resync", "corrected", "amendment", "undo"}
            and state.game_number <= before.game_number + 1
        ):
            assert replace(game.setup, names=before.game.setup.names) == before.game.setup
            assert game.result == before.game.result or (game.result and "takeback" in since)  # to an earlier win
        if before.game.outcome and not game.result and state.game_number <= before.game_number + 1:
            assert since & {"undo", "takeback", "corrected", "amendment"}, "a win went that nobody took back"
        for path in set(self.games.glob("*/game.json")) - {(self.table.host.store.folder or Path()) / "game.json"}:
            assert self.closed.setdefault(path, path.read_bytes()) == path.read_bytes()

    def the_record_replays(self, state):
        if folder := self.table.host.store.folder:
            replayed = GameState.replayed(Record.load(folder).game.log)
            state = replace(state, phase=state.phase.saved) if isinstance(state.phase, SettingUp) else state
            assert [structs.replace(call, t=0) for call in replayed.game.log] == [
                structs.replace(call, t=0) for call in state.game.log
            ]
            assert (type(replayed.phase), replayed.on_mat, replayed.repair) == (
                type(state.phase),
                state.on_mat,
                state.repair,
            )
        else:
            assert not state.game.has_moves


TestEvening = Evening.TestCase
# Shrinking an evening takes minutes. For a deeper search, set EVENINGS to a few thousand.
TestEvening.settings = settings(
    max_examples=int(os.environ.get("EVENINGS", 30)), stateful_step_count=20, phases=[Phase.generate]
)
