"""A saved game comes back as it was, and nothing on the mat can change it until it has been set up."""

import shutil
from itertools import permutations

import pytest

from referee import Player, Position, Rules, Square
from referee.game.setup import Name
from referee.judge import commands
from referee.rules.position import swapped, turned, with_stack
from referee.storage.library import Library
from referee.storage.record import Record
from tests.support.evening import Evening
from tests.support.players import BLUE, EMPTY, NEAR, RED, WIN, line_of, sighting

G = line_of("a1 c3 b2 b2 c1 a3")
FOUL = "B,.,B/.,AB,./AB,.,A"
LIFTED = "B,.,B/.,AB,./.,.,A"
NEXT, AFTER_NEXT = line_of("a1 c3 b2 b2 c1 a3 b1 b3")[-2:]
FOUND_AFRESH = (0.0, 1.0, 1.0, 1.0)


@pytest.fixture
def games(tmp_path):
    return tmp_path / "games"


def resumed(table, games, **options):
    folder = table.host.store.record_folder
    table.kill()
    return Evening(**{"games": games, "resume": folder, "seat": None, "bare": False} | options)


def stored(games):
    return [path.read_bytes() for path in sorted(games.glob("*/game.json"))]


def listed(games):
    return [(game.row.moves, game.row.fouls, game.row.resumable) for game in Library(games).games()]


def set_up(table):
    """Does each step that is asked for, and returns what was said."""
    said = []
    while steps := table.state.repair:
        said += table.make(steps[0].applied(table.state.on_mat))
    return said


@pytest.mark.parametrize("mat", [WIN[-1], WIN[1], "B,.,B/.,AB,./A,B,A", FOUL, EMPTY])
def test_whatever_else_lies_on_the_mat_it_only_guides_the_setting_up(games, mat):
    table = resumed(Evening(*G, games=games), games)
    before = stored(games)
    assert table.wait(sighting(mat), 30) == ["repair"]
    assert table.last.message.startswith("To carry on with this game:")
    assert (set_up(table)[-1], stored(games)) == ("restored", before)
    assert (table.make(NEXT), listed(games)) == (["move"], [(7, 0, True)])


@pytest.mark.parametrize("order", list(permutations(["a1", "c3", "b2", "c1"]))[::5])
def test_it_may_be_set_up_in_any_order_even_with_a_wrong_tile_on_the_way(games, order):
    table = resumed(Evening(*G, games=games), games)
    before = stored(games)
    goal = Position.parse(G[-1])
    mat = Position.parse(".,A,./.,.,./.,.,.")
    said = table.make(mat)
    for square in (*map(Square.__getitem__, order), Square.b3, Square.a3):
        said += table.make(mat := with_stack(mat, square, goal[square]))
    assert (said, stored(games)) == (["repair"] * 6 + ["restored"], before)


@pytest.mark.parametrize(("mat", "said"), [(G[-1], []), (NEXT, ["move"]), (AFTER_NEXT, ["move", "move"])])
def test_it_goes_on_from_the_saved_position_or_up_to_two_moves_later(games, mat, said):
    table = resumed(Evening(*G, games=games), games)
    assert (table.wait(sighting(mat), 5), table.position, table.status.kind) == (said, mat, "playing")


def test_whose_hand_is_whose_is_remembered(games):
    table = resumed(Evening(*G, games=games, hands=True), games)
    assert table.wait(sighting(G[-1]), 3) + table.make("B,.,./.,AB,B/A,.,A", hand=NEAR) == ["illegal"]
    assert (table.last.reason, table.last.player) == ("not-your-stack", "A")


def test_allow_takes_the_mat_as_it_stands(games):
    table = resumed(Evening(*G, games=games), games)
    table.wait(sighting(G[2]), 3)
    assert table.tell(commands.Allow()) + table.wait(sighting(G[2]), 10) == ["resync"]
    assert (table.position, listed(games)) == (G[2], [(6, 0, True)])


def with_a_foul(table):
    assert table.make(FOUL) == ["illegal"]


def with_a_prompt(table):
    assert table.make(LIFTED, 5) == ["pending"]


def with_an_undo(table):
    assert table.tell(commands.Undo()) == ["takeback"]


@pytest.mark.parametrize("leave", [with_a_foul, with_a_prompt, with_an_undo])
def test_a_bare_mat_gets_the_steps_whatever_stood(games, leave):
    table = Evening(*G, games=games)
    leave(table)
    position = table.position
    table = resumed(table, games)
    assert table.wait(sighting(EMPTY), 10) == ["repair"]
    assert (set_up(table)[-1], table.status.kind, table.position) == ("restored", "playing", position)
    assert [game.row.finished for game in Library(games).games()] == [False]


@pytest.mark.parametrize("paused", [False, True])
@pytest.mark.parametrize(
    ("leave", "said"), [(with_a_foul, "repair"), (with_a_prompt, "pending"), (with_an_undo, "repair")]
)
def test_what_stood_at_the_kill_still_stands_and_is_said_again(games, leave, said, paused):
    table = Evening(*G, games=games)
    leave(table)
    was = table.state
    status = table.status
    table.tell(commands.Pause(paused))
    table = resumed(table, games)
    assert table.wait(sighting(was.on_mat), 15) == [said]
    assert (table.status, table.state.game.turns) == (status, was.game.turns)
    assert table.make(was.position) == ["restored"]


