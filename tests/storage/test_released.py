"""What was stored by a released commit, or written against it, still works."""

import doctest
import json
import shutil

import pytest

import referee as api
from referee import Calibration, Rules, read
from referee.server.pairing import Pairing
from referee.storage.record import Record, load_summary
from referee.storage.settings import Settings
from referee.storage.store import last_unfinished
from tests.support.footage import BEADS, DATA, POSITIONS, ROOT, Showing, lines, referee, scene, truth_of

RELEASED = DATA / "formats" / "d74c53a"
WHOLE, UNFINISHED = sorted(path.relative_to(RELEASED / "home") for path in RELEASED.glob("home/games/*"))
NAMES = (
    "Calibration Event InputError Move NotSeenError Outcome Player Position Reading RefereeError Rules Square Verdict"
)


@pytest.fixture(autouse=True)
def stored(home):
    shutil.copytree(RELEASED / "home", home)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


@pytest.mark.parametrize("game", [WHOLE, UNFINISHED], ids=["whole", "unfinished"])
def test_a_game_opens_with_every_turn_call_and_picture(home, game):
    old, new = json.loads((home / game / "game.json").read_bytes()), json.loads(Record.load(home / game).to_bytes())
    kept = ("rules", "names", "seat", "finished", "turns")
    assert {key: new[key] for key in kept} == {key: old[key] for key in kept}
    calls = iter(new["calls"])
    for call in old["calls"]:
        facts = {key: value for key, value in call.items() if key != "message"}
        assert any(facts.items() <= each.items() for each in calls), call
    assert contents(home / game) == contents(RELEASED / "home" / game)


def test_the_whole_game_gains_its_date_and_result(home):
    summary = load_summary(home / WHOLE / "game.json")
    assert summary == Record.load(home / WHOLE).summary
    assert (f"{summary.started:%Y-%m-%d_%H-%M-%S}", summary.players) == (WHOLE.name, {"A": "Zoë", "B": "Sam"})
    assert (summary.result.winner, summary.moves, summary.fouls) == ("A", 13, 2)


@pytest.mark.slow
def test_the_unfinished_game_is_resumed_with_its_set_and_its_old_record_is_kept(home):
    (home / UNFINISHED / "game.json").touch()
    assert last_unfinished(home / "games") == home / UNFINISHED
    showing = Showing(seat=None, resume=home / UNFINISHED, games=home / "games", rules=Rules(line="bent"))
    assert showing.show(scene(4)) + showing.show(scene(7)) == ["ready", "move"]
    assert (showing.position, showing.events[-1].message.split()[0]) == (POSITIONS[7], "Zoë")
    showing.host.close()
    summary, was, now = (
        Record.load(home / UNFINISHED).summary,
        contents(RELEASED / "home" / UNFINISHED),
        contents(home / UNFINISHED),
    )
    assert (summary.moves, summary.rules) == (5, Rules(line="bent"))
    assert now["game-1.json"] == was["game.json"]
    assert all(now[name] == data for name, data in was.items() if name.endswith(".jpg"))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["set.json", "set.json.damaged"])
def test_a_game_of_580fd14_is_resumed_with_its_set_even_if_that_was_set_aside(tmp_path, name):
    (stored,) = RELEASED.with_name("580fd14").glob("games/*")
    game = shutil.copytree(stored, tmp_path / "games" / stored.name)
    (game / "set.json").rename(game / name)
    showing = Showing(seat=None, resume=game, games=game.parent)
    assert showing.observer.appearance.tiles.palette is not None
    assert showing.show(scene(4)) + showing.show(scene(7)) == ["ready", "move"]
    assert (showing.position, showing.events[-1].player) == (POSITIONS[7], "A")
    showing.host.close()
    assert Calibration.load(game / "set.json").colours["A"] == "Red"


@pytest.fixture
def later_home(home):
    shutil.rmtree(home)
    return shutil.copytree(RELEASED.with_name("580fd14") / "home", home)


def test_the_folder_of_580fd14_opens_whole(later_home):
    (game,) = later_home.glob("games/*")
    old = json.loads((game / "game.json").read_bytes())
    new = json.loads(Record.load(game).to_bytes())
    assert {key: new[key] for key in old if key not in ("version", "calls")}.items() <= old.items()
    facts = ("event", "t", "position", "picture")
    assert [[*map(call.get, facts)] for call in new["calls"]] == [[*map(call.get, facts)] for call in old["calls"]]
    settings, warning = Settings.load()
    assert (settings.names, settings.rules, len(settings.streams), warning) == (
        ("Zoë", "Sam"),
        Rules(height="carried"),
        1,
        "",
    )
    token = json.loads((later_home / "pairing.json").read_bytes())["token"]
    assert Pairing().token == token


@pytest.mark.slow
def test_a_game_that_580fd14_put_away_is_resumed_and_stays_one_game(later_home):
    (game,) = later_home.glob("games/*")
    showing = Showing(seat=None, resume=game, games=game.parent)
    assert showing.show(scene(9)) + showing.show(scene(10)) == ["ready", "move"]
    showing.host.close()
    assert (list(game.parent.iterdir()), Record.load(game).summary.moves) == ([game], 6)


def test_the_settings_open():
    assert Settings.load() == (Settings("FaceTime HD Camera", ("Zoë", ""), Rules(line="bent"), move_sound=True), "")


@pytest.mark.slow
def test_the_calibration_reads_photos():
    calibration = Calibration.load(RELEASED / "flat-bead.json")
    assert (calibration.seat, calibration.colours) == ("far", {"A": "Orange", "B": "Green"})
    assert str(read(BEADS / "p1.jpg", calibration).position) == truth_of(BEADS)["positions"]["p1.jpg"]


@pytest.mark.slow
def test_the_wrong_call_clip_is_scored(home):
    figures = lines(referee("benchmark", home / "wrong-calls", "--json"))[-1]
    assert (figures["moves"], figures["moves_right"]) == (1, 0)  # it was labelled with a move that was never made


def test_the_public_names_remain():
    for name in (*NAMES.split(), "calibrate", "check", "read", "watch"):
        assert name in api.__all__
        assert getattr(api, name).__name__ == name


@pytest.mark.slow
def test_the_examples_of_the_api_run_but_for_the_wording_of_a_message(monkeypatch):
    monkeypatch.chdir(ROOT)
    text = (RELEASED / "python.md").read_text("utf-8")
    text = text.replace('''"Red placed a tile on the side square on Red's right."''', "'Red placed a tile ...'")
    text = text.replace("tests/recording", "tests/data/recording")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (results.attempted, results.failed) == (17, 0)
