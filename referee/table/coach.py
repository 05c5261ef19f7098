"""A first game, taught aloud: a move for each turn, and each rule when it first matters."""

from __future__ import annotations

from collections.abc import Iterable

from referee.game.phases import FoulStanding, InPlay
from referee.game.state import GameState
from referee.judge.commands import ChooseSeat
from referee.rules.position import NEIGHBOURS, Player, Square, tile_count
from referee.rules.seats import moved_round
from referee.rules.slips import Reason
from referee.table import syllabus
from referee.table.guide import Guide, question
from referee.views import coaching, fouls, lessons
from referee.views.lessons import Topic
from referee.views.remarks import Coached, Remark, RuleTaught
from referee.views.seating import SeatedState, seated
from referee.views.status import Status, Suggestion
from referee.views.words import Words, joined

_EDGES = (Square.b1, Square.c2, Square.b3, Square.a2)  # anticlockwise from rank 1, as the seats are


class Coach:
    """It only speaks. The game is an ordinary one, which is judged and saved like any other."""

    def __init__(self, guide: Guide) -> None:
        self.is_on = False
        self.last_game: int | None = None  # the number of the one that it saw to its end
        self.seed = ""  # for choosing between equally good moves
        self._guide = guide
        self._taught: dict[Topic, str] = {}  # in the words that were used, as a house rule may change
        self._fouls: set[Reason] = set()
        self._spoken_for: object = None
        self._opening: Status | None = None

    def start(self) -> None:
        self.is_on = True
        self._taught = {}
        self._fouls = set()
        self._spoken_for = None

    def stop(self) -> None:
        self.is_on = False
        self._guide.drop("coach")

    def seat(self, state: GameState) -> ChooseSeat | None:
        """A's seat, if the opening that was asked for has just been played: each tile lies at its owner's edge."""
        if not self.is_on or self._spoken_for == question(state) or len(state.game.turns) != len(coaching.OPENINGS) + 1:
            return None
        position = seated(state).position
        for turns, edge in enumerate(_EDGES):
            if position[edge] == Player.A and position[edge.turned(2)] == Player.B:
                is_known = state.setup.first_rank is (Player.B if turns == 2 else Player.A) and turns % 2 == 0
                is_contradicted = state.setup.seats_sure and turns % 2 == 1
                return None if is_known or is_contradicted else ChooseSeat(moved_round(state.seat, turns))
        return None

    def collect(self, state: GameState, t: float) -> list[Remark]:
        """What there is to say, once for each point of the game."""
        if not self.is_on or state.paused:
            return []
        if isinstance(state.phase, FoulStanding):
            return self._explain(state.phase.foul.reason, state, t)
        if state.game.outcome:
            return self._finish(seated(state), t)
        if not isinstance(state.phase, InPlay):
            self._opening = None
            return []
        if self._spoken_for == question(state) and (self._opening or self._guide.suggestion(state)):
            return []
        self._spoken_for = question(state)
        return self._lead(seated(state), t)

    def status(self, state: GameState) -> Status | None:
        """The opening move that is asked for, which has no square until the seats are known."""
        return self._opening if self.is_on and self._spoken_for == question(state) else None

    def _lead(self, state: SeatedState, t: float) -> list[Remark]:
        turns = state.game.turns
        welcome = [] if self._taught else [coaching.WELCOME]
        topics = {Topic.TURN, Topic.LINE} | _topics_so_far(state)
        if state.is_under_way:
            topics.add(Topic.SQUARES)
        self._opening = None
        if _is_opening(state):
            rules = self._teach(topics, state)
            asked = coaching.OPENINGS[len(turns) - 1]
            self._opening = Status("coach", asked, joined(*rules), spoken=asked)
            return [*(RuleTaught(t, text) for text in (*welcome, *rules)), Coached(t, asked)]
        player = state.hinted_player
        rules = self._teach(topics | syllabus.topics_of_position(state.position, player, state.setup.rules), state)
        choice = syllabus.suggest(turns, player, state.setup.rules, _topics_so_far(state), f"{self.seed} {len(turns)}")
        if choice:
            rules += self._teach(syllabus.topics_of_move(state.position, choice.move), state)
            is_safe = syllabus.is_safe(choice.position, player, state.setup.rules)
            lead = coaching.suggestion(choice.move, player, Words.under(state.setup), is_safe=is_safe)
            self._guide.give(Suggestion("coach", player, choice, lead, joined(*rules)), state)
        else:  # the game is over, and the judge has yet to say so
            self._opening = Status("playing", Words.under(state.setup).turn(player))
        return [RuleTaught(t, text) for text in (*welcome, *rules)]

    def _explain(self, reason: Reason, state: GameState, t: float) -> list[Remark]:
        if reason in self._fouls:
            return []
        self._fouls.add(reason)
        return [RuleTaught(t, fouls.rule(reason, state.setup.rules))]

    def _finish(self, state: SeatedState, t: float) -> list[Remark]:
        self.stop()
        self.last_game = state.game_number
        used = self._teach(_topics_so_far(state), state)
        left = self._teach(Topic, state)
        texts = (*used, *([coaching.RULES_LEFT] if left else []), *left, coaching.FAREWELL)
        return [RuleTaught(t, text) for text in texts]

    def _teach(self, topics: Iterable[Topic], state: GameState) -> list[str]:
        """The words for those of these topics that have not been told."""
        wanted = set(topics)
        texts = {topic: lessons.text(topic, state.setup.rules) for topic in Topic if topic in wanted}
        new = [text for topic, text in texts.items() if self._taught.get(topic) != text]
        self._taught |= texts
        return new


def _is_opening(state: SeatedState) -> bool:
    """Whether the game is at the start, or at a first move that may have been the one asked for."""
    count = len(state.game.turns) - 1
    on_edges = sum(bool(state.position[square]) for square in NEIGHBOURS[Square.b2])
    return count < len(coaching.OPENINGS) and count == tile_count(state.position) == on_edges


def _topics_so_far(state: SeatedState) -> set[Topic]:
    """Those of the moves that have been made, as the players may have found their own."""
    return {topic for before, _, move, _ in state.game.moves for topic in syllabus.topics_of_move(before, move)}
