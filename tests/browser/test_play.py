"""Playing in `tournoi serve`."""

import re

import pytest
from playwright.sync_api import expect

CHOICES = "#board .is-target, #moves button"


def sit_down(page, server, game, seats, **keys):
    page.goto(server)
    page.locator(".choices a", has_text=re.compile(f"^{game}")).click()
    for key, value in keys.items():
        page.fill(f"[name=key-{key}]", str(value))
    for seat, player in enumerate(seats, 1):
        page.select_option(f"[name=seat-{seat}]", player)
    page.get_by_text("Start the game").click()
    expect(page.locator("#story li").first).to_be_visible()
    expect(page.locator("#moves")).not_to_have_attribute("disabled", "")


def press(page, selector):
    target = page.locator(selector).first
    if page.evaluate("navigator.maxTouchPoints"):
        target.tap()
    else:
        target.click()


def play_to_the_end(page):
    page.clock.install()
    while not page.locator("#review").is_visible():
        page.clock.fast_forward(1000)
        if page.locator(CHOICES).count():
            press(page, CHOICES)
        elif page.locator("#board .is-open").count():
            press(page, "#board .is-open")


def test_bobail_by_pointer_with_a_reload_a_hint_and_an_undo(desk, page):
    sit_down(page, desk.serve(), "bobail", ["person", "easy"])
    expect(page.locator("#status")).to_contain_text("Player: slide a pawn")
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
    expect(page.locator(".arrows .hint")).to_be_visible()
    page.click("#undo")
    expect(page.locator("#story li")).to_have_count(1)
    expect(page.locator("[data-spot=A1]")).to_have_attribute("data-piece", "red pawn")


def test_bobail_by_keyboard(desk, page):
    sit_down(page, desk.serve(), "bobail", ["person", "person"])
    for key in ["ArrowDown", "Enter", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("[data-spot=D1]")).to_have_attribute("data-piece", "red pawn")
    expect(page.locator(".is-target:focus")).to_have_count(1)


def test_undo_keeps_the_focus_and_is_heeded_while_an_agent_thinks(desk, page):
    server = desk.serve("--agent", "slow=mcts:time_ms=1000")
    sit_down(page, server, "bobail", ["person", "slow"])
    press(page, "[data-spot=A1]")
    with page.expect_request(lambda request: '"step"' in (request.post_data or "")):
        press(page, "[data-spot=D1]")
    expect(page.locator("#moves")).not_to_have_attribute("disabled", "")
    page.press("#undo", "Enter")
    expect(page.locator("#story li")).to_have_count(1)
    expect(page.locator("#undo")).to_be_focused()


def test_a_lost_game_is_reviewed(desk, page):
    sit_down(page, desk.serve(), "bobail", ["person", "medium"])
    play_to_the_end(page)
    page.click("#review")
    expect(page.locator("#tally")).to_contain_text("estimates by search")
    expect(page.locator("#chances")).to_be_visible()
    expect(page.locator("#tally")).not_to_contain_text("Only moves")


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
    expect(page.locator("#headline")).to_have_text("own wins")
    page.click("#review")
    expect(page.locator("#tally")).to_contain_text("Mistakes: 1 by Player.")
    expect(page.locator("#tally")).to_contain_text("exact")


def test_a_python_game_is_played_and_its_drawing_stays_text(desk, page):
    rules = desk.example("liars_dice.py")
    (desk.folder / "dice.py").write_text(rules.replace("Your dice", "<b>Your dice"))
    server = desk.serve("--game", "dice.py", program=desk.PACKAGE)
    sit_down(page, server, "dice.py", ["person", "easy"])
    expect(page.locator("#board")).to_contain_text("<b>Your dice")
    play_to_the_end(page)


def centre(page, selector):
    box = page.locator(selector).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_second_press_opens_no_hand_and_plays_no_move(desk, page):
    sit_down(page, desk.serve(), "three-pebbles", ["person", "person"], starter=1)
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)

    def press_twice(once, between):
        once()
        expect(page.locator("#status")).to_contain_text(between)
        page.clock.run_for(250)
        once()
        page.clock.run_for(1000)
        expect(page.locator("#status")).to_contain_text(between)

    place = centre(page, "#moves button")
    press_twice(lambda: page.mouse.click(*place), "Player 1: pebbles")
    expect(page.locator("#story li")).to_have_count(1)
    place = centre(page, "#moves button")
    press_twice(lambda: page.mouse.click(*place), "Pass the screen to Player 2")
    page.focus("#moves button")
    press_twice(lambda: page.keyboard.press("Enter"), "Player 2: pebbles")
    press_twice(lambda: page.keyboard.press("Enter"), "Pass the screen to Player 1")
    page.keyboard.press("Enter")
    expect(page.locator("#story li")).to_have_count(3)
    expect(page.locator(".hand.own")).to_have_count(0)
    expect(page.locator("#undo")).to_be_disabled()

    page.click("#moves button")
    expect(page.locator(".hand.own")).to_have_count(1)
    page.reload()
    expect(page.locator(".hand.closed")).to_have_count(2)


def test_a_slow_hint_shows_its_progress_and_holds_nothing_up(desk, page):
    server = desk.serve()
    sit_down(page, server, "three-pebbles", ["person", "easy"], players=32, starter=1)
    for _ in range(10):
        page.reload()
        page.click("#hint")
    expect(page.locator("#notice")).to_contain_text("Preparing the advice")
    assert len(page.request.get(server + "progress").json()) == 1
    press(page, "#moves button")
    expect(page.locator(".hand.own")).to_have_text("0")
    page.goto(server)
    page.wait_for_function("async () => (await (await fetch('/progress')).json()).length === 0")


