"""The opponent's three levels. The benchmark plays the full matches."""

import pytest

from referee import InputError, Player, Position, Rules
from referee.benchmark.search import matches, play, solved_positions
from referee.engine import LEVELS, Budget, opponent_move
from referee.rules.position import EMPTY
from tests.support.solver import SOME_RULES, name_of, random_positions, value_after

SOLVED = solved_positions()
THREAT = Position.parse("A,.,./A,.,./.,.,B")


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_takes_a_win_at_once(level):
    for seed, solved in enumerate(SOLVED[:20]):
        assert solved.is_proved_by(opponent_move(solved.position, solved.player, level, seed=seed))


def test_hard_plays_a_best_move_in_what_it_can_prove():
    for seed, solved in enumerate(SOLVED[20:140:20]):
        assert solved.is_proved_by(opponent_move(solved.position, solved.player, "hard", seed=seed)), solved


def test_medium_always_blocks_a_line_and_easy_only_sometimes():
    def blocks(level):
        afters = (opponent_move(THREAT, Player.B, level, seed=seed).position for seed in range(20))
        return sum(value_after(Rules(), after, Player.B, 2) == 0 for after in afters)

    assert 5 < blocks("easy") < blocks("medium") == 20


def test_easy_does_not_finish_the_other_players_line():
    position = Position.parse("A,.,./A,.,./AB,.,.")
    afters = (opponent_move(position, Player.B, "easy", seed=seed).position for seed in range(30))
    assert not any(Rules().outcome(after, Player.B) for after in afters)


@pytest.mark.parametrize("rules", SOME_RULES, ids=name_of)
def test_its_moves_are_legal_under_the_house_rules(rules):
    for level, (position, player) in zip(LEVELS, random_positions(rules, 3), strict=True):
        choice = opponent_move(position, player, level, rules, seed=0, budget=Budget(hard_nodes=1000))
        assert (choice.move, choice.position) in rules.moves(position, player)


def test_a_seed_repeats_a_move_and_other_seeds_vary_it():
    def openings():
        return [opponent_move(EMPTY, Player.A, "easy", seed=seed).move for seed in range(10)]

    assert openings() == openings()
    assert len(set(openings())) > 3


def test_an_unknown_level_is_refused_with_the_choices():
    with pytest.raises(InputError, match="easy, medium, hard, but not 'expert'"):
        opponent_move(EMPTY, Player.A, "expert")


def test_players_take_turns_to_start():
    first_moves = [play("easy", "random", seed).moves[0] for seed in range(2)]
    assert [player for _, player, _ in first_moves] == [Player.A, Player.B]


@pytest.mark.slow
def test_each_level_beats_the_one_below_even_with_hard_on_a_small_budget():
    assert [row["won"] >= 7 for row in matches(10, Budget(hard_nodes=5000))] == [True] * 3
