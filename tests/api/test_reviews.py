"""A review or an export of a list of moves or a video, and a hint on a photo: by the API and in the terminal."""

import io
import json

import pytest
from click.testing import CliRunner
from rich.console import Console

import referee
from referee import IllegalMoveError, InputError, NotSeenError, Reading, Rules
from referee.api import photos
from referee.cli import diagram
from referee.cli.main import referee as commands
from tests.support.evening import MISSED, command
from tests.support.footage import BEADS, DATA, ROOT, scene, truth_of, write_video
from tests.support.players import SMALL_BUDGET

RECORD = DATA / "formats" / "game-3.json"
CALIBRATION = ROOT / "calibration" / "flat-bead.json"


def moves_of(*arguments):
    return [line["move"] for line in command("review", *arguments, "--json").lines]


def test_the_api_gives_what_the_command_prints():
    review = referee.review(MISSED.upper().split())
    assert review.to_json()["moves"][4:] == command("review", MISSED, "--json").lines[4:]
    point = review.turning_point
    assert (point.ply, point.mistake, str(point.better), review.outcome.winner) == (5, "missed-win", "a3", "B")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["our game.TXT", "b2", "game.csv"])
def test_moves_in_a_file(tmp_path, monkeypatch, name, encoding):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text("1. a1, c3\n2. a1\N{EN DASH}a2\n", encoding, newline="\r\n")
    assert moves_of(name) == ["a1", "c3", "a1-a2"]


def test_moves_typed_or_piped():
    assert moves_of("1.b2", "a1", "2.c3") == moves_of("b2,a1,c3.") == ["b2", "a1", "c3"]
    piped = CliRunner().invoke(commands, ["review", "-", "--json"], input="b2\n", obj=SMALL_BUDGET)
    assert json.loads(piped.stdout)["move"] == "b2"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["b2.txt"], "no such file"),
        (["empty.txt"], "empty.txt: The list has no moves"),
        (["wrong.txt"], "wrong.txt: Move 3 on line 2, b2-c3 by A, is illegal"),
        (["junk.mp4"], "not a video"),
        ([BEADS / "p7.jpg"], "is a photo.*`hint`"),
        (["b2", "--seat", "left"], "seat is only for a video"),
        ([RECORD, "--line", "bent"], "keeps its own house rules"),
    ],
)
def test_a_game_that_cannot_be_used_is_named(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    for name, text in {"empty.txt": "", "wrong.txt": "b2 a1\nb2-c3", "junk.mp4": "b2"}.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        command("review", *arguments)


def test_a_list_is_played_by_the_house_rules():
    with pytest.raises(IllegalMoveError, match="game: Move 4") as raised:
        referee.review("b2 b2 a1 b2-b1-b2", rules=Rules(backtrack="no-reverse"))
    assert (raised.value.reason, raised.value.ply) == ("backtrack", 4)


def test_an_export_replaces_only_another(tmp_path):
    page = tmp_path / "game.html"
    for moves in ("b2", "b2 a1"):
        assert len(referee.export(moves, page).moves) == len(moves.split())
    assert "Move 2 of 2" in page.read_text("utf-8")
    page.write_text("mine")
    with pytest.raises(InputError, match=r"path: .*already exists"):
        referee.export("b2", str(page))
    assert page.read_text() == "mine"
    referee.export("b2", page, force=True)
    assert "Move 1 of 1" in page.read_text("utf-8")


def test_the_terminal_has_colours_diagrams_and_the_result(monkeypatch):
    text = command("review", MISSED).stdout
    assert (text.count("<line>"), text.count("<place>")) == (3, 1)
    assert "Player B wins" in text and "Before move 5" in text
    terminal = Console(file=io.StringIO(), force_terminal=True, color_system="truecolor")
    monkeypatch.setattr(diagram, "console", terminal)
    diagram.Diagrams(diagram.Words("Red", "Blue"), ((200, 0, 0), (0, 0, 200))).show(
        referee.Position(".,.,./.,B,./.,.,.")
    )
    assert "48;2;0;0;200mB" in terminal.file.getvalue()


@pytest.mark.slow
def test_a_video_of_two_games(tmp_path):
    film = write_video(tmp_path / "film.mp4", [(scene(n), 4 if n == 0 else 2) for n in (0, 1, 2, 3, 0, 0, 1)], rate=8)
    shares = []
    review = referee.export(film, tmp_path / "game.html", seat="LEFT", progress=shares.append)
    assert [str(move.move) for move in review.moves] == ["c2", "c2", "c1"]
    assert (review.names, "holds 2 games" in review.warnings[0]) == ({"A": "Red", "B": "Black"}, True)
    assert shares == sorted(shares) and shares[0] < 0.1 and shares[-1] == 1
    assert (tmp_path / "game.html").read_text("utf-8").count('"/9j/') == 3
    assert moves_of(film, "--seat", "left", "--number", "2", "--games", tmp_path / "games") == ["c2"]
    assert [game["moves"] for game in command("games", "--games", tmp_path / "games", "--json").lines] == [1, 3]


@pytest.mark.slow
def test_a_video_with_no_mat_is_a_no(tmp_path):
    with pytest.raises(NotSeenError, match="never found the mat"):
        command("review", write_video(tmp_path / "bare.mp4", [(scene(0)[:160], 1)]))


@pytest.mark.slow
def test_a_hint_on_a_photo_is_the_hint_on_its_position():
    position = truth_of(BEADS)["positions"]["p7.jpg"]
    (line,) = command("hint", BEADS / "p7.jpg", "--player", "b", "--calibration", CALIBRATION, "--json").lines
    assert line.pop("reading")["position"] == position
    assert [line] == command("hint", position, "--player", "b", "--json").lines
    done = command("hint", BEADS / "p7.jpg", "--player", "a")
    assert "Green as A" in done.stdout and "<lift>" in done.stdout and "Green wins" in done.stdout
    assert "give --seat" in done.stderr


@pytest.mark.parametrize(
    ("position", "cause"), [("*,.,./.,.,./.,.,.", "top of a3"), ("AAABBB,.,./.,.,./.,.,.", "taller")]
)
def test_a_photo_that_is_no_position_is_a_no(monkeypatch, position, cause):
    monkeypatch.setattr(photos, "read_still", lambda *_: Reading(referee.Position(position), False))
    with pytest.raises(NotSeenError, match=cause):
        referee.hint(scene(0), "a")
