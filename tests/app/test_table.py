"""What the app shares with a computer's page, on the app's own worker and storage."""

import cv2
from playwright.sync_api import expect

from tests.app.camera import CAMERA, expect_watching, hold
from tests.app.hosting import hosting
from tests.support.browser import PHONE, device, expect_title, expect_true, press
from tests.support.footage import BEADS, scene


def expect_event(page, kind):
    expect_true(page, "(kind) => events.some((each) => each.event === kind)", kind)


def test_check_my_set(browser, site):
    with hosting(site) as host, device(browser, PHONE) as page:
        page.context.add_init_script(CAMERA)
        page.goto(host.url)
        expect_watching(page)
        hold(page, cv2.imread(str(BEADS / "empty.jpg")), seconds=1)
        press(page, "Check my set")
        for name in ("empty", "home", "p5", "p7"):
            hold(page, cv2.imread(str(BEADS / f"{name}.jpg")))
        expect_title(page, "Good")


def test_names_house_rules_undo_resuming_the_opponent_and_the_lesson(browser, site):
    with hosting(site) as host, device(browser, PHONE) as page:
        page.context.add_init_script(CAMERA)
        page.goto(host.url)
        expect_watching(page)
        for number in range(3):
            hold(page, scene(number))
        press(page, "Settings")
        page.locator("#settings [name=A]").fill("Zoë <b>")
        page.get_by_label("A line is").select_option("bent")
        press(page, "Save")
        expect_title(page, "Zoë <b>'s turn")
        press(page, "Undo")
        expect_event(page, "takeback")
        hold(page, scene(1))
        expect_event(page, "restored")
        press(page, "New game")
        press(page, "Start")
        hold(page, scene(0))

        page.reload()
        expect_watching(page)
        page.locator("#open-library").click()
        press(page, "Resume")
        press(page, "Resume it")
        hold(page, scene(1))
        expect(page.locator("#history")).to_contain_text("Zoë <b> placed")
        press(page, "Settings")
        expect(page.get_by_label("A line is")).to_have_value("bent")
        press(page, "Cancel")

        press(page, "New game")
        page.locator("#start select").select_option("medium")
        page.get_by_label("Let the referee start").check()
        press(page, "Start")
        hold(page, scene(0))
        expect(page.locator("#board .arrow")).to_be_visible(timeout=120_000)

        page.locator("header [data-rules]").click()
        press(page, "Teach us")
        hold(page, scene(0))
        expect_event(page, "coach")