def test_a_table_goes_on_after_dropped_requests(desk, page):
    sit_down(page, desk.serve(), "bobail", ["person", "easy"])
    press(page, "[data-spot=A1]")
    page.route(re.compile("/(act|state)$"), lambda route: route.abort(), times=2)
    press(page, "[data-spot=D1]")
    expect(page.locator("#notice")).to_contain_text("Try again")
    press(page, "[data-spot=A1]")
    with page.expect_response("**/act"):
        press(page, "[data-spot=D1]")
    page.route("**/act", lambda route: route.abort(), times=1)
    expect(page.locator("#story li")).to_have_count(4)


def test_the_starter_bot_is_played_from_its_config_and_its_crash_is_shown(desk, page):
    desk.ok("copy", "bot")
    server = desk.serve("--config", "bot.toml")
    sit_down(page, server, "bot.toml", ["person", "starter"])
    play_to_the_end(page)
    assert "forfeits" not in page.inner_text("#status")
    (desk.folder / "bots/starter.py").write_text("raise ValueError('<b>my mistake')")
    page.click("#again")
    expect(page.locator("#review")).to_be_hidden()
    play_to_the_end(page)
    expect(page.locator("#stderr")).to_contain_text("ValueError: <b>my mistake")
    expect(page.locator("#headline")).to_have_text("You win!")


def test_bobail_explains_itself_and_its_pieces_are_dragged_and_slide(desk, page):
    sit_down(page, desk.serve(), "bobail", ["person", "person"])
    expect(page.locator(".side-1")).to_contain_text("home row A")
    for spots, reason in [(["E1"], "not yours"), (["C3"], "not the bobail"), (["A1", "C1"], "D1")]:
        for spot in spots:
            press(page, f"[data-spot={spot}]")
        expect(page.locator("#notice")).to_contain_text(reason)
    page.mouse.move(*centre(page, "[data-spot=A1]"))
    page.mouse.down()
    page.mouse.move(*centre(page, "[data-spot=D1]"), steps=4)
    shift = "spot => getComputedStyle(spot, '::after').translate"
    assert re.fullmatch(r"\S+ \d{3}\S*px", page.eval_on_selector("[data-spot=A1]", shift))
    page.mouse.up()
    expect(page.locator("#status")).to_contain_text("move 1 of 2")
    press(page, "[data-spot=E5]")
    expect(page.locator("#notice")).to_contain_text("The bobail moves first")
    page.evaluate(
        "void (Element.prototype.animate = function () { window.slid = this.dataset.spot })"
    )
    press(page, "[data-spot=C4]")
    expect(page.locator("#status")).to_contain_text("move 2 of 2")
    assert page.evaluate("window.slid") == "C4"
    expect(page.locator("#undo")).to_have_text("Undo for Player 2")


def test_the_lobby_keeps_its_seats_and_people_keep_their_names(desk, page):
    server = desk.serve()
    page.goto(server + "?game=bobail")
    assert "perfect" not in page.locator("[name=seat-2] option").all_inner_texts()
    page.goto(server + "?game=three-pebbles")
    page.select_option("[name=seat-2]", "person")
    page.fill("[name=name-1]", "<b>Red")
    page.get_by_label("Players").fill("2.5")
    expect(page.locator("#seats")).to_have_text("Players: must be a whole number.")
    page.get_by_label("Players").fill("2")
    page.get_by_label("Pebbles each").fill("1")
    page.get_by_text("Start the game").click()
    expect(page.locator(".who")).to_have_text(["<b>Red", "Player"])
    play_to_the_end(page)
    page.click("#again")
    expect(page.locator(".who")).to_have_text(["Player", "<b>Red"])
    page.go_back()
    page.go_back()
    expect(page.locator("[name=seat-2]")).to_have_value("person")
    expect(page.locator("[name=name-1]")).to_have_value("<b>Red")


@pytest.mark.parametrize("size", [(360, 640), (740, 340)])
def test_a_phone_shows_the_board_the_prompt_and_the_comment_at_once(desk, browser, size):
    page = browser.new_page(viewport=dict(zip(["width", "height"], size)), is_mobile=True)
    server = desk.serve()

    def check(*parts):
        for part in ["#board > :first-child", "#latest", *parts]:
            expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)

    sit_down(page, server, "three-pebbles", ["person", "easy"], players=6)
    check("#status", "#moves button")
    sit_down(page, server, "bobail", ["person", "easy"])
    check("#status", "#hint")

    desk.run('seed = 1\ngame.type = "bobail"\nmatch.games = 1\nagents = [{ type = "random" }]')
    page.goto(server + "runs/@run/games/1")
    expect(page.locator("#tally")).to_have_text(re.compile("^Mistakes"))
    marked = page.locator("#story .mistake em").all_inner_texts()
    for mistake in marked[:2]:
        page.click("#next-mistake")
        expect(page.locator("#latest em")).to_have_text(mistake)
        expect(page.locator(".arrows polygon")).to_have_count(2)
        check("#next")
    page.click("#previous-mistake")
    expect(page.locator("#latest em")).to_have_text(marked[0])
    page.close()
