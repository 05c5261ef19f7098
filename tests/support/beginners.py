"""People who know no rule and never look at the screen. They do what they hear, word for word.

Nothing here asks the referee's code what a sentence means, or what is legal.
"""

import re

from referee import Player, Position
from referee.common.frame import Frame
from referee.game.setup import Setup
from referee.game.state import GameState
from referee.judge import commands
from referee.judge.judge import Judge
from referee.table.table import Table, TableConfig
from referee.vision.observation import Busy, Observation
from tests.support.players import BLUE, EMPTY, RED, SMALL_BUDGET, Players, ScriptedObserver, sighting

SEATS = {"near": -1j, "right": 1, "far": 1j, "left": -1}  # from the middle of the mat, as the camera sees it
SQUARES = [complex(right, away) for away in (-1, 0, 1) for right in (-1, 0, 1)]
ROUND = [-1 - 1j, -1, -1 + 1j, 1j, 1 + 1j, 1, 1 - 1j, -1j]  # clockwise
NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
COLOURS = {"Red": "A", "Blue": "B"}


class Sitting(Players):
    """Players in front of the core alone. `heard` is all that has been spoken."""

    def __init__(self, rules, seat=None):
        told = {"seat": seat, "certainty": "told", "first_rank": Player.A} if seat else {}
        state = GameState.under(Setup(rules=rules, **told))
        self.table = Table(Judge(state), ScriptedObserver(), config=TableConfig(budget=SMALL_BUDGET, reviews=False))
        self.heard = []
        super().__init__(rate=2, bare=False)
        self.colours = (None, None)  # each is seen once it has been played
        self.wait(sighting(EMPTY), 1)

    @property
    def state(self):
        return self.table.state

    def pause_on(self, mat):
        """Shows the mat after a reach, until something is said."""
        count = len(self.heard)
        self.colours = (RED, BLUE if "B" in str(mat) else self.colours[1])
        self.wait(Busy(), 0.5)
        view = sighting(mat)
        for _ in range(8 * self.rate):
            if len(self.heard) == count:
                self.wait(view, 1 / self.rate)
        self.wait(view, 1 / self.rate)

    def step(self, given):
        if isinstance(given, Observation):
            self.table.observer.observation = given
            given = (Frame(given.t, None),)
        said = [each for each in self.table.step(given) if each.event != "ready"]
        self.heard += [each.spoken for each in said if each.spoken]
        return said


