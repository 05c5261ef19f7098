"""Check my set, on the page."""

from playwright.sync_api import expect

from tests.support.browser import assert_all_in_view, expect_spoken, expect_title, press, visit
from tests.support.players import EMPTY, OPENING
from tests.support.tabletop import tabletop


def test_it_is_offered_before_a_game_speaks_its_steps_and_can_be_stopped(page):
    with tabletop() as table:
        visit(page, table.url)
        press(page, "New game")
        assert_all_in_view(page, "#start-check")
        press(page, "Cancel")
        assert_all_in_view(page, "#check-set")
        press(page, "Check my set")
        expect_spoken(page, "Take everything off the mat")
        table.make(EMPTY, 2)
        expect_title(page, "stack your five tiles")
        expect_spoken(page, "stack your five tiles")
        assert_all_in_view(page, "#stop-checking")
        press(page, "Stop checking")
        expect_spoken(page, "Clear the mat to play")
        table.make(EMPTY, 2)
        expect_spoken(page, "Ready to play")
        table.play(*OPENING)
        expect(page.locator("#history li")).to_have_count(len(OPENING))
        expect(page.locator("#check-set")).to_be_hidden()
