"""Playing against the referee, with the person moving its tiles."""

from concurrent.futures import Future
from contextlib import suppress
from functools import reduce
from random import Random

import pytest

from referee import InputError, Move, Player, Position, Rules, Square
from referee.engine import Choice, opponent_move
from referee.game.phases import Repairing
from referee.host.host import Host
from referee.host.options import Equipment, Options
from referee.judge import commands
from referee.rules.repair import Step
from referee.sources.recording import Recording
from referee.storage.record import Record
from referee.table.job import Immediate
from referee.views.seating import seated
from tests.support.evening import Evening
from tests.support.footage import RECORDING, TRUTH
from tests.support.players import EMPTY, FAR, NEAR, sighting

A1, A1_B2, A1_C3 = ".,.,./.,.,./A,.,.", ".,.,./.,B,./A,.,.", ".,.,B/.,.,./A,.,."


def choosing(text):
    """Equipment with which the referee chooses these moves, and then the last again and again."""
    moves = text.split()

    def scripted(search):
        if search.func is not opponent_move:
            return Immediate(search)
        position, player, _, rules = search.args
        move = Move.parse(moves.pop(0) if len(moves) > 1 else moves[0])
        return Immediate(lambda: Choice(move, dict(rules.moves(position, player))[move]))

    return {"recording_runner": scripted}


@pytest.fixture
def asked():
    """The person has played a1, and is asked to play b2 for the referee."""
    table = Evening(equipment=choosing("b2 b1"), opponent="easy")
    assert table.make(A1) == ["move", "opponent"]
    return table


def follow_the_steps(table):
    """Does what the screen says, one step at a time."""
    said = []
    while steps := table.status.steps:
        said += table.make(table.on_mat(steps[0].step.applied(seated(table.state).on_mat)), 2)
    return said


@pytest.mark.parametrize(("level", "seat", "seed"), [("easy", "near", 1), ("medium", "left", 2), ("hard", "far", 3)])
def test_a_game_is_played_to_the_end_a_step_at_a_time(tmp_path, level, seat, seed):
    table, chance = Evening(opponent=level, seat=seat, games=tmp_path), Random(seed)
    while not table.state.game.outcome:
        _, position = chance.choice(list(Rules().moves(table.state.position, Player.A)))
        assert table.make(position, 1)[0] == "move"
        follow_the_steps(table)
    assert {event.event for event in table.events} <= {"move", "opponent", "repair", "win"}
    chosen = [(event.move, event.position) for event in table.events if event.event == "opponent"]
    made = [(event.move, event.position) for event in table.events if event.event == "move" and event.player == "B"]
    assert made == chosen != []
    assert table.display.score.text == "Referee 1, Red 0"
    assert table.latest("win").spoken.startswith("I win with a line")
    assert Record.load(table.host.store.folder).game.log[-1].kind == "win"


def test_it_plays_the_colour_that_the_person_does_not_play_first():
    table = Evening(opponent="easy")
    assert table.make(".,.,./.,B,./.,.,.") == ["move", "opponent"]
    assert table.last.player == "A"
    assert table.introductions[-1].names == {"A": "Referee", "B": "Blue"}
    table.clear()
    table.make(A1)
    assert table.latest("opponent").player == "B"


def test_its_move_is_said_from_the_person_s_side(asked):
    assert asked.last.message == "My move. Put one of my tiles on the centre."
    assert asked.make(A1_B2) == ["move"]
    asked.make(".,.,./.,B,./A,.,A")
    assert asked.last.message == "My move. Put one of my tiles on your near middle."
    asked.make(".,.,./.,B,./A,B,A")
    assert asked.last.message == "I placed a tile on your near middle."
    assert asked.last.spoken == "Your turn."
    assert asked.status.headline == "It is your turn."


