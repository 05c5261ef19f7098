"""Who is blamed for a foul, and how the players are led back from it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee import Player, Position, Rules, Square, check
from referee.cli import terminal
from referee.rules.position import could_be, with_stack
from referee.rules.repair import plan
from referee.rules.slips import Reason, slips
from referee.views.fouls import headline
from referee.views.seating import seated
from referee.views.words import Words
from tests.support.players import DIAGONAL, FAR, NEAR, OPENING, TOWER, Party, Players, any_rules, games, sighting

# The longest that names and colours can be, with the seats known and in doubt.
WORDY = [
    Words("Light wood", "Dark wood", names, rank)
    for names in (("", ""), ("Mary Ann Lee", "J R R"))
    for rank in (Player.B, None)
]
FOUR_PLACED = (*OPENING, ".,.,B/.,.,./AA,.,.", "B,.,B/.,.,./AA,.,.")
WRONG_STACK = "B,.,./.,.,B/AA,.,."


def carried_out(position, repair):
    """Does the steps as the manual describes them, without the referee's own code."""
    for step in repair:
        if step["from"] != "hand":
            stack = position[Square[step["from"]]]
            assert stack.endswith(step["tiles"])
            position = with_stack(position, Square[step["from"]], stack.removesuffix(step["tiles"]))
        if step["to"] != "hand":
            position = with_stack(position, Square[step["to"]], position[Square[step["to"]]] + step["tiles"])
    return position


@settings(max_examples=40)
@given(any_rules, st.data(), st.randoms(use_true_random=True))
def test_the_steps_lead_back_from_every_kind_of_foul_within_the_word_limits(rules, data, random):
    (before, player), (jumble, _) = data.draw(games(rules)), data.draw(games(rules))
    by_reason = {Reason.OTHER: [jumble]}
    for after, found in slips(rules, before, (player,)).items():
        for slip in found:
            by_reason.setdefault(slip.reason, []).append(after)
    for after in map(random.choice, by_reason.values()):
        verdict = check(before, after, player=player, rules=rules)
        if not verdict.legal and after != before:
            assert carried_out(after, verdict.repair) == before
            assert verdict.message.startswith(verdict.headline)
            assert all(step["message"] in verdict.message for step in verdict.repair)
            for words in WORDY:
                assert all(len(words.step(step, player).split()) <= 14 for step in plan(after, before))


@pytest.mark.parametrize("reason", list(Reason))
def test_a_headline_is_short_and_names_the_culprit_or_nobody(reason):
    for words in WORDY:
        blaming, blameless = headline(reason, Player.B, words), headline(reason, None, words)
        assert max(len(blaming.split()), len(blameless.split())) <= 10
        assert blaming.startswith(words.short(Player.B))
        assert not any(name in blameless for player in Player for name in (words.short(player), words.colour(player)))


@given(games(Rules()), st.data())
def test_the_steps_lead_back_among_unknown_tiles(game, data):
    wanted, (seen, _) = game[0], data.draw(games(Rules()))
    seen = Position(tuple("?" * (len(stack) - 1) + stack[-1:] for stack in seen.stacks))
    assert could_be(carried_out(seen, [step.public for step in Words().instructions(plan(seen, wanted), None)]), wanted)


@pytest.mark.parametrize(
    ("before", "after", "player", "reason", "steps"),
    [
        (".,.,./BBB,.,./.,.,A", ".,.,./BB,B,./.,.,A", "B", "partial-walk", [("b2", "a2", "B")]),
        (".,.,./A,B,./.,.,.", ".,.,./.,A,./.,.,.", "A", "tile-removed", [("b2", "a2", "A"), ("hand", "b2", "B")]),
        (".,.,./.,.,./BA,.,.", ".,.,BA/.,.,./.,.,.", "A", "nothing-left", [("c3", "a1", "BA")]),
        (".,.,./.,B,./.,.,.", ".,.,./.,AB,./.,.,.", "A", "underneath", [("b2", "hand", "AB"), ("hand", "b2", "B")]),
        (".,.,./.,.,./BABAB,.,.", ".,.,./.,.,./BABABA,.,.", "A", "too-tall", [("a1", "hand", "A")]),
    ],
)
def test_the_right_slip_and_player_and_the_shortest_way_back(before, after, player, reason, steps):
    verdict = check(Position.parse(before), Position.parse(after), player=Player(player))
    assert (verdict.reason, verdict.player, verdict.headline.split()[0]) == (reason, player, player)
    assert [(step["from"], step["to"], step["tiles"]) for step in verdict.repair] == steps


