"""Playing in `tournoi serve`."""

import re

from playwright.sync_api import expect

CHOICES = "#board .is-target, #moves button"


def sit_down(page, server, game, seats, **keys):
    page.goto(server)
    page.locator(".choices a", has_text=re.compile(f"^{game}")).click()
    for key, value in keys.items():
        page.get_by_label(key, exact=True).fill(str(value))
    for seat, player in enumerate(seats, 1):
        page.select_option(f"[name=seat-{seat}]", player)
    page.get_by_text("Start the game").click()
    expect(page.locator("#story li").first).to_be_visible()


def press(page, selector):
    target = page.locator(selector).first
    if page.evaluate("navigator.maxTouchPoints"):
        target.tap()
    else:
        target.click()


def play_to_the_end(page):
    page.clock.install()
    while not page.locator("#review").is_visible():
        if page.locator(CHOICES).count():
            press(page, CHOICES)
        elif page.locator("#board .is-open").count():
            press(page, "#board .is-open")
        else:
            page.clock.fast_forward(1000)


def test_bobail_by_pointer_with_a_reload_a_hint_and_an_undo(desk, page):
    sit_down(page, desk.serve(), "bobail", ["person", "easy"])
    expect(page.locator("#status")).to_have_text("Player: your move")
    press(page, "[data-spot=A1]")
    targets = page.locator(".is-target").evaluate_all("all => all.map(one => one.dataset.spot)")
    assert sorted(targets) == ["B2", "D1"]
    press(page, "[data-spot=D1]")
    expect(page.locator("#story li")).to_have_count(4)
    expect(page.locator(".is-target").first).to_be_visible()
    board = page.inner_html("#board")
    page.reload()
    expect(page.locator("[data-spot=D1]")).to_have_attribute("data-piece", "red pawn")
    assert page.inner_html("#board") == board

    page.click("#hint")
    expect(page.locator("#board .is-hinted")).to_have_count(2)
    page.click("#undo")
    expect(page.locator("#story li")).to_have_count(1)
    expect(page.locator("[data-spot=A1]")).to_have_attribute("data-piece", "red pawn")


def test_bobail_by_keyboard(desk, page):
    sit_down(page, desk.serve(), "bobail", ["person", "person"])
    for key in ["ArrowDown", "Enter", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("[data-spot=D1]")).to_have_attribute("data-piece", "red pawn")
    expect(page.locator(".is-target:focus")).to_have_count(1)


def test_a_lost_game_is_reviewed(desk, page):
    sit_down(page, desk.serve(), "bobail", ["person", "medium"])
    play_to_the_end(page)
    page.click("#review")
    expect(page.locator("#tally")).to_contain_text("estimates by search")
    expect(page.locator("#chances")).to_be_visible()


def test_three_pebbles_at_a_large_table(desk, page):
    sit_down(page, desk.serve(), "three-pebbles", ["person"] + 6 * ["easy"], players=7, pebbles=1)
    press(page, "#moves button")
    expect(page.locator(".hand.closed")).to_have_count(6)
    expect(page.locator(".hand.own")).to_have_text("0")
    play_to_the_end(page)
    expect(page.locator(".hand.open")).to_have_count(7)
    assert "was right" in page.inner_text(".reveal")


def test_people_at_one_screen_keep_their_secrets(desk, page):
    sit_down(page, desk.serve(), "three-pebbles", ["person", "person"])
    page.get_by_text("the others look away").click()
    page.get_by_role("button", name="2", exact=True).click()
    expect(page.locator("#status")).to_contain_text("Pass the screen")
    page.get_by_text("the others look away").click()
    page.get_by_role("button", name="1", exact=True).click()
    expect(page.locator(".hand.closed")).to_have_count(2)
    page.get_by_text("the others look away").click()
    expect(page.locator(".hand.own")).to_have_text("2")
    expect(page.locator(".hand.closed")).to_have_count(1)


def test_a_game_from_another_crate(desk, page):
    server = desk.serve("--agent", "own=alpha-beta:depth=9", program="examples/arcade")
    sit_down(page, server, "tic-tac-toe", ["person", "own"])
    expect(page.locator("#moves button")).to_have_count(9)
    expect(page.locator("#board pre")).to_be_visible()
    play_to_the_end(page)
    assert "own wins" in page.inner_text("#status")
    page.click("#review")
    expect(page.locator("#tally")).to_contain_text("Mistakes: Player 1.")
    expect(page.locator("#tally")).to_contain_text("exact")


def test_a_python_game_is_played_and_its_drawing_stays_text(desk, page):
    rules = desk.example("liars_dice.py")
    (desk.folder / "dice.py").write_text(rules.replace("Your dice", "<b>Your dice"))
    server = desk.serve("--game", "dice.py", program=desk.PACKAGE)
    sit_down(page, server, "dice.py", ["person", "easy"])
    expect(page.locator("#board")).to_contain_text("<b>Your dice")
    play_to_the_end(page)
