"""Stored runs in `tournoi serve`."""

import re

from playwright.sync_api import expect

HOSTILE = "<img src=x onerror=alert(1)> & #1?"
SWEEP = f"""
seed = 1
game.type = "three-pebbles"
match.games = 200
sweep.game.pebbles = [2, 3]
agents = [{{ type = "tree" }}, {{ type = "random", name = "{HOSTILE}" }}, {{ type = "knn" }}]
"""
SLOW = """
game.type = "bobail"
match.games = 100000
agents = [{ type = "mcts", time_ms = 5 }, { type = "random" }]
"""


def test_from_the_standings_to_one_lost_game(desk, page):
    desk.run(SWEEP, out="term 1/week #2")
    page.goto(desk.serve() + "runs")
    page.get_by_text("term 1/week #2").click()
    expect(page.locator("#sweep polyline")).to_have_count(3)
    page.locator(".standings").get_by_role("link", name=HOSTILE).first.click()
    assert "Rank 3 of 3" in page.inner_text("#rank")
    page.get_by_role("link", name="losses").click()
    for name, label in [("opponent", "knn"), ("point", "game.pebbles = 3")]:
        with page.expect_navigation():
            page.select_option(f"[name={name}]", label=label)
    rows = page.locator("#found li").all_inner_texts()
    assert len(rows) == 50
    assert all(HOSTILE in row and "knn wins" in row and "pebbles = 3" in row for row in rows)
    page.click("#more")
    assert not set(rows) & set(page.locator("#found li").all_inner_texts())

    page.locator("#found a").first.click()
    page.click("#next")
    page.click("#next")
    expect(page.locator(".hand.closed")).to_have_count(2)
    page.get_by_role("link", name="knn", exact=True).click()
    expect(page.locator(".hand.own")).to_have_count(1)
    expect(page.locator("#chances")).to_be_visible()
    assert re.search(r"/games/\d+\?.*seat=\d#move=2$", page.url)


def test_a_run_is_watched_as_it_is_written(desk, page):
    page.goto(desk.serve() + "runs")
    (desk.folder / "slow.toml").write_text(SLOW)
    run = desk.start("run", "slow.toml", "--out", "going")
    page.get_by_role("link", name="going").click()
    games = page.locator(".standings tr:nth-child(2) td:nth-child(5)")
    expect(games).not_to_have_text(games.inner_text())
    assert run.poll() is None


DILEMMA = """
seed = 1
game = { type = "python", file = "game.py" }
match.games = 10
agents = [{ type = "random" }, { type = "flat-mc", playouts = 10 }]
sweep.game.params.rounds = [2, 4]
"""


def test_points_are_shown_and_a_python_game_needs_its_file_named(desk, page):
    (desk.folder / "game.py").write_text(desk.example("prisoners_dilemma.py"))
    page.goto(desk.run(DILEMMA, program=desk.PACKAGE))
    standings = page.locator(".standings").first
    assert "Elo" not in standings.inner_text()
    assert "%" not in "".join(standings.locator("td").all_inner_texts())
    assert page.locator("#sweep svg polyline").count() == 2

    for words, warnings in [([], 1), (["--game", "game.py"], 0)]:
        page.goto(desk.serve(*words, program=desk.PACKAGE) + "runs")
        page.get_by_role("link", name="run", exact=True).click()
        page.goto(page.url + "/games/1")
        expect(page.locator("h1")).to_contain_text("Game 1")
        expect(page.get_by_text("Only the moves are shown")).to_have_count(warnings)
