"""The API takes what the product prints, and refuses anything else at the call."""

import dataclasses
import inspect
import json
import pickle

import numpy as np
import pytest

import referee
from referee import Calibration, InputError, Move, Player, Position, Rules, Session, Square
from tests.support.evening import Evening, command
from tests.support.footage import BEADS, DATA, MARKS, RECORDING, ROOT, scene, truth_of

TEXT = "a,.,./a,.,b/.,a,b"
POSITION = Position.parse(TEXT)
CALIBRATION = ROOT / "calibration" / "flat-bead.json"
PICTURE = np.zeros((9, 9, 3), np.uint8)
RECORD = DATA / "formats" / "game-3.json"


def test_values_are_made_from_their_text_and_print_as_it():
    assert Position(TEXT) == Position(POSITION) == Position.parse(POSITION) == POSITION
    assert Move("A1-a2") == Move.parse(Move.parse("a1-a2")) == Move((Square.a1, Square.a2))
    assert (Square("B2"), Square.parse(" b2"), Square(4)) == (Square.b2,) * 3
    assert Player("a") is Player.parse("a") is Player.A
    assert (str(Square.b2), f"{Square.b2:>3}", all(Square)) == ("b2", " b2", True)
    assert Rules(line="Bent") == Rules(line="bent")
    assert pickle.loads(pickle.dumps((POSITION, Move("a1")))) == (POSITION, Move("a1"))


def test_the_rules_take_text():
    assert (POSITION["C2"], POSITION.on_mat("a"), POSITION.in_hand("a")) == ("B", 3, 2)
    assert list(Rules().moves(TEXT, "a")) == list(Rules().moves(POSITION, Player.A))
    outcome = Rules().outcome("a,.,./a,.,./a,b,b", "b")
    assert outcome.to_json() == {"winner": "A", "reason": "line", "squares": ["a1", "a2", "a3"]}
    assert str(referee.check(TEXT, "a,.,./a,.,b/a,.,b", player="a").move) == "b1-a1"
    assert referee.hint(TEXT, "a").plies == 1


@pytest.mark.parametrize(
    ("call", "kind"),
    [(Position, "position"), (Position.parse, "position"), (Move, "move"), (Move.parse, "move")]
    + [(call, "square") for call in (Square, Square.parse, POSITION.__getitem__)]
    + [(call, "player") for call in (Player, Player.parse, POSITION.on_mat, POSITION.in_hand)],
)
@pytest.mark.parametrize("value", [None, 99, 1.5, "z9", b"a1", ("a1",), [], {}])
def test_a_value_is_made_from_nothing_else(call, kind, value):
    with pytest.raises(InputError, match=kind):
        call(value)


def calls(session, folder):
    """Each public call, with a good value for each argument that it needs."""
    return [
        (Rules, {}),
        (Rules().moves, {"position": TEXT, "player": "a"}),
        (Rules().outcome, {"position": TEXT, "mover": "a"}),
        (referee.play, {"position": TEXT, "move": "b2", "player": "a"}),
        (referee.hint, {"position": TEXT, "player": "a"}),
        (referee.check, {"before": TEXT, "after": TEXT}),
        (referee.read, {"photo": PICTURE}),
        (referee.calibrate, {"empty": PICTURE, "known": PICTURE}),
        (referee.watch, {"source": RECORDING}),
        (referee.load_game, {"path": RECORD}),
        (referee.review, {"game": "b2"}),
        (referee.export, {"game": "b2", "path": folder / "game.html"}),
        (Calibration.load, {"path": CALIBRATION}),
        (Calibration.load(CALIBRATION).save, {"path": folder / "set.json"}),
        (Session, {}),
        (session.see, {"picture": PICTURE, "t": 0}),
        (session.watch, {}),
        (session.correct, {"position": TEXT, "to_move": "a"}),
        (session.answer, {"position": TEXT}),
        (session.rename, {"names": {}}),
    ]


def arguments_of(call):
    parameters = inspect.signature(call).parameters
    options = referee.api.reviews.GameArguments.__annotations__ if "options" in parameters else ()
    return [*(name for name in parameters if name != "options"), *options]


