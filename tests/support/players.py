"""Games and made-up observations, for tests that use no pictures."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from referee import Move, Player, Position, Rules, Square
from referee.common.frame import Frame
from referee.engine import Budget
from referee.game.rotation import rotated
from referee.game.setup import Setup
from referee.game.state import GameState
from referee.host.host import Host
from referee.host.options import Equipment, Options
from referee.judge import commands
from referee.judge.judge import Judge
from referee.rules.rules import CHOICES
from referee.views.announcement import event
from referee.views.seating import seated
from referee.views.status import status
from referee.vision.observation import (
    MOST_RISE,
    Blind,
    Busy,
    Comparison,
    Evidence,
    Observation,
    Obstacle,
    Overlay,
    Reach,
    Sighting,
)

any_rules = st.builds(Rules, **{name: st.sampled_from(values) for name, values in CHOICES.items()})

SMALL_BUDGET = Budget(hint_nodes=2_000, hard_nodes=2_000, review_nodes=2_000, review_plies=3)
RED, BLUE = (200, 30, 30), (30, 60, 200)
NEAR, FAR = -1j, 1j  # where A's and B's hands come from
EMPTY = ".,.,./.,.,./.,.,."
OPENING = (".,.,./.,.,./A,.,.", ".,.,B/.,.,./A,.,.")
DIAGONAL = ".,.,B/.,A,./.,.,."
TOWER = (".,.,./.,.,./A,.,.", ".,.,./.,.,./AB,.,.", ".,.,./.,.,./ABA,.,.", ".,.,B/.,.,./ABA,.,.")
WIN = (*OPENING, ".,.,B/A,.,./A,.,.", ".,.,B/A,.,B/A,.,.", "A,.,B/A,.,B/A,.,.")


@st.composite
def games(draw, rules):
    """A position in an unfinished game, and the player to move."""
    random = draw(st.randoms(use_true_random=True))
    position, player = Position(), random.choice(list(Player))
    for _ in range(random.randrange(16)):
        _, after = random.choice(list(rules.moves(position, player)))
        if rules.outcome(after, player):
            break
        position, player = after, player.opponent
    return position, player


def line_of(moves, player=Player.A):
    """The positions after each of these moves."""
    position, positions = Position(), []
    for text in moves.split():
        position = dict(Rules().moves(position, player))[Move.parse(text)]
        positions, player = [*positions, str(position)], player.opponent
    return positions


def evidence(stack, sureness, strange=False):
    if stack == "*":
        return Evidence((0.0,) * 8, 0.0, ((0.0,) * 5,) * 8, covered=True)
    heights = tuple(min(sureness * abs(height - len(stack)), sureness + 2) for height in range(8))
    buried = [0.0 if tile == "?" else sureness / 2 * (1 if tile != stack[-1] else -1) for tile in stack[-2::-1]]
    top = sureness * {"A": 1, "B": -1}.get(stack[-1:], 0)
    return Evidence(heights, top, (tuple([*buried, *[0.0] * 5][:5]),) * 8, strange=strange)


def sighting(position, sureness=12.0, weak=None, strange="", **more):
    """`weak` gives some squares, by name, another sureness. `*` is a covered square."""
    stacks = Position.parse(str(position)).stacks
    squares = (evidence(stacks[n], (weak or {}).get(n.name, sureness), n.name in strange) for n in Square)
    return Sighting(tuple(squares), **more)


class Scenes:
    """Numbers sightings and compares each square with its last picture, as vision does."""

    def __init__(self):
        self.number, self.pictured, self.last = 0, [None] * 9, (None, None, None)

    def compared(self, view, reaches):
        if not isinstance(view, Sighting):
            self.last = (None, None, None)
            return view
        looks, earlier_reaches, shown = self.last
        if looks == vars(view) and reaches == earlier_reaches:
            return shown
        # Another look with no hand between is at the same scene.
        if looks is None or reaches != earlier_reaches or self.is_over:
            self.number, self.is_over, self.earlier = self.number + 1, False, list(self.pictured)
        squares = tuple(map(self.with_comparison, view.squares, self.earlier))
        self.pictured = [then if seen.hidden else seen for seen, then in zip(view.squares, self.earlier, strict=True)]
        self.last = (vars(view), reaches, replace(view, squares=squares, scene=self.number))
        return self.last[2]

    @staticmethod
    def with_comparison(seen, then):
        """It is as sure that a square has changed, or has not, as it is of the square's height."""
        if then is None or seen.hidden or seen.comparison:
            return seen
        sureness = min(sorted(seen.heights)[1], 12)
        now, before = ((each.heights.index(0), each.top > 0, each.top < 0) for each in (seen, then))
        comparison = Comparison(sureness if now == before else -sureness)
        if now[0] and before[0]:
            rise = max(-MOST_RISE, min(now[0] - before[0], MOST_RISE))
            costs = tuple(sureness / 3 * abs(each - rise) for each in range(-MOST_RISE, MOST_RISE + 1))
            comparison = replace(comparison, rises=costs)
        return replace(seen, comparison=comparison)


