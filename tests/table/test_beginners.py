"""Whole games by ear, played by people who know no rule."""

from itertools import pairwise
from random import Random

import pytest

from referee import Player, Position, Rules, Square
from referee.game.rotation import rotated
from referee.judge import commands
from referee.rules.rules import CHOICES
from referee.rules.slips import PATIENT, slips
from referee.views.seating import seated
from tests.support.beginners import SEATS, Beginners, Sitting
from tests.support.players import line_of

TROUBLE = {"illegal", "pending", "unclear", "takeback", "resync", "restored", "warning"}
TENS = [range(first, first + 10) for first in range(0, 100, 10)]
FALSE_LINES = ("a1 b1 c1", "a2 b2 c2", "a3 b3 c3", "a1 b2 c3", "a3 b2 c1")
NO_MOVE, HEIGHT, SINGLE, LANDING, OWNER, DIRECTION = RULES = (
    "a player with no move loses",
    "A walk may not make a stack of more than five",
    "A single tile may walk",
    "A walk may land on other stacks",
    "A line wins for its owner, whoever made it",
    "Diagonal and sideways lines don't count",
)


def beginners(seed, *, alone=False):
    """Half have house rules, half stop in their walks, and a fifth have hands that don't show where they sit."""
    chance = Random(seed)
    house = {name: chance.choice([each for each in values if each != "draw"]) for name, values in CHOICES.items()}
    sitting = Sitting(Rules(**house) if seed % 2 else Rules())
    sitting.table.coach.seed = sitting.table.opponent.seed = str(seed)
    starts = alone and chance.random() < 0.5
    seat, style = chance.choice(list(SEATS)), chance.choice(["reach", "reach", "hold", "rest"])
    sitting.tell(commands.StartGame("easy", starts) if alone else commands.StartGame(coached=True))
    return Beginners(sitting, seat, style, alone=alone, own="B" if starts else "A", shows_hands=chance.random() < 0.8)


def assert_won_without_trouble(people):
    state = people.sitting.state
    assert (state.game.result.winner is not None, state.position) == (True, people.mat)
    assert not TROUBLE & {event.event for event in people.sitting.events}


def deciding(before, player, move, after, rules):
    """The rules that decided something about a move: which there were to choose from, this one, and what came of it."""
    origin, *path = move.path
    outcome = rules.outcome(after, player)
    full = [square for square in Square if len(before[square]) == 5]
    tops = [{after[Square[name]][-1:] for name in line.split()} for line in FALSE_LINES]
    decided = {
        HEIGHT: any(
            before[start].endswith(player) and abs(start.file - end.file) + abs(start.rank - end.rank) == 1
            for start in Square
            for end in full
        ),
        SINGLE: len(path) == 1,
        LANDING: any(before[square] for square in path if square is not origin),
        DIRECTION: not outcome and ({"A"} in tops or {"B"} in tops),
        OWNER: outcome and outcome.winner is player.opponent,
        NO_MOVE: outcome and outcome.reason == "no-move",
    }
    return {rule for rule, applies in decided.items() if applies}


def assert_each_rule_is_taught_in_time(sitting, *, obedient):
    """A rule is heard before the move that rests on it, if that could be foreseen, and otherwise straight after."""
    game = seated(sitting.state).game
    moves = [n for n, event in enumerate(sitting.events) if event.event == "move"]
    after_the_fact = {DIRECTION} if obedient else {DIRECTION, SINGLE, LANDING}
    for (made, next_made), played in zip(pairwise([*moves, None]), game.moves, strict=True):
        for rule in deciding(*played, game.setup.rules):
            heard = sitting.events[: next_made if rule in after_the_fact else made]
            assert any(rule in event.spoken for event in heard), (rule, played)
    lessons = [event.spoken for event in sitting.events if event.event == "lesson"]
    assert [sum(rule in lesson for lesson in lessons) for rule in RULES] == [1] * len(RULES)


@pytest.mark.parametrize("seeds", TENS, ids=str)
def test_two_beginners_are_coached_to_a_win(seeds):
    for seed in seeds:
        people = beginners(seed)
        people.play_out()
        assert_won_without_trouble(people)
        assert_each_rule_is_taught_in_time(people.sitting, obedient=True)
        assert "screen" not in " ".join(people.sitting.heard)


@pytest.mark.parametrize("seeds", TENS, ids=str)
def test_a_beginner_with_hints_plays_the_referee_to_a_win(seeds):
    for seed in seeds:
        people = beginners(seed, alone=True)
        people.play_out()
        assert_won_without_trouble(people)
        assert "Referee" not in " ".join(people.sitting.heard)


@pytest.mark.parametrize(
    ("moves", "rule"),
    [
        ("b3 a1 b3 a1-b1 b3 b1-b2 b1 b2-b3 b1 b1", NO_MOVE),
        ("a1 c3 a1-b1", SINGLE),
        ("a1 b1 a1-b1", LANDING),
        ("a1 a1 a1 a1 a1 b1 c3 b1-b2", HEIGHT),
        ("a1 c1 b2 c2 c3", DIRECTION),
        ("b2 c3 a1 b1 b1 c2 b1-c1-b1", OWNER),
    ],
)
def test_players_who_choose_their_own_moves_hear_each_rule_in_time(moves, rule):
    sitting = Sitting(Rules(), "near")
    sitting.tell(commands.StartGame(coached=True))
    people = Beginners(sitting, "near", "reach", shows_hands=False)
    for position in line_of(moves):
        people.stray(Position.parse(position), "A")
    game = sitting.state.game
    assert rule in deciding(*game.moves[-1], Rules())
    people.play_out()
    assert_each_rule_is_taught_in_time(sitting, obedient=False)


def after_step(mat, step):
    return step.applied(mat)


@pytest.mark.parametrize("seed", range(12))
def test_beginners_are_led_back_from_a_foul_of_their_own(seed):
    people, chance = beginners(seed), Random(seed)
    sitting = people.sitting
    while len(sitting.state.game.turns) < 3 + seed % 6 or sitting.state.on_mat != sitting.state.position:
        people.act()
    now = seated(sitting.state).game.now
    found = slips(sitting.state.setup.rules, now.position, now.movers)
    fouls = [mat for mat, each in found.items() if all(slip.reason not in PATIENT for slip in each)]
    people.stray(rotated(mat := chance.choice(fouls), -sitting.state.setup.quarters), now.to_move)
    if sitting.last.choices:  # a stack's height may have been misread, so it asks before it accuses
        sitting.tell(commands.Answer(mat))
    assert sitting.last.spoken == sitting.table.display().status.rule
    people.play_out()
    trouble = [event.event for event in sitting.events if event.event in TROUBLE - {"unclear"}]
    is_legal_on_the_way = any("That is a legal move" in each for each in sitting.heard)
    assert trouble == (["illegal"] if is_legal_on_the_way else ["illegal", "restored"])
    assert sitting.state.position == people.mat


@pytest.mark.parametrize("seat", SEATS)
def test_the_opening_shows_where_the_players_sit(seat):
    sitting = Sitting(Rules())
    sitting.tell(commands.StartGame(coached=True))
    people = Beginners(sitting, seat, "reach", shows_hands=False)
    people.act()
    people.act()
    assert (sitting.state.seat, sitting.state.setup.first_rank) == (seat, Player.A)