@pytest.mark.slow
@pytest.mark.parametrize("wrong", [object(), {"line": 3}, b"b2", [None], float("nan"), "", None], ids=range(7))
def test_every_argument_refuses_what_it_cannot_use_by_name(tmp_path, wrong):
    with Session() as session:
        every = calls(session, tmp_path)
        functions = {each for name in referee.__all__ if inspect.isfunction(each := getattr(referee, name))}
        assert functions <= {call for call, _ in every}
        for call, needed in every:
            for name in needed if wrong is None else arguments_of(call):
                with pytest.raises(InputError, match=f"^({name}: |The house rule {name} )"):
                    call(**needed | {name: wrong})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: referee.watch("nope.mp4"), "source: .*no such file"),
        (lambda: referee.watch(RECORDING, side_view="nope.mp4"), "side_view: .*no such file"),
        (lambda: referee.hint(TEXT, "a", seconds="1"), "seconds: "),
        (lambda: referee.hint("a,.,./a,.,./a,b,b", "b"), "position: .*already over"),
        (lambda: referee.read("nope.jpg"), "photo: .*no such file"),
        (lambda: referee.read(PICTURE, "nope.json"), "calibration: .*no such file"),
        (lambda: referee.play("*,.,./.,.,./.,.,.", "b2", "a"), "position: .*unseen"),
        (lambda: referee.review("b2", seet="left"), "seet: "),
        (lambda: Session(rules={"line": "bent"}), r"rules: .*Rules\(line="),
        (lambda: Session(resume="yesterday"), "resume: .*no game called"),
        (lambda: Session(games=RECORD), "games: .*not a folder"),
        (lambda: Calibration("cal.json"), "Calibration.load"),
    ],
)
def test_a_mistake_is_refused_at_the_call(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_a_saved_game_is_known_by_its_id_or_by_itself(home):
    table = Evening(games=home / "games").game("a1 c3")
    table.host.close()
    (listed,) = command("games", "--json").lines
    game = referee.load_game(listed["id"])
    assert game == referee.load_game(listed["path"]) == referee.load_game(game)
    assert game == referee.load_game(listed["id"], games=home / "games")
    for given in (listed["id"], game):
        assert [str(move.move) for move in referee.review(given).moves] == ["a1", "c3"]
        with Session(resume=given, seat="LEFT", opponent=None) as session:
            assert session.state.position == game.moves[-1].position


@pytest.mark.slow
def test_photos_take_their_options_as_the_command_line_does():
    truth = truth_of(BEADS)
    corners = " ".join("{},{}".format(*truth["marks"][name]) for name in ("a1", "c1", "c3", "a3"))
    made = referee.calibrate(
        BEADS / "empty.jpg", BEADS / "home.jpg", position=".,bbbbb,./.,.,./.,aaaaa,.", corners=corners
    )
    assert isinstance(made, Calibration)
    for options in ({"calibration": str(CALIBRATION)}, {"calibration": made, "corners": made.marks}):
        assert str(referee.read(BEADS / "p7.jpg", **options).position) == truth["positions"]["p7.jpg"]


@pytest.mark.slow
def test_every_result_is_json_and_the_state_has_the_marks():
    with Session(seat="left") as session:
        assert session.state.marks == {}
        events = [event for step in range(16) for event in session.see(scene(0), step / 8)]
        state = session.state
    assert np.array(list(state.marks.values())) == pytest.approx(MARKS, abs=3)
    review = referee.review("a1 c3 a2 c2 a3")
    hint = referee.hint(BEADS / "p7.jpg", "a", calibration=CALIBRATION, seconds=0.01)
    verdict = referee.check(TEXT, "a,.,./a,.,ba/.,.,b")
    results = [state, events[-1], review, review.moves[0], review.outcome, hint, hint.reading, verdict, Rules()]
    results += [referee.load_game(RECORD), Calibration.load(CALIBRATION)]
    public = {each for name in referee.__all__ if dataclasses.is_dataclass(each := getattr(referee, name))}
    assert public <= set(map(type, results))
    written = [json.loads(json.dumps(result.to_json())) for result in results]
    assert (written[0]["position"], list(written[0]["marks"])) == (".,.,./.,.,./.,.,.", list(map(str, Square)))
    assert written[2]["outcome"]["squares"] == ["a1", "a2", "a3"]
    assert written[5]["reading"]["position"] == truth_of(BEADS)["positions"]["p7.jpg"]
    assert [written[7]] == command("check", TEXT, "a,.,./a,.,ba/.,.,b", "--json").lines
