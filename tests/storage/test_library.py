"""Listing, opening and deleting saved games."""

import json
import os
import shutil
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from referee import InputError, Rules
from referee.benchmark.library import listing
from referee.judge import commands
from referee.storage.library import Library, saved_picture
from referee.storage.record import Record, load_summary
from referee.views.encoding import for_programs
from tests.support.evening import A_WINS, MISSED, Evening, after, command
from tests.support.footage import DATA, scene, write_video
from tests.support.players import DIAGONAL, OPENING, WIN, line_of

OLD = DATA / "formats" / "game-1.json"


@pytest.fixture
def library(home):
    """A won game with a foul, and then one that was left unfinished."""
    table = Evening(games=home / "games", live=True, picture=scene(0)[:40, :40])
    table.play(*OPENING)
    table.make(DIAGONAL)
    table.make(OPENING[1])
    table.play(*WIN[2:])
    table.clear()
    table.play(*OPENING)
    table.host.close()
    return Library(home / "games")


def test_games_are_listed_newest_first(library):
    (library.folder / "copied in.json").write_text(
        json.dumps(json.loads(library.download(library.games()[1].id)[1]) | {"started": "2020-01-02T03:04:05+01:00"})
    )
    listed = command("games", "--json").lines
    assert [(game["winner"], game["moves"], game["fouls"]) for game in listed] == [
        (None, 2, 0),
        ("A", 5, 1),
        ("A", 5, 1),
    ]
    assert listed[2]["started"] == "2020-01-02T03:04:05+01:00"
    assert datetime.now().astimezone() - datetime.fromisoformat(listed[0]["started"]) < timedelta(hours=1)
    assert listed[0]["players"] == {"A": "Red", "B": "Blue"}
    assert [Record.load(library.folder / game["path"]).summary.moves for game in listed] == [2, 5, 5]
    assert "Red v Blue  Red won     5      1" in command("games").stdout


def test_no_games_is_no_error_but_a_mistyped_folder_is(tmp_path):
    assert command("games", "--json").stdout == ""
    assert "no saved games" in command("games").stdout
    with pytest.raises(InputError, match="no folder"):
        command("games", "--games", tmp_path / "gmaes")


def test_the_players_are_listed_in_order_whatever_order_the_record_has_them_in(library):
    file = library.games()[1].path / "game.json"
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"players": {"B": "Blue", "A": "Red"}}))
    assert command("games").stdout.count("Red v Blue") == 2


@pytest.mark.slow
def test_a_game_is_resumed_by_its_id(library, tmp_path):
    video = write_video(tmp_path / "bare.avi", [(scene(0), 4)], rate=5, codec="MJPG")
    said = command("watch", video, "--resume", library.games()[0].id, "--json").lines
    assert [step["to"] for event in said if event["event"] == "repair" for step in event["repair"]] == ["a1", "c3"]


def test_damaged_and_foreign_files_are_listed_as_unreadable(library):
    whole = library.download(library.games()[0].id)[1]
    damaged = {
        "cut": whole[:200],
        "empty": b"",
        "binary": bytes(range(256)),
        "list": b"[]",
        "later": whole.replace(b'"version": 3', b'"version": 99'),
        "odd version": whole.replace(b'"version": 3', b'"version": [3]'),
        "no calls": whole.replace(b'"calls"', b'"cols"'),
        "no winner": json.dumps(json.loads(whole) | {"players": {"B": "Blue"}}).encode(),
        "old": OLD.read_bytes().replace(b'"turns"', b'"tunes"'),
    }
    for name, data in damaged.items():
        (library.folder / name).mkdir()
        (library.folder / name / "game.json").write_bytes(data)
    (library.folder / "notes.txt").write_text("buy tiles")
    (library.folder / "photos").mkdir()
    (library.folder / ".DS_Store").touch()
    listed = command("games", "--json").lines
    assert [game["moves"] for game in listed[:2]] == [2, 5]
    assert {game["id"] for game in listed[2:] if game["id"] in game["unreadable"]} == {*damaged, "notes.txt", "photos"}
    assert len(listed) == 13
    assert command("games").stdout.count("Unreadable: ") == 11
    assert Evening(games=library.folder, live=True).display.score.text == "Red 1, Blue 0"


