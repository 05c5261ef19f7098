import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee import InputError, Move, Player, Position, Rules, Square
from referee.rules.position import turned
from tests.support.players import any_rules, games


def count_games(rules, depth):
    reached, player, counts = Counter([Position()]), Player.A, []
    for _ in range(depth):
        following = Counter()
        for position, ways in reached.items():
            if not rules.outcome(position, player.opponent):
                for _, after in rules.moves(position, player):
                    following[after] += ways
        counts.append(following.total())
        reached, player = following, player.opponent
    return counts


def play(rules, moves):
    position, mover = Position(), Player.B
    for text in moves.split():
        mover = mover.opponent
        position = dict(rules.moves(position, mover))[Move.parse(text)]
    return rules.outcome(position, mover)


@pytest.mark.parametrize("plies", [4, pytest.param(6, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("rules", "counts"),
    [
        (Rules(), [9, 81, 921, 10_809, 149_065, 2_115_308]),
        (Rules(backtrack="no-reverse"), [9, 81, 921, 10_617, 141_141, 1_886_796]),
        (Rules(backtrack="no-revisit"), [9, 81, 921, 10_617, 141_141, 1_886_540]),
        (Rules(height="carried"), [9, 81, 921, 10_809, 149_065]),
    ],
)
def test_move_counts_match_the_exhaustive_solution(rules, counts, plies):
    assert count_games(rules, len(counts[:plies])) == counts[:plies]


@pytest.mark.parametrize(("both_lines", "winner"), [("mover", "A"), ("opponent", "B"), ("draw", None)])
def test_both_lines_at_once(both_lines, winner):
    assert play(Rules(both_lines=both_lines), "b3 c1 b2 c1 c1 c3 c1-c2-c1-b1").winner == winner


def test_a_player_with_no_move_loses():
    outcome = play(Rules(), "b3 a1 b3 a1-b1 b3 b1-b2 b1 b2-b3 b1 b1")
    assert (outcome.winner, outcome.reason) == ("B", "no-move")


@pytest.mark.parametrize(
    ("position", "straight", "bent"),
    [
        ("A,.,./A,.,./A,.,.", True, True),
        (".,A,./A,A,./A,.,.", False, True),
        (".,.,./A,A,A/.,.,.", False, False),
        (".,.,A/.,A,./A,.,.", False, False),
    ],
)
def test_what_counts_as_a_line(position, straight, bent):
    assert bool(Rules().outcome(Position.parse(position), Player.A)) == straight
    assert bool(Rules(line="bent").outcome(Position.parse(position), Player.A)) == bent


def test_a_carried_stack_may_not_pass_over_a_tall_one():
    position, walk = Position.parse(".,.,./.,.,./AA,BBBB,."), Move.parse("a1-b1-c1")
    assert walk in dict(Rules().moves(position, Player.A))
    assert walk not in dict(Rules(height="carried").moves(position, Player.A))


def test_notation_reads_from_rank_three_and_from_the_bottom():
    position = Position.parse(".,AB,./.,.,B/A,.,.")
    assert (position[Square.b3], position[Square.c2], position[Square.a1]) == ("AB", "B", "A")
    assert position.in_hand(Player.A) == 3


def test_case_and_spaces_do_not_matter():
    assert str(Position.parse(" . , a b , . / ., ?b,* /\tA,.,.\r\n")) == ".,AB,./.,?B,*/A,.,."
    assert str(Move.parse(" A1 - a2-B2 ")) == "a1-a2-b2"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (".,.,./.,.,.", "three ranks"),
        (".,.,./.,./.,.,.", "Rank 2"),
        (".,.,./.,C,./.,.,.", "b2"),
        ("A" * 10**6, "limit"),
    ],
    ids=["ranks", "files", "tile", "length"],
)
def test_a_bad_position_names_the_cause_and_the_place(text, cause):
    with pytest.raises(InputError, match=cause):
        Position.parse(text)


def test_an_unknown_house_rule_is_refused():
    with pytest.raises(InputError, match="straight, bent"):
        Rules(line="wiggly")


@given(st.text("AaB.,/*?-b123 \n\0é", max_size=30) | st.from_regex(r"([AB?.*]{0,2}[,/]){8}[AB.]", fullmatch=True))
def test_any_text_is_read_or_refused(text):
    for kind in (Position, Move):
        try:
            parsed = kind.parse(text)
        except InputError:
            continue
        assert kind.parse(str(parsed)) == parsed


@given(any_rules, st.data())
def test_moves_do_not_depend_on_the_seat(rules, data):
    position, player = data.draw(games(rules))
    assert {turned(after, 1) for _, after in rules.moves(position, player)} == {
        after for _, after in rules.moves(turned(position, 1), player)
    }


def test_the_rules_need_no_opencv():
    code = "import referee, sys; referee.Rules(); print('cv2' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
