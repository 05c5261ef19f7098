"""Later play corrects an earlier reading: the real judge, with readings that are wrong on purpose."""

import math
from dataclasses import replace
from random import Random

import msgspec
import pytest

from referee import InputError, Player, Position, Rules
from referee.judge import commands
from referee.judge.judge import Judge
from referee.judge.memory import Memory
from referee.rules import notation
from referee.rules.slips import PATIENT, slips
from referee.rules.turn import Turn
from referee.storage.record import Record
from referee.vision.observation import Blind, Busy, Obstacle, Sighting
from tests.support.players import DIAGONAL, EMPTY, FAR, NEAR, OPENING, TOWER, WIN, Party, Players, line_of, sighting

HANDS = {Player.A: NEAR, Player.B: FAR}


def joined(position, table=Players, **how):
    players = table(bare=False, **how)
    assert players.wait(sighting(position), 4) == ["resync"]
    return players


def overlooking(players):
    """A puts a tile on a1, which looks as it did. B replies, and so seems to have moved twice."""
    assert players.make(OPENING[1], near="a1") == []
    return players.make(".,.,B/.,B,./A,.,.", 6, near="b2")


@pytest.mark.parametrize("read", [".,.,B/.,.,./BA,.,.", ".,.,B/.,.,./AABA,.,."], ids=["one short", "one over"])
def test_a_walk_shows_that_a_stack_was_miscounted_at_a_late_join(read):
    players = joined(read)
    assert players.make("B,A,B/A,.,./.,.,.") == ["resync", "move"]
    amendment, move = players.events[-2:]
    assert (len(amendment.position.stacks[0]), str(move.move)) == (3, "a1-a2-a3-b3")


def test_the_walk_that_shows_a_miscount_may_also_win():
    players = joined(".,A,./.,AA,B/.,.,.")
    assert players.make(".,A,./A,A,B/.,A,.") == ["resync", "move", "win"]


def test_the_rules_count_a_stack_that_looks_a_tile_too_tall():
    players = Players(*TOWER[:2])
    assert players.make(".,.,./.,.,./AABA,.,.") == ["move"]
    assert players.position == TOWER[2]


def test_a_changed_top_is_a_move_though_the_stack_looks_no_taller():
    players = Players(*OPENING)
    assert players.make(".,.,A/.,.,./A,.,.") == ["move"]
    assert players.position == ".,.,BA/.,.,./A,.,."


def test_the_reply_to_an_overlooked_move_gets_a_question_and_no_accusation():
    players = Players(*OPENING)
    assert overlooking(players) == ["unclear"]
    assert {str(choice) for choice in players.last.choices} == {".,.,B/.,B,./A,.,.", ".,.,B/.,B,./AA,.,."}


def test_playing_on_answers_the_question_and_the_record_follows(tmp_path):
    table = Party(*OPENING, games=tmp_path)
    overlooking(table)
    assert table.make("A,.,B/.,B,./A,.,.") == ["resync", "move"]
    amendment = table.events[-2].to_json()
    assert (amendment["ply"], [move["move"] for move in amendment["moves"]]) == (3, ["a1", "b2"])
    record = Record.load(table.host.store.folder)
    assert (record.summary.moves, record.game.turns) == (5, table.state.game.turns)
    assert table.state.sight.unclear is None


@pytest.mark.parametrize(("answer", "said"), [("AA", ["move", "move"]), ("A", ["illegal"])])
def test_an_answer_settles_the_question_at_once(answer, said):
    players = Players(*OPENING)
    overlooking(players)
    assert players.tell(commands.Answer(Position.parse(f".,.,B/.,B,./{answer},.,."))) == said
    assert players.wait(sighting(".,.,B/.,B,./A,.,."), 10) == []


def test_an_answer_must_be_one_of_the_choices():
    table = Party(*OPENING)
    overlooking(table)
    with pytest.raises(InputError):
        table.tell(commands.Answer(Position.parse(DIAGONAL)))


def test_a_foul_that_was_a_misreading_is_withdrawn(tmp_path):
    table = Party(*OPENING, games=tmp_path, hands=True)
    assert table.make(".,.,B/.,B,./A,.,.", hand=FAR) == ["illegal"]
    assert table.wait(sighting(".,.,B/.,A,./A,.,."), 3) == ["resync", "move"]
    assert Record.load(table.host.store.folder).summary.fouls == 0


def test_a_correction_leaves_no_rival_history():
    players = joined(".,.,B/.,.,./BA,.,.")
    players.tell(commands.Correct(Position.parse(".,.,B/.,.,./BA,.,."), Player.A))
    assert players.make("B,A,B/A,.,./.,.,.", 4) == ["illegal"]


def test_a_scene_counts_once_however_often_it_is_looked_at():
    players = Players(*OPENING)
    players.make(DIAGONAL, 0.1, sureness=2)
    for look in range(20):
        assert players.wait(sighting(DIAGONAL, 2 + look / 100), 0.2) == []