@pytest.mark.parametrize(
    "id",
    ["..", ".", "", "../other", "{other}", "{other}/game.json", "{game}/../../other", "{game}/", "..\\other", "a\0b"],
)
def test_an_id_cannot_leave_the_folder(library, id):
    game = library.games()[0]
    other = shutil.copytree(game.path, library.folder.parent / "other")
    id = id.format(other=other, game=game.id)
    for use in (library.path, library.load, library.download, library.delete):
        with pytest.raises(InputError, match="no game called"):
            use(id)
    assert Record.load(other).summary.moves == 2


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_links_are_not_followed(library, tmp_path):
    game = library.games()[0]
    outside = shutil.copytree(game.path, tmp_path / "outside")
    (library.folder / "link").symlink_to(outside)
    (library.folder / "inner").mkdir()
    (library.folder / "inner" / "game.json").symlink_to(outside / "game.json")
    for id in ("link", "inner"):
        for use in (library.load, library.download, library.delete):
            with pytest.raises(InputError, match="link"):
                use(id)
    record = library.load(game.id)
    name = record.replay.calls[0].picture
    assert saved_picture(game.path, record, name) == (outside / name).read_bytes()
    (game.path / name).unlink()
    (game.path / name).symlink_to(outside / name)
    assert [saved_picture(game.path, record, each) for each in (name, "game.json", f"../../../outside/{name}")] == [
        None
    ] * 3


def test_a_download_opens_and_resumes_by_itself(library, tmp_path):
    name, data = library.download(library.games()[0].id)
    (tmp_path / name).write_bytes(data)
    assert Evening(resume=tmp_path / name).position == OPENING[1]


def test_deleting_needs_a_yes_and_takes_only_that_game(library):
    newer, older = library.games()
    with pytest.raises(InputError, match="--yes"):
        command("games", "--delete", older.id)
    assert older.path.exists()
    command("games", "--delete", older.path, "--yes")
    assert list(library.folder.iterdir()) == [newer.path]
    (newer.path / "game.json").write_text("{")
    library.delete(newer.id)
    assert library.games() == []


def test_a_game_in_play_and_other_people_s_files_are_not_deleted(library):
    newer, older = library.games()
    table = Evening(games=library.folder, resume=newer.path)
    (older.path / "my video.mp4").touch()
    (library.folder / "notes.txt").write_text("buy tiles")
    (library.folder / "photos").mkdir()
    (library.folder / "photos" / "1.jpg").touch()
    before = set(library.folder.rglob("*"))
    for id, why in ((newer.id, "open"), (older.id, "my video.mp4"), ("notes.txt", "JSON"), ("photos", "not a game")):
        with pytest.raises(InputError, match=why):
            library.delete(id)
    assert set(library.folder.rglob("*")) == before
    table.host.close()


WON = [{"event": "win", "player": "B", "reason": "line"}]


@pytest.mark.parametrize(
    ("more", "finished"),
    [([], False), ([{"event": "new-game"}], True), (WON, True), ([{"event": "draw"}], True), ([], True)],
)
def test_an_old_record_is_listed_as_it_loads(tmp_path, more, finished):
    old = json.loads(OLD.read_bytes())
    (path := tmp_path / "game.json").write_text(json.dumps(old | {"calls": old["calls"] + more, "finished": finished}))
    assert load_summary(path) == Record.load(path).summary


