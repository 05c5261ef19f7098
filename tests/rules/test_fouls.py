import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee import InputError, Player, Position, Rules, Square, check
from referee.rules.position import NEIGHBOURS, with_stack
from referee.rules.slips import Reason
from tests.support.players import any_rules, games

FOULS = [
    ("out-of-turn", ".,.,./.,B,./.,.,.", "B,.,./.,B,./.,.,."),
    ("not-your-stack", ".,.,./.,B,./.,.,.", ".,.,./B,.,./.,.,."),
    ("diagonal", ".,.,./.,.,./A,.,B", ".,.,./.,A,./.,.,B"),
    ("jump", ".,.,./.,.,./A,.,B", "A,.,./.,.,./.,.,B"),
    ("partial-walk", ".,.,./.,.,./BBA,.,.", ".,.,./A,.,./BB,.,."),
    ("unfinished-walk", ".,.,./.,.,./BBA,.,.", "BA,.,./B,.,./.,.,."),
    ("wrong-order", ".,.,./.,.,./BA,.,.", "B,.,./A,.,./.,.,."),
    ("too-tall", ".,.,./.,.,./BABAB,.,.", ".,.,./.,.,./BABABA,.,."),
    ("too-tall", ".,.,./A,.,./BABAB,.,.", ".,.,./.,.,./BABABA,.,."),
    ("no-tiles-left", ".,.,./AAA,.,./AA,.,B", ".,.,A/AAA,.,./AA,.,B"),
    ("tile-removed", ".,.,./A,.,./.,.,B", ".,.,./A,.,./.,.,."),
    ("backtrack", ".,.,./.,.,./BA,.,.", ".,.,./B,.,./A,.,."),
    ("nothing-left", ".,.,./.,.,./BA,.,.", ".,.,BA/.,.,./.,.,."),
    ("two-tiles", ".,.,./.,B,./.,.,.", "A,.,./.,B,./.,.,A"),
    ("underneath", ".,.,./.,B,./.,.,.", ".,.,./.,AB,./.,.,."),
    ("other", "A,.,./.,.,./.,.,B", "B,.,./.,.,./.,.,A"),
]


def judged(before, after, player=Player.A, **rules):
    return check(Position.parse(before), Position.parse(after), player=player, rules=Rules(**rules))


@pytest.mark.parametrize(("reason", "before", "after"), FOULS)
def test_each_foul_is_named(reason, before, after):
    verdict = judged(before, after, backtrack="no-reverse")
    assert (verdict.legal, verdict.reason) == (False, reason)


def test_every_reason_has_an_example():
    assert {reason for reason, _, _ in FOULS} == set(Reason)


@given(any_rules, st.data())
def test_every_legal_move_is_recognised(rules, data):
    before, player = data.draw(games(rules))
    legal = dict(rules.moves(before, player))
    for after in set(legal.values()):
        verdict = check(before, after, player=player, rules=rules)
        assert verdict.legal
        assert legal[verdict.move] == after


def acted_fouls(before, player, random):
    """Each kind of foul that can be made here, acted out without the referee's own list of slips."""

    def walk(origin, tiles, path, left=""):
        after = with_stack(before, origin, left)
        for step, dropped in zip(path, tiles, strict=True):
            after = with_stack(after, step, after[step] + dropped)
        return after

    def stroll(start, steps):
        return [(start := random.choice(NEIGHBOURS[start])) for _ in range(steps)]

    for square, stack in zip(Square, before.stacks, strict=True):
        if not before.in_hand(player):
            yield "no-tiles-left", with_stack(before, square, stack + player)
        elif len(stack) == 5:
            yield "too-tall", with_stack(before, square, stack + player)
        if before.in_hand(player.opponent) and len(stack) < 5:
            yield "out-of-turn", with_stack(before, square, stack + player.opponent)
        if stack:
            yield "tile-removed", with_stack(before, square, stack[:-1])
        if stack.endswith(player.opponent):
            yield "not-your-stack", walk(square, stack, stroll(square, len(stack)))
        if not stack.endswith(player):
            continue
        for other in Square:
            gap = sorted((abs(other.file - square.file), abs(other.rank - square.rank)))
            if gap in ([1, 1], [0, 2]):
                yield (
                    "diagonal" if gap == [1, 1] else "jump",
                    walk(square, stack, [other, *stroll(other, len(stack) - 1)]),
                )
        if len(stack) > 1:
            yield "wrong-order", walk(square, stack[::-1], stroll(square, len(stack)))
            yield "partial-walk", walk(square, stack[-1], stroll(square, 1), stack[:-1])
            yield "unfinished-walk", walk(square, [stack], stroll(square, 1))


@given(games(Rules()), st.randoms(use_true_random=True))
def test_every_kind_of_foul_is_named_wherever_it_is_made(game, random):
    before, player = game
    legal = {after for _, after in Rules().moves(before, player)}
    # A simpler slip may explain the same result, but only among these.
    mistakable = {"diagonal", "jump", "wrong-order", "partial-walk", "unfinished-walk"}
    for acted, after in acted_fouls(before, player, random):
        verdict = check(before, after, player=player)
        assert verdict.legal == (after in legal)
        if not verdict.legal and max(map(len, after.stacks)) <= 5:
            assert verdict.reason == acted or {acted, verdict.reason} <= mistakable
        elif not verdict.legal:
            assert verdict.reason != "other"


def test_no_change_is_not_a_move():
    assert judged("A,.,./.,.,./.,.,.", "A,.,./.,.,./.,.,.").reason == "unchanged"


def test_without_a_player_either_may_have_moved():
    verdict = judged("B,.,./B,.,./.,.,.", "B,.,./B,.,./B,.,.", player=None)
    assert (verdict.legal, verdict.player, verdict.winner) == (True, "B", "B")


def test_unseen_buried_tiles_do_not_stop_a_verdict():
    assert str(judged(".,.,./.,.,./?A,.,.", ".,.,./.,.,./.,B,A").move) == "a1-b1-c1"


def test_an_unseen_square_is_never_called_legal():
    verdict = judged("*,.,./.,.,./.,.,.", "*,.,./.,A,./.,.,.")
    assert (verdict.legal, verdict.reason) == (False, "unclear")


def test_an_impossible_start_is_bad_input():
    with pytest.raises(InputError, match="taller than 5"):
        judged("ABABAB,.,./.,.,./.,.,.", ".,.,./.,.,./.,.,.")