def test_a_walk_is_led_a_step_at_a_time_with_no_prompt():
    table = Evening(equipment=choosing("a1 a1 a1-a2-b2-b3-c3 b2"), opponent="easy")
    table.play(A1, ".,.,./.,.,./AB,.,.", ".,.,./.,.,./ABA,.,.", ".,.,./.,.,./ABAB,.,.", ".,.,./.,.,./ABAB,.,A")
    assert [step["tiles"] for step in table.last.repair] == ["ABAB", "BAB", "AB", "B"]
    assert table.make(".,.,./ABAB,.,./.,.,A") == ["repair"]
    assert table.last.spoken == (
        "Good. Step two of four. Lift the top three off your middle left, "
        "and leave the bottom one of them on the centre."
    )
    assert (len(table.status.done), len(table.status.steps)) == (1, 3)
    assert follow_the_steps(table) == ["repair", "repair", "move"]
    assert str(table.last.move) == "a1-a2-b2-b3-c3"


def test_another_legal_move_is_not_taken_and_the_person_is_led_from_it(asked):
    assert asked.make(A1_C3, 8) == ["pending"]
    assert asked.last.message == "That isn't my move. Move the top tile from your far right to the centre."
    assert (asked.last.reason, asked.last.player, asked.position) == ("other-move", None, A1)
    assert follow_the_steps(asked) == ["move"]
    assert asked.position == A1_B2


def test_putting_the_mat_back_has_the_move_asked_for_again(asked):
    asked.make(A1_C3)
    assert asked.make(A1) == ["restored", "opponent"]
    assert str(asked.last.move) == "b2"


def test_a_botched_move_for_the_referee_is_no_foul(asked):
    assert asked.make(".,.,B/.,B,./A,.,.") == ["pending"]
    assert asked.last.repair[0] == {
        "from": "c3",
        "to": "hand",
        "tiles": "B",
        "message": "Take the top tile off your far right.",
    }
    assert follow_the_steps(asked) == ["move"]


def test_moving_twice_is_still_a_foul_and_can_be_mended_by_another_move(asked):
    assert asked.make(".,.,./.,.,./A,.,A") == ["illegal"]
    assert (asked.last.reason, asked.last.player) == ("out-of-turn", "A")
    assert asked.make(A1_C3, 5) == ["pending"]
    assert follow_the_steps(asked) == ["move"]


def test_playing_on_from_another_move_is_followed_and_said(asked):
    asked.make(A1_C3)
    assert asked.make(".,.,B/.,.,./A,.,A") == ["move", "move", "opponent"]
    assert asked.events[-3].message.endswith("I didn't choose that, but I'll play on from it.")


def test_allow_takes_the_other_move(asked):
    asked.make(A1_C3)
    assert asked.tell(commands.Allow()) == ["move"]
    assert (asked.position, asked.state.game.now.to_move) == (A1_C3, "A")


@pytest.mark.parametrize(("both", "said"), [(A1_B2, "move"), (A1_C3, "pending")])
def test_a_move_made_for_it_before_it_has_chosen_is_checked_too(both, said):
    table = Evening(equipment=choosing("b2"), opponent="easy")
    table.play(".,.,./.,.,./.,.,A")
    table.tell(commands.Correct(Position.parse(".,.,./.,.,./.,.,."), Player.A))
    assert table.make(both, reaches=2) == ["move", "opponent", said]


def test_whose_hand_it_was_blames_nobody():
    table = Evening(equipment=choosing("b2 b3 b3"), opponent="easy")
    for position, hand in ((A1, NEAR), (A1_B2, FAR), (".,.,./.,B,./A,.,A", NEAR), (".,B,./.,B,./A,.,A", FAR)):
        table.make(position, hand=hand)
    for hand in (NEAR, FAR):
        assert table.make(".,B,./B,.,./A,.,A", hand=hand) == ["illegal"]
        assert (table.last.player, table.last.headline.startswith("A stack with the wrong colour")) == (None, True)
        follow_the_steps(table)


def test_the_seats_are_told_from_one_person_s_hands():
    table = Evening(equipment=choosing("b2 b3"), opponent="easy", seat=None)
    table.make(A1, hand=1)
    follow_the_steps(table)
    table.make(str(table.state.position).replace("A", "AA"), hand=1)
    assert (table.state.seat, table.state.setup.seats_sure) == ("right", True)


