"""The packed move generator, against the public one and the counts from an exhaustive solution."""

from collections import Counter
from functools import cache

import pytest

from referee import Player, Position, Rules
from referee.engine.generator import DRAWN, GOES_ON, LOST, WON, generator_for
from referee.engine.packed_position import SIDES, TOPS, canonical, pack
from referee.rules.position import EMPTY, turned
from tests.support.solver import EVERY_RULES, SOME_RULES, name_of, random_positions


@pytest.mark.parametrize(
    ("rules", "count"),
    [
        *(pytest.param(rules, 4, id=f"{name_of(rules)}-4") for rules in SOME_RULES),
        *(pytest.param(rules, 50, id=f"{name_of(rules)}-50", marks=pytest.mark.slow) for rules in EVERY_RULES),
    ],
)
def test_moves_and_endings_agree_with_the_public_rules(rules, count):
    generator = generator_for(rules)
    for position, player in random_positions(rules, count, seed=count):
        side = SIDES.index(player)
        packed = pack(position)
        afters = Counter(after for _, after in rules.moves(position, player))
        assert Counter(generator.children(*packed, side, every_path=True)) == {pack(p): n for p, n in afters.items()}
        assert set(generator.children(*packed, side)) == set(map(pack, afters))
        outcomes = {pack(after): rules.outcome(after, player) for after in afters}
        for (stacks, summary), outcome in outcomes.items():
            ending = generator.endings[side][summary & TOPS]
            if outcome and outcome.reason == "line":
                assert ending == {player: WON, player.opponent: LOST, None: DRAWN}[outcome.winner]
            else:
                assert (ending, generator.can_move(stacks, summary, 1 - side)) == (GOES_ON, outcome is None)
        won = any(outcome and outcome.winner is player for outcome in outcomes.values())
        assert generator.wins_at_once(*packed, side) == won, position


@pytest.mark.parametrize(
    ("rules", "counts"),
    [
        (Rules(), [9, 81, 921, 10_809, 149_065, 2_115_308, 34_473_322]),
        (Rules(backtrack="no-reverse"), [9, 81, 921, 10_617, 141_141, 1_886_796, 28_114_028]),
        (Rules(backtrack="no-revisit"), [9, 81, 921, 10_617, 141_141, 1_886_540, 28_095_836]),
        (Rules(height="carried"), [9, 81, 921, 10_809, 149_065, 2_115_308, 34_467_858]),
    ],
)
@pytest.mark.parametrize("deepest", [5, pytest.param(7, marks=pytest.mark.slow)])
def test_move_sequences_from_the_empty_mat_are_counted_exactly(rules, counts, deepest):
    generator = generator_for(rules)

    @cache
    def sequences(packed, side, plies):
        children = list(generator.children(*packed, side, every_path=True))
        if plies == 1:
            return len(children)
        endings = generator.endings[side]
        in_play = ((stacks, summary) for stacks, summary in children if endings[summary & TOPS] == GOES_ON)
        return sum(sequences(child, 1 - side, plies - 1) for child in in_play)

    assert [sequences(pack(EMPTY), 0, plies) for plies in range(1, deepest + 1)] == counts[:deepest]


@pytest.mark.parametrize(("height", "wins"), [("carried", True), ("resting", False)])
def test_a_stack_is_walled_in_only_where_carried_tiles_count(height, wins):
    rules = Rules(height=height)
    assert (rules.outcome(Position.parse(".,.,./A,.,./BBBBB,A,."), Player.A) is not None) == wins
    assert generator_for(rules).wins_at_once(*pack(Position.parse(".,.,./A,.,./BBBBB,.,.")), 0) == wins


def test_mirror_images_share_a_key_and_a_quarter_turn_does_not():
    def key(position):
        stacks, _ = pack(position)
        return canonical(stacks)

    position = Position.parse("AB,.,./B,A,./.,BB,A")
    for image in (".,.,AB/.,A,B/A,BB,.", ".,BB,A/B,A,./AB,.,.", "A,BB,./.,A,B/.,.,AB"):
        assert key(Position.parse(image)) == key(position)
    assert key(turned(position, 1)) != key(position)
