"""Reviews: which moves are mistakes, and which one is the turning point."""

from functools import partial

import pytest

from referee import Move, Player, Position, Rules, engine
from referee.benchmark.search import play, solved_positions
from referee.engine.mistakes import Analysis
from referee.rules.position import EMPTY
from tests.support.solver import value, value_after

A, B = Player
BUDGET = engine.Budget(review_nodes=5000)
review = partial(engine.review, budget=BUDGET)


def game(start, player, text):
    position = Position.parse(start)
    for move in map(Move.parse, text.split()):
        yield position, player, move
        position = dict(Rules().moves(position, player))[move]
        player = player.opponent


def mistakes(found):
    return [(each.ply, each.mistake, str(each.better), each.plies) for each in found.moves if each.mistake]


def test_passing_up_a_win_at_once_is_a_mistake_even_if_the_win_is_kept():
    assert value_after(Rules(), Position.parse("A,.,A/A,.,A/.,B,."), A, 3) == 97
    assert mistakes(review(game("A,.,A/A,.,./.,B,.", A, "c2"))) == [(1, "missed-win", "a1", 1)]


def test_the_best_move_of_a_solved_position_is_never_a_mistake():
    for solved in solved_positions()[:120:6]:
        move = next(move for move, after in Rules().moves(solved.position, solved.player) if after in solved.best)
        assert review([(solved.position, solved.player, move)]).turning_point is None, solved


def test_a_slower_win_is_no_mistake_and_a_win_let_go_is():
    start = "A,.,./B,BABB,./B,A,."
    assert mistakes(review(game(start, A, "b1-b2"))) == []
    assert mistakes(review(game(start, A, "a2"))) == [(1, "missed-win", "b2", 3)]


def test_leaving_a_line_open_allows_a_win_and_is_the_turning_point():
    found = review(game("B,ABA,./.,AB,./.,A,.", B, "a2 b2"))
    assert mistakes(found) == [(1, "allowed-win", "b1", 1)]
    point = found.turning_point
    assert (point.ply, point.player, point.kind) == (1, B, "allowed-win")
    assert (str(point.before), str(point.better)) == ("B,ABA,./.,AB,./.,A,.", "b1")


def test_a_game_already_lost_has_no_mistake_but_still_a_move_to_talk_about():
    found = review(game("A,.,./A,.,./B,.,BB", B, "c2 a1"))
    assert mistakes(found) == []
    assert (found.turning_point.ply, found.turning_point.kind) == (1, "hastened-loss")


def test_the_losers_missed_win_outranks_later_mistakes():
    found = review(game("A,.,B/A,.,B/.,.,.", B, "b1 b2 b3 a1"))
    assert [(ply, kind, plies) for ply, kind, _, plies in mistakes(found)] == [(n, "missed-win", 1) for n in (1, 2, 3)]
    assert (found.turning_point.ply, found.turning_point.player) == (3, B)


def test_the_turning_point_is_found_without_searching_the_opening():
    analysis = Analysis(game(str(EMPTY), A, "a1 c3 a2 c2 b1 c1"), Rules(), BUDGET)
    assert analysis.turning_point().ply == 5
    assert list(analysis.blame) == [5]


def test_it_follows_the_house_rules():
    moves = list(game("A,.,./A,A,./BBBBB,.,.", A, "c3"))
    assert mistakes(review(moves, Rules(line="bent"))) == [(1, "missed-win", "b1", 1)]
    assert review(moves).moves[0].plies != 1


def test_a_move_that_cannot_be_judged_is_listed_and_not_blamed():
    open_line = Position.parse("A,.,./A,.,./.,B,B")
    moves = [(open_line, A, Move.parse("a3-c1")), (Position.parse("A,.,./A,*,./.,B,B"), A, Move.parse("c3"))]
    found = review([*moves, (open_line, A, Move.parse("c3"))])
    assert [(each.ply, each.mistake) for each in found.moves] == [(1, None), (2, None), (3, "missed-win")]


def test_with_buried_tiles_in_doubt_only_a_win_at_once_is_missed():
    assert mistakes(review(game("A,.,?B/A,.,./.,.,.", A, "b2"))) == [(1, "missed-win", "a1", 1)]
    assert mistakes(review(game("A,.,?B/A,.,./.,.,.", B, "b2"))) == []


def test_a_game_with_nothing_to_say():
    assert review([]).moves == ()
    assert review([(EMPTY, A, Move.parse("b2"))]).turning_point is None


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_a_whole_games_short_wins_agree_with_a_plain_solver(seed):
    moves, winner = play("easy", "random", seed)
    found = review(moves)
    for (before, player, move), each in zip(moves, found.moves, strict=True):
        afters = dict(Rules().moves(before, player))
        best = value(Rules(), before, player, 3)
        played = value_after(Rules(), afters[move], player, 3)
        if (best == 99 and played != 99) or (best > 0 > played):
            assert each.mistake == "missed-win"
        if each.mistake:
            assert value_after(Rules(), afters[each.better], player, 3) >= played
            assert afters[each.better] != afters[move]
    assert found.turning_point.player is winner.opponent
    assert engine.turning_point(moves, budget=BUDGET) == found.turning_point