def test_the_referee_starts_when_it_is_let():
    table = Evening(equipment=choosing("b2"), opponent="easy")
    assert table.events == []
    assert table.tell(commands.ChooseOpponent("easy", starts=True)) == ["opponent"]
    assert follow_the_steps(table) == ["move"]
    assert table.last.player is table.state.setup.referee_plays
    assert table.make(EMPTY) == ["new-game", "opponent"]
    assert table.latest("new-game").message.endswith("I start.")


def test_the_person_may_start_after_all():
    table = Evening(equipment=choosing("b2"), opponent="easy", referee_starts=True)
    assert (table.last.event, table.last.player) == ("opponent", "B")
    assert table.make(A1) == ["move", "opponent"]


def test_it_takes_back_its_offer_to_start():
    table = Evening(equipment=choosing("b2"), opponent="easy", referee_starts=True)
    table.tell(commands.ChooseOpponent("easy", starts=False))
    assert table.status.headline == "You start, with either colour."
    assert table.make(".,.,./.,.,./B,.,.") == ["move", "opponent"]


def test_playing_on_from_another_first_move_is_followed():
    table = Evening(equipment=choosing("b2"), opponent="easy", referee_starts=True)
    assert table.make(".,.,B/.,.,./.,.,.") == ["pending"]
    assert table.make(A1_C3) == ["move", "move", "opponent"]


def test_the_person_is_reminded_once_of_a_move_that_was_made_wrongly(asked):
    assert asked.make(A1_C3, 50) == ["pending", "repair"]
    assert asked.last.message.endswith("Move the top tile from your far right to the centre.")


def test_undo_goes_back_to_the_person_s_turn(asked):
    asked.play(A1_B2, ".,.,./.,B,./A,.,A", ".,.,./.,B,./A,B,A")
    asked.tell(commands.Undo())
    assert follow_the_steps(asked)[-1] == "restored"
    assert (asked.position, asked.state.game.now.to_move) == (A1_B2, "A")


def test_after_undo_its_tile_may_come_off_first(asked):
    asked.play(A1_B2, ".,.,./.,B,./A,.,A", ".,.,./.,B,./A,B,A")
    asked.tell(commands.Undo())
    assert asked.make(".,.,./.,B,./A,.,A") + asked.make(A1_B2) == ["repair", "restored"]


def test_switching_it_off_leaves_the_move_to_the_players(asked):
    asked.make(A1_C3)
    asked.tell(commands.ChooseOpponent(None))
    follow_the_steps(asked)
    assert asked.make(A1_C3) == ["move"]
    assert asked.last.message == "Blue placed a tile on their near left."


def test_a_resumed_game_keeps_its_opponent_and_asks_again(tmp_path):
    table = Evening(opponent="medium", games=tmp_path)
    table.make(A1)
    table.host.close()
    resumed = Evening(resume=table.host.store.folder, games=tmp_path, bare=False)
    assert (resumed.wait(sighting(A1), 2), resumed.last.move) == (["opponent"], table.last.move)
    assert follow_the_steps(resumed)[-1] == "move"
    assert resumed.state.position == table.last.position


def test_it_still_moves_after_a_stack_of_six_is_allowed():
    table = Evening(opponent="medium")
    table.make(A1)
    follow_the_steps(table)
    table.make(".,.,./.,.,./AAAAAA,.,B")
    table.tell(commands.Allow())
    assert table.latest("opponent").position[Square.a1] == "AAAAAA"


