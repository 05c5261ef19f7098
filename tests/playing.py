"""Games and made-up sightings, for tests that use no pictures."""

from hypothesis import strategies as st

from referee import Player, Position, Rules, Square
from referee.judge.judge import Judge
from referee.rules.rules import CHOICES
from referee.sighting import Blind, Busy, Evidence, Sighting

any_rules = st.builds(Rules, **{name: st.sampled_from(values) for name, values in CHOICES.items()})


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


def evidence(stack, sureness):
    if stack == "*":
        return Evidence((0.0,) * 8, 0.0, ((0.0,) * 5,) * 8)
    heights = tuple(min(sureness * abs(height - len(stack)), sureness + 2) for height in range(8))
    buried = [0.0 if tile == "?" else sureness / 2 * (1 if tile != stack[-1] else -1) for tile in stack[-2::-1]]
    top = sureness * {"A": 1, "B": -1}.get(stack[-1:], 0)
    return Evidence(heights, top, (tuple([*buried, *[0.0] * 5][:5]),) * 8)


def sighting(position, sureness=12.0, weak=None, **more):
    """`weak` gives some squares, by name, another sureness."""
    stacks = Position.parse(str(position)).stacks
    return Sighting(tuple(evidence(stacks[n], (weak or {}).get(n.name, sureness)) for n in Square), **more)


class Players:
    """Two people in front of a judge. Each method returns the kinds of event that it caused."""

    def __init__(self, *positions, rules=None, rate=10, **options):
        self.judge, self.rate = Judge(rules or Rules(), **options), rate
        self.t, self.reaches, self.events = 0.0, 0, []
        if not options:
            self.wait(sighting(Position()), 1)
        for position in positions:
            assert self.make(position)[0] == "move"

    @property
    def position(self):
        return str(self.judge.sheet.now.position)

    @property
    def last(self):
        return self.events[-1]

    def wait(self, observation, seconds):
        count = len(self.events)
        for _ in range(round(seconds * self.rate)):
            self.t += 1 / self.rate
            self.events += self.judge.see(self.t, observation, self.reaches)
        return [event.event for event in self.events[count:]]

    def make(self, position, seconds=3, reaches=1, **how):
        self.reaches += reaches
        return self.wait(Busy(), 1) + self.wait(sighting(position, **how), seconds)

    def cover_lens(self, seconds):
        return self.wait(Blind("Uncover the camera."), seconds)
