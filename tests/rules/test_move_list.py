"""Lists of moves, as people write them, and the rule that a written move breaks."""

import random
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee import IllegalMoveError, InputError, Move, Player, Position, Rules, Square, play
from referee.rules.legality import broken_rule
from referee.rules.move_list import parse_moves
from referee.rules.position import NEIGHBOURS
from referee.storage.record import Record
from referee.views.written_moves import written_game

MOVES = ["b2", "a1", "b2-b1", "c3"]


@pytest.mark.parametrize(
    "text",
    [
        "b2 a1 b2-b1 c3",
        "B2, A1, B2-B1, C3.",
        "1. b2 a1 2. b2-b1 c3",
        "1.b2 1...a1 2.b2-b1! 2...c3?",
        "1) b2\r\n2) a1\r\n3) b2 - b1\r\n4) c3\r\n\r\n  \r\n",
        "1 - b2\r2 - a1\r3 - b2->b1\r4 - c3",
        "- b2\n- a1\n- b2\N{EN DASH}b1\n- c3",
        '\ufeff"1";"b2";"a1";\n"2";"b2-b1";"c3";\n;;;',
        "```\nb2\ta1\N{NO-BREAK SPACE}b2\N{RIGHTWARDS ARROW}b1 c3\n```",
        "```csv\nMove,Player A,Player B\n1.0,b2,a1\n2E+00,b2-b1,c3\n```",
        "['b2', 'a1', 'b2-b1', 'c3']",
    ],
)
def test_a_list_as_people_write_it(text):
    assert [str(each.move) for each in parse_moves(text)] == MOVES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "no moves"),
        ("b2 d4", "Move 2 is 'd4'"),
        ("b2 a1\nb2b1", "Move 3 on line 2 is 'b2b1'"),
        ("b2 a1 b2 -\nb1", "Move 4 on line 1 is '-'"),
        ("Our game\nb2", "Move 1 on line 1 is 'Our'"),
        ("b2\n?\nc3", "Move 2 on line 2"),
        ("Move,B,A\n1,b2,a1", "line 1 is 'Move'"),
        ("1. b2 a1\n3. c1 c2\n4. a3", "number 4 on line 3 doesn't fit"),
        ("1. b2\n2. a1\n4. c1", "number 4 on line 3 doesn't fit"),
        ("b2 " * 1001, "limit of 1,000"),
    ],
    ids=range(10),
)
def test_what_cannot_be_read_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_moves(text)


@given(st.text("abcd123-.,> \n\r\0#²\N{EM DASH}\N{KELVIN SIGN}", max_size=30))
def test_any_text_is_a_game_or_is_refused(text):
    try:
        game = written_game(text, Rules())
    except InputError:
        return
    assert len(game.moves) == len(parse_moves(text))


@pytest.mark.parametrize(
    ("text", "rules", "reason", "fault"),
    [
        ("b2 a1 b2-c3", {}, "diagonal", "b2 to c3 is diagonal. .*never diagonally"),
        ("a1 b2 a1-c1", {}, "jump", "c1 is not next to a1"),
        ("b2 a1 a1-a2", {}, "not-your-stack", "B is on top of a1"),
        ("b2 a1-a2", {}, "not-your-stack", "a1 is empty"),
        ("b2 b2 a1 b2-b1", {}, "unfinished-walk", "two steps, not one"),
        ("b2 a1 b2-b1-c1", {}, "nothing-left", "one step, not two"),
        ("b2 b2 b2 b2 b2 b2", {}, "too-tall", "stack on b2"),
        ("a1 b1 a1 b1 a1 b1 a1 b1 a1 b1 c1", {}, "no-tiles-left", "A has no tile in hand"),
        ("b2 b2 a1 b2-b1-b2", {"backtrack": "no-reverse"}, "backtrack", "back to b2"),
        ("a1 c3 a2 c2 a3 c1", {}, "game-over", "already over. A wins"),
    ],
)
def test_an_illegal_move_is_named_with_its_number_and_its_rule(text, rules, reason, fault):
    moves = text.split()
    with pytest.raises(IllegalMoveError, match=f"Move {len(moves)}, {moves[-1]} by .*{fault}") as raised:
        written_game(text, Rules(**rules))
    assert (raised.value.reason, raised.value.ply) == (reason, len(moves))


@pytest.mark.parametrize("backtrack", ["yes", "no-reverse", "no-revisit"])
@pytest.mark.parametrize("height", ["resting", "carried"])
def test_no_rule_is_broken_by_just_the_legal_moves(backtrack, height):
    rules, chance = Rules(backtrack=backtrack, height=height), random.Random(0)
    position, player = Position(), Player.A
    for _ in range(40):
        legal = dict(rules.moves(position, player))
        paths = [(square,) for square in Square]
        for path in paths:
            if len(path) <= len(position[path[0]]):
                paths += [(*path, step) for step in NEIGHBOURS[path[-1]]]
        assert {move for move in map(Move, paths) if not broken_rule(rules, position, player, move)} == set(legal)
        position = chance.choice(list(legal.values())) if legal else Position()
        player = player.opponent


@pytest.mark.parametrize(
    ("text", "rules", "winner", "reason"),
    [
        ("b3 a1 b3 a1-b1 b3 b1-b2 b1 b2-b3 b1 b1", {}, "B", "no-move"),
        ("b3 c1 b2 c1 c1 c3 c1-c2-c1-b1", {}, "A", "line"),
        ("b3 c1 b2 c1 c1 c3 c1-c2-c1-b1", {"both_lines": "draw"}, None, "line"),
    ],
)
def test_a_list_gives_a_record_that_is_saved_and_opened_whole(tmp_path, text, rules, winner, reason):
    record = Record.of_moves(text, Rules(**rules), datetime(2020, 1, 2, tzinfo=UTC))
    (tmp_path / "game.json").write_bytes(record.to_bytes())
    assert Record.load(tmp_path) == record
    assert (record.game.result.winner, record.game.result.reason) == (winner, reason)
    assert [str(row.move) for row in record.replay.calls if row.ply] == text.split()


def test_one_move_is_played():
    assert play(play(".,.,./.,.,./.,.,.", Square.b2, "a"), "B2-b1", "A") == Position(".,.,./.,.,./.,A,.")
    with pytest.raises(IllegalMoveError, match="B can't play b1-b2: A is on top"):
        play(".,.,./.,.,./.,A,.", "b1-b2", "b")
