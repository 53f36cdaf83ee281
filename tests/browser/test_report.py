"""`report.html` and an author's feedback."""

import pytest
from playwright.sync_api import expect

HOSTILE = "</script><img src=x onerror=alert(1)>"
DUEL = f"""
seed = 1
game.type = "bobail"
match = {{ games = 20, opening_moves = 2 }}
agents = [{{ type = "mcts", playouts = 50 }}, {{ type = "random", name = "{HOSTILE}" }}]
"""
SWEEPS = {
    "": ".matrix .heat",
    "sweep.agents.mcts.playouts = [1, 10, 100]": "#sweep svg polyline",
    "sweep = { game.max_turns = [5, 50], agents.mcts.playouts = [1, 10] }": "#sweep .heat",
}
CRASHER = f"""
[[agents]]
type = "external"
name = "bot"
command = ["sh", "-c", "echo '{HOSTILE}' >&2; exit 1"]
"""
A4_WIDTH = 718


def crowd(size, keys=""):
    agents = "".join(f'[[agents]]\ntype = "random"\nname = "agent-{n}"\n' for n in range(size))
    return f'seed = 1\ngame.type = "three-pebbles"\nmatch.games = 4\n{keys}\n{agents}'


def style(locator, name):
    return locator.first.evaluate(f"element => getComputedStyle(element).{name}")


@pytest.mark.parametrize("sweep", SWEEPS)
def test_charts_are_drawn_and_names_stay_text(desk, page, sweep):
    page.goto(desk.run(DUEL + sweep))
    assert HOSTILE in page.locator(".standings .agent").all_inner_texts()
    assert page.locator(SWEEPS[sweep]).count() > 0
    assert page.locator(".standings .range").first.bounding_box()["width"] > 0
    assert "Game length, in turns" in page.inner_text("main")


def test_the_viewer_keeps_its_place_and_its_focus(desk, page):
    page.goto(desk.run(DUEL))
    start = page.inner_html("#board")
    page.click("#next")
    assert "(opening)" in page.inner_text("#story [aria-current]")
    assert page.inner_html("#board") != start
    page.click("#previous")
    assert page.inner_html("#board") == start

    page.select_option("#game", index=1)
    page.press("#step", "End")
    page.click("#previous")
    page.press("#next", "Enter")
    expect(page.locator("#next")).to_be_focused()
    assert "wins" in page.inner_text("#verdict")
    end = page.inner_html("#board")
    page.goto("about:blank")
    page.go_back()
    assert page.eval_on_selector("#game", "menu => menu.selectedIndex") == 1
    assert page.inner_html("#board") == end


def test_samples_have_each_agent_and_the_forfeits(desk, page):
    page.goto(desk.run(crowd(11) + CRASHER))
    titles = " ".join(page.locator("#game option").all_inner_texts())
    assert all(f"agent-{n}" in titles for n in range(11))
    assert "bot forfeits" in titles
    assert "tournoi serve" in page.inner_text("#other-games")


def test_the_winner_is_left_no_pebble(desk, page):
    page.goto(desk.run(crowd(2)))
    page.press("#step", "End")
    assert "0" in [pile.strip() for pile in page.locator(".pile").all_inner_texts()]


def test_a_sequential_test_is_explained(desk, page):
    page.goto(desk.run(DUEL.replace("games = 20", "games = 2000") + "sprt = { elo1 = 100 }"))
    text = page.inner_text("#sprt")
    assert all(part in text for part in ("stopped early", "hypotheses", "log-likelihood", "5%"))
    assert "`" not in page.inner_text("main")


def test_every_column_can_be_reached_beside_the_names(desk, page):
    page.goto(desk.run(crowd(25)))
    for table in (".standings table", ".matrix"):
        last = page.locator(f"{table} tr:nth-child(2) > :last-child")
        last.scroll_into_view_if_needed()
        expect(last).to_be_in_viewport(ratio=0.9)
        expect(page.locator(f"{table} tr:nth-child(2) .agent")).to_be_in_viewport(ratio=0.9)


def test_print_keeps_every_column_colour_and_point(desk, browser):
    page = browser.new_page(viewport={"width": A4_WIDTH, "height": 1000}, color_scheme="dark")
    page.goto(desk.run(crowd(25, "sweep.game.pebbles = [1, 2]")))
    dark = style(page.locator("section"), "backgroundColor")
    page.emulate_media(media="print")
    assert style(page.locator("section"), "backgroundColor") == "rgb(255, 255, 255)" != dark
    assert style(page.locator(".heat"), "printColorAdjust") == "exact"
    for matrix in page.locator(".point .matrix").all():
        assert matrix.evaluate("element => element.checkVisibility()")
        box = matrix.bounding_box()
        assert box["x"] + box["width"] <= A4_WIDTH
    page.close()


def test_heat_turns_at_a_fair_share(desk, page):
    keys = "game.players = 6\nsweep.game = { pebbles = [1, 2], max_stalled_rounds = [50, 60] }"
    config = crowd(5, keys).replace("games = 4", "games = 120") + '[[agents]]\ntype = "flat-mc"'
    page.goto(desk.run(config + "\nplayouts = 100"))
    scores = [int(score) for score in page.locator("#sweep .heat.above").all_inner_texts()]
    assert 17 <= min(scores) < 50
    assert "a fair share" in page.locator("#sweep .heat-key").first.inner_text()


def test_a_charts_labels_are_all_there_and_apart(desk, page):
    values = list(range(100_000, 100_014))
    page.goto(desk.run(crowd(2, f"sweep.game.max_stalled_rounds = {values}")))
    labels = page.locator("#sweep .value")
    assert labels.count() == len(values)
    lefts = [label.bounding_box()["x"] for label in labels.all()]
    assert all(b - a > 12 for a, b in zip(lefts, lefts[1:]))


def test_a_missing_matrix_is_mentioned(desk, page):
    page.goto(desk.run(crowd(41)))
    assert "matrix is left out" in page.inner_text("main")


def test_feedback(desk, page):
    desk.run(crowd(2, "match.series = 2").replace("agent-0", HOSTILE) + CRASHER)
    desk.ok("report", "run", "--agent", "bot")
    page.goto((desk.folder / "run/feedback/bot.html").as_uri())
    assert "Rank 3 of 3" in page.inner_text("#rank")
    assert HOSTILE in page.inner_text("#forfeits")
    assert '"pebbles"' in page.inner_text("#forfeits")
    assert HOSTILE in page.locator("#opponents .agent").all_inner_texts()
    assert page.locator(".curves svg polyline").count() > 0
    page.press("#step", "End")
    assert "wins" in page.inner_text("#verdict")