def test_live_the_frames_go_on_while_it_chooses_and_a_stale_choice_is_dropped():
    futures = []
    table = Evening(
        opponent="hard", live=True, equipment={"live_runner": lambda _: futures.append(Future()) or futures[-1]}
    )
    assert table.make(A1) == ["move"]
    assert table.status.headline == "I'm choosing my move."
    with pytest.raises(InputError, match="my turn"):
        table.tell(commands.AskHint())
    assert table.make(".,.,./.,.,./.,.,A", 5) == ["takeback", "move"]
    futures[1].set_result(Choice(Move.parse("b2"), Position()))
    assert table.wait(sighting(table.position), 1) == ["opponent"]
    assert futures[0].cancelled()


@pytest.mark.slow
def test_live_it_chooses_in_another_process():
    table = Evening(opponent="easy", live=True)
    table.make(A1, 0.1)
    assert table.until("opponent").player == "B"


@pytest.mark.parametrize("seed", range(6))
def test_whatever_the_person_does_the_steps_lead_on_and_the_record_replays(tmp_path, seed):
    chance = Random(seed)
    table = Evening(opponent="easy", referee_starts=seed % 2 == 1)
    orders = [
        commands.Allow(),
        commands.Undo(),
        commands.ChooseOpponent("medium"),
        commands.ChooseOpponent(None),
        commands.ChooseSeat("left"),
    ]
    for _ in range(25):
        state, deed = table.state, chance.choice("ssssmmmmxxbcp")
        moves = [position for _, position in Rules().moves(state.on_mat, chance.choice(list(Player)))]
        source, target = chance.sample(list(Square), 2)
        if state.game.outcome:
            table.clear()
        elif deed == "s" and table.status.steps:
            table.make(table.on_mat(table.status.steps[0].step.applied(seated(state).on_mat)))
        elif deed == "x" and state.on_mat[source]:
            table.make(Step(source, target, state.on_mat[source][-1]).applied(state.on_mat))
        elif deed == "b":
            table.make(chance.choice(state.game.turns[-2:]).position)
        elif deed == "c":
            with suppress(InputError):
                table.tell(chance.choice(orders))
            table.tell(commands.ChooseOpponent("easy"))
        elif deed == "p":
            table.tell(commands.Pause())
            table.tell(commands.Pause(False))
        elif moves:
            table.make(chance.choice(moves))
        state = table.state
        end = reduce(lambda position, step: step.applied(position), state.repair, state.on_mat)
        assert not isinstance(state.phase, Repairing) or (state.repair and end == state.goal)
        assert state.game.now.to_move is not state.setup.referee_plays or table.status.headline != "It is my turn."
    assert "warning" not in [event.event for event in table.events]
    record = table.host.store.record
    (tmp_path / "game.json").write_bytes(record.to_bytes())
    assert Record.load(tmp_path).game.turns == record.game.turns
    assert record.replay.calls


@pytest.mark.slow
def test_a_game_is_played_to_the_end_from_a_recording():
    """The referee chooses the moves that were filmed, but for one."""
    filmed = [event for event in TRUTH["events"] if event["event"] == "move"]
    chosen = ["b2" if n == 2 else move["move"] for n, move in enumerate(filmed[1::2])]
    host = Host(Options(seat="left", opponent="easy", reviews=True, equipment=Equipment(**choosing(" ".join(chosen)))))
    with Recording(RECORDING) as source:
        events = [event.to_json() for frames in host.frames(source) for event in host.step(frames)]
    assert [event["position"] for event in events if event["event"] == "move"] == [move["position"] for move in filmed]
    assert {event["move"] for event in events if event["event"] == "opponent"} == set(chosen)
    overruled = [event["position"] for event in events if "didn't choose" in event["message"]]
    assert overruled == [filmed[5]["position"]]
    assert "other-move" in [event.get("reason") for event in events]
    assert [(event["event"], event["player"]) for event in events[-2:]] == [("win", "A"), ("review", "B")]


def test_a_recording_gets_the_same_moves_every_time_and_live_games_differ():
    def reply(**options):
        table = Evening(opponent="easy", equipment={"live_runner": Immediate}, **options)
        table.make(A1, 0.2)
        return table.last.move

    assert len({reply() for _ in range(12)}) == 1
    assert len({reply(live=True) for _ in range(12)}) > 1