def test_a_replay_has_each_call_with_its_position_and_picture(library):
    game = library.games()[1]
    calls = command("replay", game.id, "--json").lines
    assert [(call["event"], call["ply"], call["position"]) for call in calls] == [
        ("move", 1, WIN[0]),
        ("move", 2, WIN[1]),
        ("illegal", None, DIAGONAL),
        ("restored", None, WIN[1]),
        *(("move", n + 1, WIN[n]) for n in (2, 3, 4)),
        ("win", None, WIN[4]),
    ]
    assert [(step["from"], step["to"]) for step in calls[2]["steps"]] == [("b2", "a1")]
    assert calls[-1]["squares"] == ["a1", "a2", "a3"]
    assert len({call["picture"] for call in calls}) == 7
    assert all(os.path.isfile(call["picture"]) for call in calls)
    assert "FOUL! Red stepped diagonally." in command("replay", game.path).stdout


def test_the_list_the_replay_and_the_review_number_moves_alike(tmp_path):
    table = Evening(games=tmp_path).game("a1 c3")
    table.make(DIAGONAL)
    table.make(OPENING[1])
    table.play(*line_of(MISSED)[2:5])
    folder = table.host.store.folder
    assert not any(call["mistake"] for call in command("replay", folder, "--json").lines)  # it may yet go on
    table.play(line_of(MISSED)[5])
    reviewed = [(move["ply"], move["move"], move["mistake"]) for move in command("review", folder, "--json").lines]
    replayed = command("replay", folder, "--json").lines
    assert [(call["ply"], call["move"], call["mistake"]) for call in replayed if call["ply"]] == reviewed
    assert reviewed[4] == (5, "b1", "missed-win")
    assert [row.ply for row in table.display.history] == [1, 2, None, None, 3, 4, 5, 6, None]
    places = [row.place for row in Record.load(folder).replay.calls]
    assert places[1:5] == ["Move 2 of 6", "After move 2", "After move 2", "Move 3 of 6"]


def test_a_picture_of_two_quick_moves_is_not_given_as_the_first_one_s():
    record = Record.of_moves("a1 c3 a2 c2", Rules(), datetime.now().astimezone())
    places = [row.index for row in record.replay.calls]
    rows = replace(record, pictures=dict(zip(places, ("1.jpg", "2.jpg", "2.jpg", "3.jpg"), strict=True))).replay.calls
    assert [(row.picture_before, row.picture) for row in rows] == [
        (None, "1.jpg"),
        ("1.jpg", None),
        (None, "2.jpg"),
        ("2.jpg", "3.jpg"),
    ]


def test_each_step_of_a_repair_has_its_picture(tmp_path):
    table = Evening(games=tmp_path, picture=scene(0)[:40, :40])
    table.play(*OPENING)
    table.make(".,B,./.,A,./.,.,.")
    table.make(halfway := after(table.state.on_mat, table.status.steps[0].public))
    foul, step = for_programs(table.host.store.record.replay)["calls"][-2:]
    assert (step["event"], step["position"], step["steps"]) == ("repair", str(halfway), foul["steps"][1:])
    assert step["picture"] not in (None, foul["picture"])


def test_a_move_that_was_taken_back_is_shown_but_not_numbered():
    table = Evening(seat="left")
    table.play(*OPENING)
    table.make(OPENING[0])
    table.play(OPENING[1])
    before = table.state
    game = for_programs(table.host.store.record.replay)
    assert [(call["event"], call["ply"]) for call in game["calls"]] == [
        ("move", 1),
        ("move", None),
        ("takeback", None),
        ("move", 2),
    ]
    assert game["calls"][-1]["position"] == str(table.last.position) != OPENING[1]
    assert game["squares"][0] == game["calls"][0]["move"]  # the camera's near left
    assert table.state is before


def test_the_game_just_cleared_can_still_be_replayed_with_its_pictures(tmp_path):
    table = Evening(games=tmp_path, picture=scene(0)[:40, :40]).game(A_WINS)
    table.tell(commands.StartAgain())
    store = table.host.store
    assert (store.record_folder / store.record.replay.calls[-1].picture).is_file()


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 3])
def test_the_benchmark_lists_real_records(version):
    figures = listing(3, version, runs=1)
    assert figures["games"] == 3
    assert figures["command_s"] > figures["listing_s"]
