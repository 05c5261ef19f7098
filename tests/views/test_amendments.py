"""An amendment in the events, the list, the record, the replay, the review, the API and the page."""

import json

import pytest
from playwright.sync_api import expect

from referee import InputError, Player, Position, Session, load_game
from referee.cli import terminal
from referee.game import calls
from referee.game.state import GameState
from referee.judge.hands import Hands
from referee.rules.turn import Turn
from referee.storage.record import Record, load_summary
from referee.storage.store import GameStore
from referee.table.score import Scoreboard
from referee.views.announcement import event as event_of
from referee.views.encoding import for_programs
from referee.views.replay import rows
from referee.views.seating import seated, seated_game
from tests.support.browser import visit
from tests.support.evening import command
from tests.support.footage import DATA
from tests.support.players import DIAGONAL, OPENING, line_of
from tests.support.script import Script, ScriptedJudge
from tests.support.tabletop import tabletop

FORMATS = DATA / "formats"
JOINED, RECOUNTED = Position.parse(".,.,./.,ABA,./.,.,B"), Position.parse(".,.,./.,BA,./.,.,B")


def replayed(script, *names):
    return [tuple(call[name] for name in names) for call in for_programs(script.record.replay)["calls"]]


def saved(script, folder):
    (folder / "game.json").write_bytes(script.record.to_bytes())
    return folder


def amended_game():
    """Blue's c2 was read as c3, which made a foul of the next move."""
    script = Script("a1 c3")
    foul = script.foul(DIAGONAL)
    script.call(calls.Restored(script.position))
    script.amend(2, "c2 a2", withdrawn=(foul,))
    script.play("c1")
    return script


def test_the_event_is_a_resync_with_the_moves_that_changed():
    first, second = line_of("a1 c2 a2")[1:]
    assert Script("a1 c3").amend(2, "c2 a2").to_json() == {
        "event": "resync",
        "t": 6.0,
        "message": "I had missed a move, and have corrected it. It is Blue's turn.",
        "player": "B",
        "position": second,
        "ply": 2,
        "moves": [{"player": "B", "move": "c2", "position": first}, {"player": "A", "move": "a2", "position": second}],
    }


@pytest.mark.parametrize(
    ("kept", "moves", "mistake", "ply"),
    [
        (3, "b2", "missed a move", 3),
        (3, "b2 b2", "missed two moves", 3),
        (2, "c2", "misread a move", 2),
        (2, "", "called a move that never happened", 2),
    ],
)
def test_it_says_what_it_had_got_wrong(kept, moves, mistake, ply):
    event = Script("a1 c3").amend(kept, moves)
    assert event.message.startswith(f"I had {mistake}, and have corrected it. It is ")
    assert (event.ply, [str(each["move"]) for each in event.moves]) == (ply, moves.split())


def test_an_amendment_is_worded_even_if_its_game_was_cleared_in_the_same_step():
    script = Script("a1 c3")
    script.amend(2, "c2")
    script.call(calls.NewGame())
    assert event_of(script.state.previous.log[-2], script.state).ply == 2


def test_a_recounted_join_keeps_its_line_and_its_picture():
    script = Script()
    script.call(calls.Resynced(JOINED, Player.A, "joined", guessed=True))
    event = script.amend(1, turns=(Turn(RECOUNTED),))
    assert event.message == "I had miscounted the mat, and have corrected it. Either player may move."
    assert (event.guessed, event.ply, event.moves, event.position) == (True, 1, [], RECOUNTED)
    assert replayed(script, "position", "picture") == [(str(RECOUNTED), "004.jpg"), (str(RECOUNTED), "005.jpg")]
    assert rows(seated_game(script.state.game))[0].message.startswith("The game is under way")


def test_a_withdrawn_foul_goes_with_its_repair_and_another_stays():
    script = Script("a1 c3")
    script.foul(DIAGONAL)
    script.call(calls.Restored(script.position))
    foul = script.foul(".,B,./.,A,./.,.,.")
    script.call(calls.RepairChanged(script.state.game.log[foul].repair[1:], Position.parse(DIAGONAL), "done"))
    script.call(calls.Restored(script.position))
    event = script.amend(3, withdrawn=(foul,))
    assert event.message == "I had misread the mat, and withdraw the foul. It is Red's turn."
    assert (event.ply, event.moves, script.record.summary.fouls) == (3, [], 1)
    kinds = ["move", "move", "illegal", "restored", "resync"]
    assert (
        [line.event for line in rows(seated_game(script.state.game))]
        == [kind for (kind,) in replayed(script, "event")]
        == kinds
    )


