"""Hints: proofs against solved positions and a plain solver, odd positions, and the command."""

import pytest

from referee import InputError, Player, Position, Rules
from referee.benchmark.search import solved_positions
from referee.engine import hint, prover
from referee.engine.candidates import candidates
from referee.engine.search import deepen
from referee.rules.position import EMPTY
from tests.support.footage import lines, referee
from tests.support.searching import EVERY_RULES, name_of, random_positions, value, value_after

SOLVED = solved_positions()


def hinted(text, player, rules=None, nodes=20_000):
    return hint(Position.parse(text), player, rules, seconds=None, nodes=nodes)


@pytest.mark.parametrize("plies", [*range(1, 5), *(pytest.param(n, marks=pytest.mark.slow) for n in (5, 6, 7))])
def test_every_solved_position_is_proved_with_its_length_and_a_best_move(plies):
    group = [solved for solved in SOLVED if solved.plies == plies]
    assert len(group) == 20
    for solved in group:
        answer = hint(solved.position, solved.player, seconds=None, nodes=100_000)
        assert solved.is_proved_by(answer), solved
        assert (answer.move, answer.position) in Rules().moves(solved.position, solved.player)


@pytest.mark.slow
@pytest.mark.parametrize("nodes", [0, 2500])
def test_a_search_cut_short_claims_nothing_wrong_and_does_not_lose_at_once(nodes):
    unknown = 0
    for solved in SOLVED[80::3]:
        answer = hint(solved.position, solved.player, seconds=None, nodes=nodes)
        assert solved.is_proved_by(answer) or (answer.outcome, answer.plies) == ("unknown", None)
        assert value_after(Rules(), answer.position, solved.player, 2) == 0
        unknown += answer.outcome == "unknown"
    assert unknown > 10


@pytest.mark.slow
def test_proofs_survive_the_tables_being_emptied(monkeypatch):
    monkeypatch.setattr(prover, "_MOST_ENTRIES", 20)
    for solved in SOLVED[100:140:4]:
        assert solved.is_proved_by(hint(solved.position, solved.player, seconds=None, nodes=500_000))


@pytest.mark.slow
@pytest.mark.parametrize("rules", EVERY_RULES, ids=name_of)
def test_the_search_agrees_with_a_plain_solver_under_every_house_rule(rules):
    for position, player in random_positions(rules, 2):
        answer = deepen(prover.Prover(rules), candidates(rules, position, player), 3)
        claimed = {"win": 1, "loss": -1, "unknown": 0}[answer.outcome] * (100 - (answer.plies or 0))
        exact = value(rules, position, player, 3)
        assert claimed == exact or (claimed, exact) == (0, -97), position  # losses are asked about at even depths
        assert not claimed or value_after(rules, answer.position, player, 3) == exact


@pytest.mark.parametrize(
    ("both_lines", "move", "plies"), [("mover", "c2-b2-a2-a3", 1), ("opponent", "a1-b1", 3), ("draw", "a1-b1", 3)]
)
def test_a_line_for_each_player_is_a_win_only_where_the_rules_say(both_lines, move, plies):
    answer = hinted(".,A,./BBA,.,ABB/B,AA,.", "B", Rules(both_lines=both_lines))
    assert (str(answer.move), answer.outcome, answer.plies) == (move, "win", plies)


def test_the_empty_mat_gets_the_one_winning_opening_but_no_claim():
    answer = hint(EMPTY, Player.B, seconds=None, nodes=5000)
    assert (str(answer.move), answer.outcome, answer.plies) == ("b2", "unknown", None)


def test_buried_tiles_that_can_be_counted_out_give_a_proof():
    known, hidden = hinted(".,BBB,./A,.,AB/AA,B,A", "A"), hinted(".,??B,./A,.,AB/AA,B,A", "A")
    assert known.outcome != "unknown"
    assert (hidden.move, hidden.outcome, hidden.plies) == (known.move, known.outcome, known.plies)


def test_with_buried_tiles_in_doubt_it_wins_at_once_or_blocks_and_claims_no_more():
    won = hinted("A,.,?B/A,.,./.,.,.", "A")
    assert (str(won.position), won.outcome, won.plies) == ("A,.,?B/A,.,./A,.,.", "win", 1)
    blocked = hinted("A,.,?B/A,.,./.,.,.", "B")
    assert blocked.outcome == "unknown"
    for tile in "AB":
        assert value_after(Rules(), Position.parse(str(blocked.position).replace("?", tile)), Player.B, 2) == 0


def test_it_places_no_tile_that_the_player_may_not_have():
    """The buried tile may be A's fifth, so the win by placing on a1 can't be offered."""
    assert hinted("A,.,?B/A,.,./.,.,AAB", "A", nodes=0).move.is_walk


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("A,.,./A,.,./A,B,B", "already over.*line"),
        (".,.,./.,.,./AAAAB,AB,.", "A has no move"),
        ("ABABAB,.,./.,.,./.,.,.", "taller than 5"),
        ("AAA,.,./.,AAA,./.,.,.", "A has more than 5"),
        ("???A,???B,./.,??A,./.,.,.", "more than 10 tiles"),
        ("A?,.,./.,.,./.,.,.", "a3 .* is unseen"),
        (".,.,./.,*,./.,.,.", "b2 .* is unseen"),
    ],
)
def test_a_position_that_cannot_be_searched_gets_the_reason(text, why):
    with pytest.raises(InputError, match=why):
        hinted(text, "A")


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), float("inf")])
def test_the_time_must_be_a_real_one(seconds):
    with pytest.raises(InputError, match="above 0"):
        hint(EMPTY, Player.A, seconds=seconds)


@pytest.mark.slow
def test_the_command_prints_one_object_and_takes_the_house_rules():
    bent = "A,.,./A,A,./BBBBB,.,."
    done = referee("hint", bent, "--player", "a", "--line", "bent", "--json")
    assert done.returncode == 0
    assert lines(done) == [{"move": "b1", "position": "A,.,./A,A,./BBBBB,A,.", "outcome": "win", "plies": 1}]


@pytest.mark.slow
def test_the_command_says_when_nothing_is_proved_and_refuses_a_finished_game():
    assert "No win or loss is proved." in referee("hint", str(EMPTY), "--player", "A", "--seconds", "0.01").stdout
    done = referee("hint", "A,.,./A,.,./A,B,B", "--player", "B", "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert "already over" in done.stderr


@pytest.mark.slow
def test_the_benchmark_reports_proofs_through_the_command_line():
    rows = lines(referee("benchmark-search", "--only", "proofs", "--plies", "2", "--json"))
    assert [(row["plies"], row["proved"], row["wrong"]) for row in rows] == [(1, 20, 0), (2, 20, 0)]