def near_seated(rules=None):
    """With A nearest the camera, so that the judge's squares are the players' own."""
    return GameState.under(Setup(rules=rules or Rules(), seat="near", certainty="told", first_rank=Player.A))


class Players:
    """Two people in front of a judge. Each method returns the kinds of event that it caused, but for `players`."""

    def __init__(self, *positions, rules=None, rate=10, state=None, bare=True, hands=False):
        self.judge, self.rate, self.hands = Judge(state or near_seated(rules)), rate, hands
        self.t, self.reaches, self.events, self.introductions = 0.0, (), [], []
        self.colours, self.scenes = (RED, BLUE), Scenes()
        if bare:
            self.wait(sighting(EMPTY), 1)
        self.play(*positions)

    @property
    def state(self):
        return self.judge.state

    @property
    def position(self):
        return str(self.state.position)

    @property
    def status(self):
        return status(seated(self.state))

    @property
    def last(self):
        return self.events[-1]

    def step(self, given):
        return [event(call, self.state) for call in self.judge.step(given)]

    def tell(self, given):
        said = self.step(given)
        if not isinstance(given, Observation):
            self.scenes.is_over = True
        self.introductions += [each for each in said if each.event == "players"]
        self.events += (said := [each for each in said if each.event != "players"])
        return [each.event for each in said]

    def wait(self, view, seconds):
        said, view = [], self.scenes.compared(view, self.reaches)
        for _ in range(round(seconds * self.rate)):
            self.t += 1 / self.rate
            said += self.tell(Observation(self.t, view, self.reaches, self.colours))
        return said

    def reach(self, hand=0j, near=None):
        number = self.reaches[-1].number + 1 if self.reaches else 1
        squares = frozenset(Square if near is None else (Square[name] for name in near.split()))
        self.reaches = (*self.reaches[-7:], Reach(number, hand, squares))

    def make(self, position, seconds=3, reaches=1, hand=0j, near=None, **how):
        for _ in range(reaches):
            self.reach(hand, near)
        return self.wait(Busy(), 1) + self.wait(sighting(position, **how), seconds)

    def play(self, *positions):
        for position in positions:
            hand = {"A": NEAR, "B": FAR}[self.state.game.now.to_move or "A"] if self.hands else 0j
            assert "move" in self.make(position, 1, hand=hand)

    def cover_lens(self, seconds):
        return self.wait(Blind(Obstacle.DARK), seconds)


class ScriptedObserver:
    """Stands in for vision: it sees what it is told to, and learns nothing."""

    marks, appearance, knows_the_table = ((0.0, 0.0),) * 9, None, False
    outline = np.int32([(0, 0), (9999, 0), (0, 9999)])
    learn = keep_scene = expect = retract = end_game = settle = change_camera = staticmethod(lambda *_, **__: None)

    def __init__(self, *_, **__):
        self.observation = None

    def see(self, *_):
        return self.observation

    def overlay(self, _):
        return Overlay((640, 360))


class Party(Players):
    """Players in front of a host, which saves their games. `equipment` changes its parts; the rest are its options."""

    def __init__(
        self,
        *positions,
        rate=10,
        bare=True,
        hands=False,
        video=None,
        picture=None,
        seat="near",
        equipment=None,
        **options,
    ):
        parts = Equipment(**{"observer": ScriptedObserver, "budget": SMALL_BUDGET} | (equipment or {}))
        self.host = Host(Options(seat=seat, equipment=parts, **options), video=video)
        self.picture = picture
        self.opening = self.host.step(commands.Collect())
        super().__init__(*positions, rate=rate, bare=bare, hands=hands)
        self.events[:0] = self.opening

    @property
    def state(self):
        return self.host.state

    def on_mat(self, position):
        """A position in the players' notation, as the camera sees it."""
        return rotated(position, -self.state.setup.quarters)

    def step(self, given):
        if not isinstance(given, Observation):
            return self.host.step(given)
        self.host.table.observer.observation = given
        return [each for each in self.host.step((Frame(given.t, self.picture),)) if each.event != "ready"]

    def kill(self):
        """As when the process dies: nothing more is written, and the system takes back its locks."""
        self.host.store.save = lambda: ""
        self.host.close()
