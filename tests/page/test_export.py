"""A game as one page, opened from disk in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect

from referee import InputError
from referee.game.setup import Name
from tests.support.evening import MISSED, Evening, command
from tests.support.footage import scene
from tests.support.players import DIAGONAL, OPENING, WIN, line_of

NAMES = "</script><b>Zoë $data", "<!--<img src=x onerror=alert(1)>"


@pytest.fixture
def game(tmp_path):
    table = Evening(games=tmp_path / "games", names=tuple(map(Name, NAMES)), picture=scene(0)[:40, :50])
    table.play(*OPENING)
    table.picture = scene(0)[:40, :70]
    table.make(DIAGONAL)
    table.picture = scene(0)[:40, :60]
    table.make(OPENING[1])
    table.play(*line_of(MISSED)[2:])
    table.host.close()
    return table.host.store.folder


@pytest.fixture
def offline(browser):
    """A page with no network, that may ask only for files on disk that it was told to open."""
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
    yield page
    page.close()
    assert faults == []


@pytest.mark.slow
def test_the_page_steps_through_the_game_with_its_pictures_and_review(game, tmp_path, offline):
    page, shared = offline, tmp_path / "mon jeu é.html"
    command("export", game, "-o", shared)
    next(game.glob("*.jpg")).write_text("not a picture")
    command("export", game, "-o", tmp_path / "damaged.html")
    (tmp_path / "download.json").write_bytes((game / "game.json").read_bytes())
    command("export", tmp_path / "download.json", "-o", tmp_path / "bare.html")
    shutil.rmtree(game)

    page.goto(shared.as_uri())
    diagram, picture, message = (page.locator(f"#{name}") for name in ("diagram", "picture", "message"))
    expect(page.get_by_role("heading", level=1)).to_have_text(f"{NAMES[0]} (Red) v {NAMES[1]} (Blue)")
    assert (page.locator("b").count(), page.locator("img").count()) == (0, 1)
    expect(diagram).to_have_attribute("data-position", OPENING[0])
    expect(picture).to_have_js_property("naturalWidth", 50)

    page.get_by_role("button", name="Next").click()
    page.keyboard.press("ArrowRight")
    expect(message).to_contain_text("stepped diagonally")
    expect(diagram).to_have_attribute("data-position", DIAGONAL)
    expect(picture).to_have_js_property("naturalWidth", 70)
    expect(page.locator("#steps li")).to_contain_text("from the centre to your near left")

    expect(page.locator("#turning-point")).to_contain_text(f"On move 5 {NAMES[0]} could have won at once")
    page.get_by_role("button", name="Show me").click()
    expect(diagram).to_have_attribute("data-position", WIN[3])
    expect(diagram.locator(".arrow")).to_have_count(1)
    page.get_by_role("button", name="Show what was played").click()
    expect(diagram).to_have_attribute("data-position", line_of(MISSED)[4])

    page.keyboard.press("End")
    expect(diagram.locator(".marked")).to_have_count(3)
    page.set_viewport_size({"width": 320, "height": 600})
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    for name, pictured in (("damaged.html", True), ("bare.html", False)):
        page.goto((tmp_path / name).as_uri())
        expect(page.locator("#calls li")).to_have_count(10)
        expect(page.locator("#camera")).to_be_visible(visible=pictured)


@pytest.mark.slow
def test_moves_keep_their_numbers_and_the_turning_point_shows_one_position(tmp_path, offline):
    page, positions = offline, line_of(MISSED)
    table = Evening(games=tmp_path / "games", seat="far", picture=scene(0)[:40, :40])
    for number, position in enumerate(positions, 1):
        table.picture = scene(0)[:40, : 40 + number]  # so that a picture's width tells its move
        table.play(position)
        if number == 2:
            assert "pending" in table.make(".,.,B/.,.,./.,.,.", 6)
            table.make(position)
    table.host.close()
    command("export", table.host.store.folder, "-o", tmp_path / "game.html")

    page.goto((tmp_path / "game.html").as_uri())
    expect(page.locator("#calls li span:first-child")).to_have_text(["", *"123456", ""])
    reviewed = command("review", table.host.store.folder, "--json").lines
    marked = [move["ply"] for move in reviewed if move["mistake"]]
    expect(page.locator("#calls .mistake span:first-child")).to_have_text(list(map(str, marked)))
    expect(page.locator("#calls li").nth(5)).to_contain_text("Missed a win")
    expect(page.locator(".seat[data-edge=far]")).to_have_text("Red sits here")
    expect(page.locator(".seat[data-edge=near]")).to_have_text("Blue sits here")
    for button, moment, shown in (("Show me", "before", 4), ("Show what was played", "after", 5)):
        page.get_by_role("button", name=button).click()
        expect(page.locator("#place")).to_have_text("Move 5 of 6")
        expect(page.locator("figcaption")).to_have_text([f"The {it} {moment} move 5" for it in ("position", "picture")])
        expect(page.locator("#diagram")).to_have_attribute("data-position", reviewed[shown - 1]["position"])
        expect(page.locator("#picture")).to_have_js_property("naturalWidth", 40 + shown)


@pytest.mark.slow
def test_a_list_of_moves_is_exported_with_the_rules_that_it_was_played_by(tmp_path, offline):
    page = offline
    command("export", "b3 c1 b2 c1 c1 c3 c1-c2-c1-b1", "--both-lines", "draw", "-o", tmp_path / "game.html")
    page.set_viewport_size({"width": 390, "height": 750})
    page.goto((tmp_path / "game.html").as_uri())
    expect(page.locator(".seat[data-edge=near]")).to_have_text("Player A sits here")
    expect(page.locator("#camera")).to_be_hidden()
    page.get_by_role("link", name="How to play").click()
    expect(page.get_by_role("heading", name="How to play")).to_be_in_viewport()
    expect(page.locator("#rules")).to_contain_text("for each player, the game is drawn.")
    expect(page.locator("#rules")).not_to_contain_text("In this game")


def test_a_page_is_never_written_over_the_game(game):
    before = (game / "game.json").read_bytes()
    with pytest.raises(InputError, match=r"must end in \.html"):
        command("export", game, "-o", game / "game.json")
    assert (game / "game.json").read_bytes() == before


@pytest.mark.parametrize("name", ["replay", "review", "export"])
def test_a_missing_or_damaged_game_is_named(game, name):
    more = ["-o", game.parent / "a.html"] * (name == "export")
    with pytest.raises(InputError, match="no game called 'yesterday'"):
        command(name, "yesterday", *more)
    (game / "game.json").write_text("{")
    with pytest.raises(InputError, match="not valid JSON"):
        command(name, game, *more)
    assert not (game.parent / "a.html").exists()
