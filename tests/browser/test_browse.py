"""Stored runs in `tournoi serve`."""

import json
import re
import shutil
import signal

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
        page.focus(f"[name={name}]")
        page.select_option(f"[name={name}]", label=label)
        expect(page.locator("#found li").first).to_contain_text(label)
        expect(page.locator(f"[name={name}]")).to_be_focused()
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
    page.get_by_role("link", name="random").focus()
    expect(games).not_to_have_text(games.inner_text())
    expect(page.get_by_role("link", name="random")).to_be_focused()
    expect(page.locator("#status")).to_contain_text("Running")

    page.get_by_role("link", name="Games").click()
    page.goto(
        page.url
        + f"?from={len((desk.folder / 'going/games.jsonl').read_bytes().splitlines()) + 40}"
    )
    expect(page.locator("#found li").first).to_be_visible()
    run.send_signal(signal.SIGINT)
    expect(page.locator("#status")).to_contain_text("Stopped")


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


def trio(*agents):
    tables = ", ".join(f'{{ name = "{name}", type = "{kind}" }}' for name, kind in agents)
    return f'seed = 1\ngame.type = "three-pebbles"\nmatch.games = 4\nagents = [{tables}]'


def test_pages_notice_a_redo_and_an_address_keeps_its_game(desk, page):
    desk.run(trio(("a", "random"), ("b", "random"), ("c", "tree")))
    server = desk.serve()
    games = {}
    for number in (1, 12):
        page.goto(f"{server}runs/@run/games/{number}?seat=2#move=3")
        games[page.url] = page.text_content("#games")
    page.goto(server + "runs/@run")
    expect(page.locator("#status")).to_have_text("Finished.")

    (desk.folder / "config.toml").write_text(trio(("b", "random"), ("c", "tree"), ("d", "knn")))
    desk.ok("run", "config.toml", "--out", "run", "--redo", "a")
    expect(page.locator(".standings").get_by_role("link", name="d", exact=True)).to_be_visible()
    page.get_by_role("link", name="run/replaced/1").click()
    expect(page.locator("#status")).to_contain_text("Replaced")

    for (address, story), place in zip(games.items(), ["replaced%2F1/games/1?", "@run/games/4?"]):
        page.goto(address)
        assert (
            json.loads(page.text_content("#games"))[0]["frames"] == json.loads(story)[0]["frames"]
        )
        assert place in page.url
        assert page.url.endswith("seat=2#move=3")
        expect(page.get_by_text("no longer counts")).to_have_count(int("replaced" in place))


def test_a_page_says_what_its_folder_is_and_when_it_is_cut_off(desk, page):
    desk.run(SWEEP)
    desk.ok("run", "config.toml", "--shard", "1/2", "--out", "half")
    server = desk.serve()
    page.goto(server + "runs/@half")
    expect(page.locator("#status")).to_have_text(re.compile(r"Shard 1/2.*Finished\.\s*$"))
    shutil.rmtree(desk.folder / "half")
    expect(page.locator("#notice")).to_contain_text("is gone")
    expect(page.locator(".follows")).to_be_hidden()

    page.goto(server + "runs/@run")
    (desk.folder / "config.toml").write_text(
        SWEEP.replace('type = "knn"', 'name = "knn", type = "mcts", time_ms = 200')
    )
    redo = desk.start("run", "config.toml", "--out", "run", "--redo", "knn")
    expect(page.locator("#status")).to_contain_text("A redo is being played")
    redo.kill()
    desk.processes[0].kill()
    expect(page.locator("#notice")).to_contain_text("does not answer")


def test_a_dropped_filter_is_applied_later(desk, page):
    desk.run(trio(("a", "random"), ("b", "random"), ("c", "tree")))
    page.goto(desk.serve() + "runs/@run/games")
    page.route(re.compile("agent=a"), lambda route: route.abort(), times=1)
    page.select_option("[name=agent]", "a")
    expect(page.locator("#found li")).to_have_count(8)
    expect(page.locator("#notice")).to_be_hidden()


def test_a_wrong_address_leads_back(desk, page):
    desk.run(SWEEP)
    server = desk.serve()
    for address in ("games/3.", "games?from=x", "games/3?id=x", "games/99999"):
        page.goto(f"{server}runs/@run/{address}")
        assert not re.search("parse|deserialize|invalid", page.inner_text("main"), re.IGNORECASE)
        page.get_by_role("link", name="Back to the run").click()
        expect(page.locator("#sweep")).to_be_visible()


def test_a_stored_forfeit_shows_its_standard_error(desk, page):
    bot = '{ type = "external", command = ["sh", "-c", "echo \'<b>oops\' >&2; exit 1"] }'
    desk.run(trio(("a", "random")).replace("}]", f"}}, {bot}]"))
    page.goto(desk.serve() + "runs/@run/games/1")
    expect(page.locator("#stderr")).to_contain_text("<b>oops")


def test_a_large_run_has_its_chart_of_lengths(desk, page):
    desk.run('game.type = "bobail"\nmatch.games = 300000\nagents = [{ type = "random" }]')
    page.goto(desk.serve() + "runs/@run")
    expect(page.locator(".columns > span").first).to_be_visible()
    assert "300,000" in page.inner_text("main")
    expect(page.locator("#reading")).to_have_count(0)
    expect(page.get_by_text("read so far")).to_have_count(0)
