"""The public session, saved games and hints, as a program meets them."""

import doctest
import subprocess
import sys

import numpy as np
import pytest

import referee
from referee import InputError, Player, Position, Square
from tests.support.evening import Evening
from tests.support.footage import DATA, ROOT
from tests.support.players import DIAGONAL, OPENING, WIN

BLACK = np.zeros((90, 160, 3), np.uint8)


@pytest.fixture
def both():
    """A public session, and made-up players at its table. A sits at the far edge, so squares are renamed."""
    session, table = referee.Session(), Evening(seat="far")
    session._host = table.host
    return session, table


@pytest.mark.slow
def test_the_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    results = doctest.testfile("docs/programmers/python.md", module_relative=False)
    assert (results.attempted > 10, results.failed) == (True, 0)


def test_the_state_is_in_the_players_notation(both):
    session, table = both
    table.play(*OPENING)
    table.make(DIAGONAL)
    state = session.state
    assert (str(state.position), state.to_move, state.foul) == (".,.,A/.,.,./B,.,.", "A", True)
    assert (state.message, state.repair) == (table.last.headline, table.last.repair)
    table.make(OPENING[1])
    table.play(*WIN[2:])
    state = session.state
    assert (state.to_move, state.outcome.winner, set(state.outcome.squares)) == (
        None,
        "A",
        {Square.c1, Square.c2, Square.c3},
    )
    assert (state.score, state.colours) == ({"A": 1, "B": 0}, {"A": "Red", "B": "Blue"})


def test_commands(both):
    session, table = both
    table.play(*OPENING)
    assert session.rename({"B": "Bob"})[0].names == {"A": "Red", "B": "Bob"}
    assert session.rename({Player.A: "Ann"})[0].names == {"A": "Ann", "B": "Bob"}
    assert session.undo()[0].repair[0]["from"] == "a1"
    (resync,) = session.correct(position := Position.parse("AB,.,./.,.,./.,.,."), Player.A)
    assert (resync.position, session.state.position, session.state.to_move) == (position, position, "A")
    assert [event.event for event in session.new_game()] == ["new-game"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda session: session.allow(), "no foul"),
        (lambda session: session.rename({"C": "Cy"}), "A or B"),
        (lambda session: session.correct(Position(), "red"), "A or B"),
        (lambda session: session.see(None, 2), "frame is an array"),
        (lambda session: session.see(BLACK[..., 0], 2), "frame is an array"),
        (lambda session: session.see(BLACK.astype(float), 2), "frame is an array"),
        (lambda session: session.see(BLACK, 0.5), "before the last"),
        (lambda session: session.see(BLACK, float("nan")), "in seconds"),
        (lambda session: session.close() or session.undo(), "closed"),
        (lambda _: referee.Session(opponent="perfect"), "easy, medium, hard"),
        (lambda _: referee.Session(referee_starts=True), "needs an opponent"),
        (lambda _: referee.load_game("nowhere"), "no such file"),
        (lambda _: referee.hint(Position(), "C"), "A or B"),
    ],
)
def test_a_wrong_call_names_its_cause(call, cause):
    with referee.Session() as session:
        session.see(BLACK, 1)
        with pytest.raises(InputError, match=cause):
            call(session)


def test_a_saved_game_has_the_moves_that_stood_and_every_call(tmp_path):
    table = Evening(seat="far", games=tmp_path)
    table.play(*OPENING)
    table.make(OPENING[0])
    table.play(*WIN[1:])
    table.make(WIN[3])  # the winning tile is the first to be put away
    table.clear()
    game = referee.load_game(str(table.host.store.record_folder))
    assert [str(event.move) for event in game.moves] == ["c3", "a1", "c2", "a2", "c1"]
    assert [event.event for event in game.events] == [*["move"] * 2, "takeback", *["move"] * 4, "win", "takeback"]
    assert (game.winner, game.finished, game.events[0]) == ("A", True, game.moves[0])


def test_a_game_saved_by_the_first_release_loads():
    game = referee.load_game(DATA / "formats" / "game-1.json")
    assert (game.names["A"], [str(event.position) for event in game.moves][-1]) == ("Zoë", ".,.,./.,.,AB/.,.,.")


@pytest.mark.slow
def test_a_hint_needs_no_opencv():
    code = "import referee, sys; referee.hint(referee.Position(), 'A', seconds=0.01); assert 'cv2' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_position_may_be_given_as_events_print_it():
    text = "A,.,B/A,.,B/.,.,."
    with referee.Session(seat="far") as session:
        session.correct(text, "A")
        with pytest.raises(referee.InputError, match="three ranks"):
            session.correct("A,.,B", "A")
        assert str(session.state.position) == text
    assert str(referee.hint(text, "A").move) == "a1"
