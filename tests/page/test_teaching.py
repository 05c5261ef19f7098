"""The coached game, How to play and the voice, in real Chromium."""

import pytest
from playwright.sync_api import expect

from referee import Position, Rules
from referee.views.lessons import Topic, text
from referee.vision.observation import Busy
from tests.support.beginners import Beginners
from tests.support.browser import (
    LAPTOP,
    PHONE,
    PHONE_ON_ITS_SIDE,
    assert_all_in_view,
    expect_spoken,
    expect_title,
    expect_true,
    press,
    visit,
)
from tests.support.players import DIAGONAL, NEAR, OPENING, sighting
from tests.support.tabletop import tabletop

# Whether anything that is drawn later lies over some words or a count.
ARROWS_LIE_UNDER_WORDS = """["#board", "#overlay"].every((drawing) => {
  const parts = [...document.querySelectorAll(`${drawing} :is(.arrow, .pill, .count)`)];
  return parts.findLastIndex((each) => each.matches(".arrow")) < parts.findIndex((each) => !each.matches(".arrow"));
})"""


class Listener:
    """Puts beginners in front of the page, where they hear only what its voice says."""

    def __init__(self, page, table):
        self.page, self.table, self.reach = page, table, table.reach

    @property
    def heard(self):
        if latest := [each.spoken for each in self.table.said if each.spoken]:
            expect_true(self.page, "(words) => spoken.at(-1) === words", latest[-1])
        return self.page.evaluate("spoken")

    def pause_on(self, mat):
        self.table.wait(Busy(), 0.4)
        self.table.wait(sighting(mat), 3)


def test_two_beginners_are_taught_a_whole_game_by_the_page_s_voice(page):
    with tabletop(seat=None) as table:
        table.host.table.coach.seed = "1"
        visit(page, table.url)
        press(page, "Teach us")
        expect_title(page, "First player: put one of your tiles")
        assert_all_in_view(page, "#detail", "#stop-coaching", "#again")
        people, walks = Beginners(Listener(page, table), "left", "hold"), 0
        while not people.is_over:
            people.act()
            steps = table.host.table.display().status.steps
            if len(steps) > 1 and steps[0].step.source is not None:
                walks += 1
                expect_title(page, "lift the whole stack")
                for drawing in ("#board", "#overlay"):
                    expect(page.locator(f"{drawing} .arrow")).to_have_count(len(steps))
                    numbers = ",".join(page.locator(f"{drawing} .stop").all_text_contents())
                    assert sorted(map(int, numbers.split(","))) == list(range(1, len(steps) + 1))
                assert page.evaluate(ARROWS_LIE_UNDER_WORDS)
                assert_all_in_view(page, sizes=(PHONE_ON_ITS_SIDE, PHONE, LAPTOP))
            elif people.hand:
                expect_title(page, steps[0].message)
                expect(page.locator("#allow")).to_be_hidden()
        expect_title(page, "wins")
        heard = page.evaluate("spoken")
        assert walks and all(heard.count(text(topic, Rules())) == 1 for topic in Topic)
        assert not {"illegal", "pending"} & {event.event for event in table.said}


def test_a_rule_that_is_cut_short_is_said_again_and_the_coach_can_be_stopped(page):
    with tabletop(*OPENING) as table:
        visit(page, table.url)
        page.keyboard.press("?")
        press(page, "Teach us")
        press(page, "Teach us")  # as a game is under way
        expect_title(page, "Clear the mat")
        page.evaluate("talksOn = true")
        table.make(Position())
        expect_spoken(page, "First player")
        page.evaluate("spoken.length = 0; talksOn = false")
        table.make(".,.,./.,.,./.,A,.", hand=NEAR)
        expect_spoken(page, "Now the other player")
        heard = page.evaluate("spoken")
        assert text(Topic.LINE, Rules()) in heard
        assert not any("First player" in each for each in heard)
        press(page, "Stop teaching")
        expect_title(page, "Blue's turn")


def test_how_to_play_has_every_rule_in_force_with_a_picture_and_reads_them_aloud(page):
    rules = Rules(line="bent", backtrack="no-reverse")
    with tabletop(rules=rules, plugged=False) as table:
        visit(page, table.url)
        page.keyboard.press("?")
        expect(page.locator("#rules button:has(.diagram .mat)")).to_have_count(len(Topic))
        expect(page.locator("[data-topic=line]")).to_contain_text("may bend")
        expect(page.locator("[data-topic=squares] .diagram")).to_contain_text("farright")
        assert_all_in_view(page, "[data-topic=turn]")
        press(page, "Read aloud")
        assert page.evaluate("spoken") == [text(topic, rules) for topic in Topic]
        walk = page.locator("[data-topic=walk]")
        expect(walk.locator(".stop")).to_have_text(["1", "2", "3"])
        walk.click()
        assert page.evaluate("spoken.at(-1)") == text(Topic.WALK, rules)
        expect(walk.locator("[data-square='4']")).to_have_attribute("data-stack", "B")


def test_the_person_is_asked_aloud_where_they_sit_and_then_hears_the_square_s_name(page):
    with tabletop(seat=None) as table:
        table.host.table.opponent.seed = "a"
        visit(page, table.url)
        table.order("new-game", opponent="easy", starts=True)
        expect_spoken(page, "where do you sit?")
        press(page, "No")
        page.locator("#board [data-edge=near]").click()
        expect_spoken(page, "Put one of my tiles on your")
        assert table.state.seat == {"A": "near", "B": "far"}[table.state.setup.person]


def test_a_lost_camera_leaves_words_in_its_panel(page):
    with tabletop(*OPENING) as table:
        visit(page, table.url)
        expect(page.locator("#no-signal")).to_be_hidden()
        table.camera.waiting.put((6, table.host.table.observer.seen, None))
        expect(page.locator("#no-signal")).to_contain_text("the camera")
        assert_all_in_view(page, "#no-signal")


def apple(identifier, lang):
    return {"voiceURI": f"com.apple.{identifier}", "lang": lang, "localService": True, "default": True}


@pytest.mark.parametrize(
    ("languages", "chosen"), [(["en-US"], "Samantha"), (["fr-FR", "en-gb"], "Daniel"), (["de"], "Karen")]
)
def test_where_every_voice_is_the_default_a_plain_one_speaks_the_user_s_english(page, languages, chosen):
    voices = [
        apple("speech.synthesis.voice.Albert", "en-US"),
        apple("eloquence.en-GB.Grandpa", "en-GB"),
        apple("voice.compact.en-AU.Karen", "en-AU"),
        apple("voice.compact.fr-FR.Thomas", "fr-FR"),
        apple("voice.compact.en-US.Samantha", "en-US"),
        apple("ttsbundle.Daniel-compact", "en-GB"),
    ]
    with tabletop(*OPENING) as table:
        visit(page, table.url)
        page.evaluate("(all) => { voices = all; }", voices)
        page.evaluate("(value) => { Object.defineProperty(navigator, 'languages', { value }); }", languages)
        table.make(DIAGONAL, hand=NEAR)
        expect_spoken(page, "Foul")
        assert chosen in page.evaluate("utterances.at(-1).voice.voiceURI")