@pytest.mark.parametrize(
    "packing",
    [
        [EMPTY],
        [*G[-2::-1], EMPTY],
        [LIFTED, ".,.,B/.,AB,./.,.,.", EMPTY],
        [G[-2], commands.StartAgain()],
        [commands.StartAgain()],
    ],
    ids=["at once", "latest first", "any order", "a tile, then the button", "the button"],
)
def test_a_game_that_is_put_away_is_kept_as_it_stood_and_stays_one_game(games, packing):
    table = Evening(*G, games=games)
    for each in packing:
        table.make(each, 5) if isinstance(each, str) else table.tell(each)
    assert (table.state.game_number, listed(games)) == (1, [(6, 0, True)])
    (saved,) = Library(games).games()
    assert [row.event for row in Record.load(saved.path).replay.calls] == ["move"] * 6
    table = resumed(table, games)
    table.wait(sighting(EMPTY), 3)
    assert set_up(table)[-1:] + table.make(NEXT) == ["restored", "move"]
    assert listed(games) == [(7, 0, True)]


def test_a_move_that_was_taken_back_in_play_stays_taken_back(games):
    table = Evening(*G, games=games)
    other = line_of("a1 c3 b2 b2 c1 b3")[-1]
    assert table.make(G[-2]) + table.make(other) + table.make(EMPTY) == ["takeback", "move", "new-game"]
    assert str(Record.load(next(games.iterdir())).game.now.position) == other


@pytest.mark.parametrize("cleared", [False, True])
@pytest.mark.parametrize("downloaded", [False, True])
def test_a_won_game_counts_once(games, tmp_path, cleared, downloaded):
    table = Evening(games=games, live=True).game()
    if cleared:
        table.clear()
    folder = table.host.store.record_folder
    path = shutil.copy(folder / "game.json", tmp_path) if downloaded else folder
    table = resumed(table, games, live=True, resume=tmp_path / path)
    assert table.wait(sighting(WIN[-1]), 3) + table.make(EMPTY) == ["new-game"]
    assert table.display.score.text == "Red 1, Blue 0"
    table.host.close()
    assert Evening(games=games, live=True).display.score.text == "Red 1, Blue 0"


def test_an_older_game_s_names_and_rules_end_with_it(games):
    old = Evening(*G, games=games, names=(Name("Cy", RED), Name("Di", BLUE)), rules=Rules(line="bent"))
    names = Name("Bo", BLUE), Name("Ann", RED)
    Evening(games=games, live=True, names=names).game().host.close()
    table = resumed(old, games, live=True, names=names, rules=Rules(height="carried"))
    assert "keeps its own house rules (height: resting, line: bent)" in table.opening[0].message
    table.make(NEXT)
    assert (table.last.message[:9], table.state.setup.rules) == ("Cy placed", Rules(line="bent"))
    table.make(EMPTY)
    table.play(G[0])
    assert (table.last.message[:10], table.state.setup.rules) == ("Ann placed", Rules(height="carried"))
    assert table.display.score.text == "Ann 1, Bo 0"


@pytest.mark.parametrize("told", [False, True])
@pytest.mark.parametrize(("quarters", "seat"), [(1, "right"), (2, "far"), (3, "left")])
def test_the_mat_is_matched_from_any_side(games, quarters, seat, told):
    table = resumed(Evening(*WIN[:4], games=games), games, seat=seat if told else None)
    before, won = (turned(Position.parse(each), -quarters) for each in WIN[3:])
    assert table.wait(sighting(before, turn_costs=FOUND_AFRESH), 3) == []
    assert (table.state.seat, table.make(won), table.position) == (seat, ["move", "win"], WIN[-1])


@pytest.mark.parametrize(("told", "certainty", "seat"), [("left", "told", "left"), (None, "assumed", "near")])
def test_a_mat_that_looks_the_same_from_any_side_goes_by_the_seat_or_forgets_it(games, told, certainty, seat):
    centre = ".,.,./.,A,./.,.,."
    table = resumed(Evening(centre, games=games), games, seat=told)
    table.wait(sighting(centre, turn_costs=FOUND_AFRESH), 3)
    assert (table.state.setup.certainty, table.state.seat) == (certainty, seat)


def test_a_seat_that_is_given_is_obeyed_though_the_mat_lies_as_it_did(games):
    table = resumed(Evening(*G, games=games), games, seat="left")
    assert (table.wait(sighting(G[-1]), 3), table.state.seat) == (["seats"], "left")


def test_other_tiles_are_asked_about_once_and_allow_goes_on_with_them(games):
    table = resumed(Evening(*G, games=games), games)
    before = stored(games)
    strange = sighting(G[-1], strange="a1 c1 b2")
    assert table.wait(strange, 30) + table.make(G[-1], strange="a1 c1 b2") == ["unclear"]
    assert table.last.message.startswith("Are these this game's tiles? It was played with Red and Blue.")
    assert (table.display.status.can_allow, stored(games)) == (True, before)
    table.tell(commands.Allow())
    table.colours = BLUE, (240, 220, 40)
    assert table.make(swapped(Position.parse(G[-1])), 2) == []
    assert table.state.phase.colours == table.colours[::-1]
    table.colours = table.colours[::-1]
    assert table.make(G[-1]) + table.make(NEXT) == ["move"]
    assert (table.last.player, table.last.message[:13]) == (Player.A, "Yellow placed")
