"""Hints: proofs against solved positions and a plain solver, odd positions, and the command."""

import pytest

from referee import InputError, Player, Position, Rules
from referee.api import hints
from referee.benchmark.search import solved_positions
from referee.engine import Budget, hint
from referee.engine.candidates import candidates
from referee.engine.prover import Prover
from referee.engine.search import deepen
from referee.rules.position import EMPTY
from tests.support.footage import lines, referee
from tests.support.solver import EVERY_RULES, name_of, random_positions, value, value_after

SOLVED = solved_positions()


def hinted(text, player, rules=None, nodes=2000):
    return hint(Position.parse(text), player, rules, budget=Budget(hint_nodes=nodes))


@pytest.mark.parametrize("plies", [*range(1, 5), *(pytest.param(n, marks=pytest.mark.slow) for n in (5, 6, 7))])
def test_every_solved_position_is_proved_with_its_length_and_a_best_move(plies):
    group = [solved for solved in SOLVED if solved.plies == plies]
    assert len(group) == 20
    for solved in group:
        choice = hint(solved.position, solved.player, budget=Budget(hint_nodes=100_000))
        assert solved.is_proved_by(choice), solved
        assert (choice.move, choice.position) in Rules().moves(solved.position, solved.player)


@pytest.mark.slow
@pytest.mark.parametrize("nodes", [0, 2500])
def test_a_search_cut_short_claims_nothing_wrong_and_does_not_lose_at_once(nodes):
    outcomes = []
    for solved in SOLVED[80::3]:
        choice = hint(solved.position, solved.player, budget=Budget(hint_nodes=nodes))
        assert solved.is_proved_by(choice) or (choice.outcome, choice.plies) == ("unknown", None)
        assert value_after(Rules(), choice.position, solved.player, 2) == 0
        outcomes.append(choice.outcome)
    assert outcomes.count("unknown") > 10


@pytest.mark.slow
def test_proofs_survive_the_tables_being_emptied():
    budget = Budget(hint_nodes=500_000, table_entries=20)
    for solved in SOLVED[100:140:4]:
        assert solved.is_proved_by(hint(solved.position, solved.player, budget=budget))


@pytest.mark.slow
@pytest.mark.parametrize("rules", EVERY_RULES, ids=name_of)
def test_the_search_agrees_with_a_plain_solver_under_every_house_rule(rules):
    for position, player in random_positions(rules, 2):
        choice = deepen(Prover(rules, Budget().table_entries), candidates(rules, position, player), 3)
        claimed = {"win": 1, "loss": -1, "unknown": 0}[choice.outcome] * (100 - (choice.plies or 0))
        exact = value(rules, position, player, 3)
        assert claimed == exact or (claimed, exact) == (0, -97), position  # losses are asked about at even depths
        assert not claimed or value_after(rules, choice.position, player, 3) == exact


@pytest.mark.parametrize(
    ("both_lines", "move", "plies"), [("mover", "c2-b2-a2-a3", 1), ("opponent", "a1-b1", 3), ("draw", "a1-b1", 3)]
)
def test_a_line_for_each_player_is_a_win_only_where_the_rules_say(both_lines, move, plies):
    choice = hinted(".,A,./BBA,.,ABB/B,AA,.", "B", Rules(both_lines=both_lines))
    assert (str(choice.move), choice.outcome, choice.plies) == (move, "win", plies)


def test_the_empty_mat_gets_the_one_winning_opening_but_no_claim():
    choice = hint(EMPTY, Player.B, budget=Budget(hint_nodes=5000))
    assert (str(choice.move), choice.outcome, choice.plies) == ("b2", "unknown", None)


def test_a_search_that_can_be_late_runs_until_then_and_counts_no_nodes():
    lateness = iter([False, False, True])
    hint(EMPTY, Player.A, budget=Budget(hint_nodes=0), is_late=lambda: next(lateness))
    assert list(lateness) == []


def test_buried_tiles_that_can_be_counted_out_give_a_proof():
    known = hinted(".,BBB,./A,.,AB/AA,B,A", "A")
    hidden = hinted(".,??B,./A,.,AB/AA,B,A", "A")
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
        hints.hint(EMPTY, Player.A, seconds=seconds)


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