def test_amended_moves_take_the_numbers_places_and_pictures_of_the_superseded():
    assert replayed(amended_game(), "move", "ply", "picture", "index", "part") == [
        ("a1", 1, "004.jpg", 4, 0),
        ("c2", 2, "005.jpg", 8, 1),
        ("a2", 3, None, 8, 2),
        (None, None, "008.jpg", 8, 0),
        ("c1", 4, "009.jpg", 9, 0),
    ]


def test_a_picture_goes_to_the_move_that_it_shows():
    script = Script("a1")
    script.call(calls.Resynced(Position.parse(line_of("a1 c3 a2")[-1]), Player.B))
    foul = script.foul(line_of("a1 c3 a2 c2")[-1])
    script.amend(2, "c3 a2 c2", withdrawn=(foul,))
    assert replayed(script, "move", "picture")[1:4] == [("c3", None), ("a2", "005.jpg"), ("c2", "006.jpg")]


def test_an_amendment_can_be_amended_and_a_take_back_stays_listed():
    script = Script("a1 c3 b2")
    script.call(calls.TakenBack(Position.parse(OPENING[1]), Player.A))
    script.play("b1")
    script.amend(3, "c1")
    script.amend(2, "c2 a2")
    assert replayed(script, "event", "move", "ply", "picture")[:5] == [
        ("move", "a1", 1, "004.jpg"),
        ("move", "c2", 2, "005.jpg"),
        ("move", "b2", None, "006.jpg"),
        ("takeback", None, None, "007.jpg"),
        ("move", "a2", 3, "008.jpg"),
    ]


@pytest.mark.parametrize("recounted", [False, True])
def test_a_win_that_is_amended_away_is_neither_listed_nor_scored(recounted):
    script = Script("a1 c3 a2 c2 a3")
    if recounted:
        script.amend(6, turns=(Turn(script.position, Player.B),))
    script.call(calls.Won(Player.A, "line"))
    assert Scoreboard().score(script.state).wins[Player.A] == 1
    script.amend(5, "b3")
    assert (Scoreboard().score(script.state), script.record.summary.result) == (None, None)
    assert "win" not in [line.event for line in rows(seated_game(script.state.game))]


def test_a_win_that_is_called_again_is_listed_once():
    script = Script("a1 c3 a2 c2")
    foul = script.foul(DIAGONAL)
    script.play("a3")
    script.call(calls.Won(Player.A, "line"))
    script.amend(6, withdrawn=(foul,))
    script.call(calls.Won(Player.A, "line"))
    assert [line.event for line in rows(seated_game(script.state.game))] == [*["move"] * 5, "resync", "win"]
    assert len(script.state.game.endings) == 1


def test_undo_takes_back_the_last_move_as_amended():
    script = Script("a1 c3")
    script.amend(2, "c2 a2")
    script.undo()
    assert str(script.position) == line_of("a1 c2")[-1]
    assert replayed(script, "move", "ply")[:3] == [("a1", 1), ("c2", 2), ("a2", None)]


def test_the_record_follows_and_its_log_keeps_both(tmp_path):
    script = amended_game()
    document = json.loads((saved(script, tmp_path) / "game.json").read_bytes())
    assert [turn["move"] for turn in document["turns"]] == [None, "a1", "c2", "a2", "c1"]
    said = [call["event"] for call in document["calls"] if "message" in call]
    assert said == ["move", "move", "illegal", "restored", "amendment", "move"]
    assert Record.load(tmp_path).game == script.state.game
    assert script.record.to_bytes() == (FORMATS / "game-3.json").read_bytes()