@pytest.mark.parametrize(
    ("hand", "reason", "player", "words"),
    [
        (
            FAR,
            "out-of-turn",
            "B",
            "Blue moved out of turn. Blue: move the top tile from your middle left to your near left.",
        ),
        (
            NEAR,
            "not-your-stack",
            "A",
            "Red walked a stack with Blue on top. Red: move the top tile from your middle right",
        ),
        (0j, "not-your-stack", None, "A stack with the wrong colour on top walked. Red: move"),
    ],
)
def test_whose_hand_it_was_tells_who_walked_the_wrong_stack(hand, reason, player, words):
    players = Players(*FOUR_PLACED, hands=True)
    assert players.make(WRONG_STACK, hand=hand) == ["illegal"]
    assert (players.last.reason, players.last.player) == (reason, player)
    assert players.last.message.startswith(words)
    assert ("player" in players.last.to_json()) == bool(player)


def test_a_hand_that_contradicts_the_tiles_blames_nobody():
    players = Players(*OPENING, hands=True)
    players.make(DIAGONAL, hand=FAR)
    assert (players.last.reason, players.last.player) == ("diagonal", None)


def test_one_person_playing_both_colours_is_not_blamed_by_their_hand():
    players = Players()
    for position in (*FOUR_PLACED, WRONG_STACK):
        players.make(position, hand=NEAR)
    assert (players.last.event, players.last.player) == ("illegal", None)


def test_a_prompt_names_the_player_and_the_place():
    players = Players(*OPENING, hands=True)
    assert players.make(".,.,B/.,.,./.,.,.", hand=FAR) == ["pending"]
    assert (players.last.player, players.last.squares) == ("B", (Square.a1,))
    assert players.last.message.startswith("Blue: not all the tiles are on the mat. One tile from your far right")


def test_while_the_seats_are_in_doubt_nobody_is_told_left_or_right():
    table = Party(*OPENING, seat=None)
    table.make(DIAGONAL)
    assert table.last.repair[0]["message"] == "Red: move the top tile along the arrow marked on screen."
    assert table.last.spoken.endswith(
        "move the top tile from the centre to the corner across the mat from the corner that has one Blue tile."
    )


def walked_too_far():
    players = Players(*TOWER)
    assert players.make("B,.,B/.,A,./.,A,.") == ["illegal"]
    return players


def test_each_step_is_ticked_off_and_the_next_is_given():
    players = walked_too_far()
    steps = players.last.repair
    assert len(steps) == 3
    for done in (1, 2):
        assert players.make(carried_out(players.state.on_mat, steps[done - 1 : done])) == ["repair"]
        shown = [[step.public for step in each] for each in (players.status.done, players.status.steps)]
        assert (*shown, players.last.repair) == (steps[:done], steps[done:], steps[done:])
        assert players.last.message == f"Good. {steps[done]['message']}"
    assert players.make(TOWER[-1]) == ["restored"]


def test_it_plans_again_when_the_players_do_something_else():
    players = walked_too_far()
    assert players.make(otherwise := "B,.,B/.,.,./.,.,.") == ["repair"]
    assert str(carried_out(Position.parse(otherwise), players.last.repair)) == TOWER[-1]
    assert players.wait(sighting(otherwise), 60) + players.make(TOWER[-1]) == ["restored"]


def test_the_terminal_gives_one_step_at_a_time():
    players = walked_too_far()
    steps, shown = players.last.repair, []
    for step in steps[:2]:
        with terminal.console.capture() as screen:
            terminal.show_event(players.last, seated(players.state))
        shown.append(" ".join(screen.get().split()))
        players.make(carried_out(players.state.on_mat, [step]))
    assert f"Step 1 of 3. {steps[0]['message']}" in shown[0]
    assert steps[1]["message"] not in shown[0]
    assert f"Step 2 of 3. {steps[1]['message']}" in shown[1]
    assert all("take ^" in each and "put v" in each for each in shown)