class Beginners:
    """Red sits at `seat` and moves first, and Blue sits opposite. Against the referee there is one person, at `seat`.

    `style` is how they walk: in one "reach", or stopping after each tile to "hold" the rest or to "rest" it on the mat.
    """

    def __init__(self, sitting, seat, style, *, alone=False, own="A", shows_hands=True):
        self.sitting, self.style, self.alone, self.own, self.shows_hands = sitting, style, alone, own, shows_hands
        self.edges = {own: SEATS[seat], "AB".replace(own, ""): -SEATS[seat]}
        self.stacks = dict.fromkeys(SQUARES, "")
        self.actor, self.hand, self.here = own, "", None
        self.is_over = self.is_walking = False
        self._read = 0

    @property
    def mat(self):
        return Position(tuple(self.stacks.values()))

    def act(self):
        """Does what has been said since they last did anything."""
        heard = " ".join(self.sitting.heard[self._read :])
        self._read = len(self.sitting.heard)
        if re.search(r"\b(Red wins|Blue wins|You win|I win)( with a line|:)|it's a draw", heard):
            self.is_over = True
        elif "Answer on the screen." in heard:
            seat = next(name for name, edge in SEATS.items() if edge == self.edges["A"])
            self.sitting.tell(commands.ChooseSeat(seat))
        elif deeds := self._deeds(heard):
            self._do(deeds)
        elif self.alone and re.search(r"(Your turn|It is your turn|You start, with either colour)\.", heard):
            self.sitting.tell(commands.AskHint())
        else:
            raise AssertionError(f"Nothing to do after {heard!r}, with the mat at {self.mat}")

    def play_out(self):
        for _ in range(200):
            self.act()
            if self.is_over:
                return
        raise AssertionError("The game goes on and on.")

    def stray(self, mat, actor):
        """Leaves the mat so, of their own accord. `mat` is as the camera sees it."""
        self._read = len(self.sitting.heard)
        self.stacks, self.actor = dict(zip(SQUARES, mat.stacks, strict=True)), actor
        self.show()

    def show(self):
        """Takes the hand away, and waits for a word."""
        hand = self.edges[self.own if self.alone else self.actor] if self.shows_hands else 0j
        self.sitting.reach(hand)
        self.sitting.pause_on(self.mat)

    def _deeds(self, heard):
        """The last instruction, as the sentences that it is made of."""
        deeds = []
        for sentence in re.split(r"(?<=[.!?]) ", heard):
            if later := re.fullmatch(r"Leave the (?:next|last) on (.+)\.", sentence):
                deeds.append(f"leave the bottom tile on {later[1]}")
            elif first := re.fullmatch(_INSTRUCTION, sentence):
                whom, deed = first.groups()
                self.actor = {"First player": "A", "Red": "A", None: self.own}.get(whom, "B")
                deeds = [deed[0].lower() + deed[1:]]
        return deeds

    def _do(self, deeds):
        for deed in deeds if self.style == "reach" else deeds[:1]:
            for part in deed.split(", and "):
                self._do_part(part)
        if self.style == "rest" and self.is_walking and len(self.stacks[self.here] + self.hand) <= 6:
            self.stacks[self.here] += self.hand
            self.hand = ""
        self.show()

    def _do_part(self, part):
        self.is_walking = False
        if found := re.fullmatch(r"put (\w+) (of your|of my|of their|Red|Blue) tiles? on (.+)", part):
            other = "AB".replace(self.actor, "")
            colour = {"of your": self.actor, "of my": other, "of their": other, **COLOURS}[found[2]]
            self.stacks[self.find(found[3])] += colour * NUMBERS[found[1]]
        elif found := re.fullmatch(r"(?:take|lift) the top (\w+) off (.+)", part):
            self._lift(found[2], NUMBERS.get(found[1], 1))
        elif found := re.fullmatch(r"move the top (\w+) from (.+) to (.+)", part):
            self._carry(found[2], found[3], NUMBERS.get(found[1], 1))
        elif found := re.fullmatch(r"walk the single tile on (.+) to (.+)", part):
            assert len(self.stacks[self.find(found[1])]) == 1
            self._carry(found[1], found[2], 1)
        elif found := re.fullmatch(r"lift the whole stack on (.+)", part):
            self._lift(found[1], len(self.stacks[self.find(found[1])]))
        elif found := re.fullmatch(r"leave (?:the bottom tile|the last tile|the bottom one of them|it) on (.+)", part):
            self.here = self.find(found[1])
            self.stacks[self.here] += self.hand[0]
            self.hand = self.hand[1:]
            self.is_walking = True
        else:
            raise AssertionError(f"What does {part!r} mean?")

    def _lift(self, place, count):
        self.here = self.find(place)
        assert len(self.stacks[self.here]) >= count > 0
        self.stacks[self.here], self.hand = self.stacks[self.here][:-count], self.stacks[self.here][-count:]

    def _carry(self, source, target, count):
        self.here = self.find(source)
        end = self.find(target)
        self._lift(source, count)
        self.stacks[end] += self.hand
        self.hand = ""

    def find(self, place):
        """The one square that these words can mean."""
        edge = self.edges[self.actor]
        if place == "the centre":
            return 0j
        if place == "the middle X of the row nearest you":
            return edge
        if found := re.fullmatch(r"your (near|middle|far) (left|middle|right)", place):
            back = {"near": 1, "middle": 0, "far": -1}[found[1]]
            right = {"left": -1, "middle": 0, "right": 1}[found[2]]
            return edge * back + edge * 1j * right
        if found := re.fullmatch(r"the (?:next square|square (\d) places) (anti)?clockwise from (.+)", place):
            places = int(found[1] or 1) * (-1 if found[2] else 1)
            return ROUND[(ROUND.index(self.find(found[3])) + places) % len(ROUND)]
        if found := re.fullmatch(r"the (?:corner|edge square) across the mat from (.+)", place):
            return -self.find(found[1])
        if place == "there":
            return self.here
        (square,) = (square for square in ROUND if self._fits(square, place))
        return square

    def _fits(self, square, place):
        stack = self.stacks[square]
        kind = "corner" if square.real and square.imag else "edge square"
        top = {"A": "Red", "B": "Blue"}.get(stack[-1:])
        height = f"the {kind} that has {len(stack)} tiles"
        if len(stack) == 1:
            return place in (f"the {kind} that has one tile", f"the {kind} that has one {top} tile")
        return place in (height, f"{height} with {top} on top") if stack else place == f"the only empty {kind}"


_INSTRUCTION = (
    r"(?:(Red|Blue|First player|Second player|Now the other player): )?"
    r"((?i:put (?:one|two|three|four|five) |(?:take|move|lift) the top|lift the whole|walk the single"
    r"|leave the (?:bottom|last) tile on).+)\."
)