def test_a_glimpse_through_a_blur_is_not_spoken_from():
    players, said = Players(*OPENING), []
    for position in WIN[2:]:
        said += players.wait(Blind(Obstacle.BLURRED), 3) + players.make(position, 0.4)
    assert (said, players.last.reason) == (["unclear"], "blurred")


@pytest.mark.parametrize(("hand", "said"), [(NEAR, "takeback"), (FAR, "illegal")], ids=["the mover's", "the other's"])
def test_whose_hand_it_was_tells_a_takeback_from_a_foul(hand, said):
    players = Players(*OPENING, ".,.,B/A,.,./.,.,.", hands=True)
    assert players.make(OPENING[1], hand=hand) == [said]


@pytest.mark.parametrize(("reaches", "said"), [(1, "illegal"), (4, "takeback")])
def test_so_does_the_number_of_reaches(reaches, said):
    players = Players(*line_of("a1 c3 a1-a2 c3-c2 a2-b2 c2-c3"))
    assert players.make(OPENING[1], reaches=reaches) == [said]


@pytest.mark.parametrize("seed", range(12))
def test_no_foul_passes_as_a_takeback_in_a_random_game(seed):
    """Each foul is one that leaves an earlier position of the game, if there is one."""
    random, players = Random(seed), Players(hands=True)
    for _ in range(14):
        game = players.state.game
        if game.outcome:
            break
        now, earlier = game.now, {turn.position for turn in game.turns[1:-1]}
        fouls = slips(Rules(), now.position, now.movers) if len(game.turns) > 2 else {}
        for mat in (mat for mat in fouls if mat in earlier):
            if any(slip.player is now.to_move for slip in fouls[mat]):
                patient = any(slip.reason in PATIENT for slip in fouls[mat])
                assert players.make(mat, hand=HANDS[now.to_move]) == ["pending" if patient else "illegal"]
                assert players.make(now.position, hand=HANDS[now.to_move]) == ["restored"]
        walks = [turn for turn in now.following(Rules()) if turn.move.is_walk]
        turn = random.choice(
            walks if walks and random.random() < 0.6 else Turn(now.position, now.to_move or Player.A).following(Rules())
        )
        assert players.make(turn.position, 1, hand=HANDS[turn.mover])[0] == "move"


def test_all_that_the_judge_remembers_can_be_saved_at_any_moment():
    class Forgetful(Players):
        def wait(self, view, seconds):
            saved = msgspec.json.encode(self.judge.memory, enc_hook=notation.written)
            self.judge = Judge(self.state, msgspec.json.decode(saved, type=Memory, dec_hook=notation.parsed))
            return super().wait(view, seconds)

    def evening(players):
        overlooking(players)
        for position in ("A,.,B/.,B,./A,.,.", "A,.,./.,BB,./A,.,.", "A,.,B/.,B,./A,.,.", EMPTY):
            players.make(position, hand=FAR)
        players.wait(Busy(), 25)
        return [replace(event, t=round(event.t, 3)) for event in players.events]

    assert evening(Forgetful(*OPENING, hands=True)) == evening(Players(*OPENING, hands=True))


@pytest.mark.parametrize(
    ("position", "sureness", "hand", "calls"),
    [
        (".,.,B/.,B,./ABA,A,B", 3, FAR, ["illegal"]),
        (".,.,B/.,B,./ABA,A,B", 5, NEAR, []),
        (".,.,B/.,A,./ABA,A,B", 0.3, FAR, []),
        (".,.,B/.,A,./ABA,A,B", 3, FAR, ["move"]),
    ],
    ids=["the waiting player's tile and hand", "only the tile", "only the hand", "a tile placed for the other"],
)
def test_the_hand_counts_where_a_colour_is_faint(position, sureness, hand, calls):
    players = Players(*TOWER, ".,.,B/.,.,./ABA,A,.", ".,.,B/.,.,./ABA,A,B", hands=True)
    squares = list(sighting(position).squares)
    squares[4] = replace(squares[4], top=math.copysign(sureness, squares[4].top))
    players.reach(hand)
    assert players.wait(Busy(), 1) + players.wait(Sighting(tuple(squares)), 3) == calls


@pytest.mark.parametrize("seconds", [6, 10])
def test_two_moves_behind_one_long_spell_of_hands_are_no_foul(seconds):
    players = Players()
    players.reach()
    players.wait(Busy(), seconds)
    assert players.wait(sighting(OPENING[1]), 5) == ["move", "move"]


def test_a_glimpse_of_a_walk_half_way_amends_nothing():
    players = joined(".,.,BB/.,.,./AA,.,.")
    assert players.make("A,.,BB/B,.,./.,.,.", seconds=0.3) == []
    assert players.wait(sighting("A,.,BB/B,.,./.,.,."), 2) == ["resync", "move"]