def test_the_commands_and_the_api_follow(tmp_path):
    script, moves = amended_game(), ["a1", "c2", "a2", "c1"]
    (listed,) = command("games", "--games", saved(script, tmp_path), "--json").lines
    assert (listed["moves"], listed["fouls"]) == (4, 0)
    assert [line["move"] for line in command("review", tmp_path, "--json").lines] == moves
    command("export", tmp_path, "-o", tmp_path / "game.html")
    exported = (tmp_path / "game.html").read_text("utf-8")
    assert "withdraw the foul" in exported and "diagonally" not in exported
    game = load_game(tmp_path)
    assert [(str(event.move), str(event.position)) for event in game.moves] == list(
        zip(moves, line_of(" ".join(moves)), strict=True)
    )
    assert [(event.event, event.ply) for event in game.events[2:]] == [("move", None), ("resync", 2), ("move", None)]
    with Session(resume=tmp_path) as session:
        assert (session.state.position, session.state.foul) == (game.moves[-1].position, False)


def test_the_terminal_gives_the_amended_moves():
    script = Script("a1 c3")
    with terminal.console.capture() as shown:
        terminal.show_event(script.amend(2, "b2"), seated(script.state))
    assert "Move 2: Blue placed a tile on the centre." in shown.get()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"kept": 0}, "`kept` must be from 1 to 3"),
        ({"kept": 4}, "`kept` must be from 1 to 3"),
        ({"withdrawn": [99]}, "99, which is not an earlier foul"),
        ({"withdrawn": [-2]}, "-2, which is not an earlier foul"),
        ({"withdrawn": [4]}, "4, which is not an earlier foul"),
        ({"turns": 2}, "turns"),
        ({"turns": []}, "don't lead to its `position`"),
        ({"turns": [{"move": "d4", "position": DIAGONAL, "to_move": "A"}]}, "not a square"),
        ({"turns": [{"move": "b2", "position": DIAGONAL, "to_move": None}]}, "needs a player"),
    ],
)
def test_a_damaged_amendment_is_refused_by_name(tmp_path, damage, cause):
    document = json.loads((FORMATS / "game-3.json").read_bytes())
    document["calls"][8] |= damage
    (tmp_path / "game.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=f"damaged at call 8: .*{cause}"):
        Record.load(tmp_path)


def test_the_misreadings_of_version_2_become_amendments_and_its_file_is_kept(tmp_path):
    old = FORMATS / "game-2-misread.json"
    document, record = json.loads(old.read_bytes()), Record.load(old)
    assert json.loads(record.to_bytes())["turns"] == document["turns"]
    assert record.summary == load_summary(old)
    assert [call.kept for call in record.game.log if isinstance(call, calls.Amended)] == [1, 3, 5]
    assert [str(event.move) for event in load_game(old).moves] == ["a1", "c2", "a2"]

    (folder := tmp_path / "old").mkdir()
    (folder / "game.json").write_bytes(old.read_bytes())
    store = GameStore(tmp_path)
    state, _, _ = store.resume(folder)
    store.keep(state.after(calls.PauseChanged(True)), Hands(), None, lambda: None)
    store.close()
    assert (folder / "game-2.json").read_bytes() == old.read_bytes()
    assert (Record.load(folder).version, Record.load(folder).game.turns) == (3, record.game.turns)


def test_a_misreading_of_version_1_becomes_an_amendment(tmp_path):
    document, position = json.loads((FORMATS / "game-1.json").read_bytes()), ".,.,./.,B,A/.,.,."
    document["turns"][2] = {"move": "b2", "position": position, "to_move": "A"}
    document["calls"].append({"event": "resync", "t": 9, "message": "I misread.", "player": "A", "position": position})
    (tmp_path / "game.json").write_text(json.dumps(document))
    record = Record.load(tmp_path)
    assert isinstance(record.game.log[-1], calls.Amended)
    assert GameState.replayed(record.game.log).game.turns == record.game.turns
    moves = [(call["move"], call["picture"]) for call in for_programs(record.replay)["calls"]]
    assert moves == [("c2", "001.jpg"), ("b2", "002.jpg"), (None, None)]


def test_the_page_lists_the_amended_moves_and_replays_each(page):
    script = amended_game()
    with tabletop(equipment=ScriptedJudge(script).equipment) as table:
        table.loop.ask(lambda: table.host.store.keep(script.state, Hands(), None, lambda: None)).result()
        visit(page, table.url)
        lines = [line.message for line in rows(seated_game(script.state.game))]
        expect(page.locator("#history li")).to_contain_text(lines[::-1])
        page.locator("#history button").nth(2).click()
        expect(page.locator("#replay-count")).to_have_text("Move 3 of 4")
        expect(page.locator("#replay-call")).to_have_text("3. Red placed a tile on their middle left.")
