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


LONG = "Surname-Othersurname_Firstname_Middlename_assignsubmission_"


@pytest.mark.parametrize("media", ["screen", "print"])
def test_long_names_are_whole_and_a_wide_table_says_that_it_scrolls(desk, page, media):
    page.goto(desk.run(crowd(3).replace("agent-", LONG)))
    page.emulate_media(media=media)
    for name in page.locator(".agent").all():
        box, cell = name.bounding_box(), name.locator("..").bounding_box()
        assert box["x"] + box["width"] <= cell["x"] + cell["width"]
        assert name.evaluate("name => name.scrollWidth <= name.clientWidth")
    hint = "box => getComputedStyle(box, '::before').visibility"
    if media == "screen":
        is_phone = page.viewport_size["width"] < 500
        table = page.locator(".standings .scroll")
        assert table.evaluate("box => box.scrollWidth > box.clientWidth") == is_phone
        page.wait_for_function(
            f"({hint})(document.querySelector('.scroll')) === '{'visible' if is_phone else 'hidden'}'"
        )
    page.emulate_media(media="screen")


def test_figures_after_an_arabic_name_keep_their_order(desk, page):
    page.goto(desk.run(DUEL.replace(HOSTILE, "لاعب جديد").replace("= 20", "= 200")))
    page.add_style_tag(content="li { white-space: nowrap; font-size: 5px }")
    lefts = page.locator(".standings li").evaluate("""item => {
        const text = item.firstChild;
        return ["ل", "+", "±", "Elo"].map(part => {
            const range = new Range();
            range.setStart(text, text.data.indexOf(part));
            range.setEnd(text, text.data.indexOf(part) + 1);
            return range.getBoundingClientRect().left;
        });
    }""")
    assert lefts == sorted(lefts)


SOMETIMES_ILLEGAL = """
[[agents]]
type = "external"
name = "bot"
command = ["python3", "bot.py"]
retire_after = 1000
"""


def test_forfeits_are_stepped_through_beside_many_losses(desk, page):
    desk.ok("copy", "bot")
    starter = (desk.folder / "bots/starter.py").read_text()
    faulty = starter.replace("return rng.", "return 'x' if rng.random() < 0.02 else rng.")
    (desk.folder / "bot.py").write_text(faulty)
    desk.run(crowd(1).replace("games = 4", "games = 200") + SOMETIMES_ILLEGAL)
    desk.ok("report", "run", "--agent", "bot")
    page.goto((desk.folder / "run/feedback/bot.html").as_uri())
    titles = page.locator("#game option").all_inner_texts()
    assert (len(titles), sum("forfeits" in title for title in titles)) == (12, 4)


def test_feedback_says_why_long_games_are_not_shown(desk, page):
    desk.run(crowd(2, "game.pebbles = 60"))
    desk.ok("report", "run", "--agent", "agent-0")
    page.goto((desk.folder / "run/feedback/agent-0.html").as_uri())
    expect(page.locator("#too-long")).to_contain_text("400 moves")


def test_every_crashing_bot_is_sampled_and_found_by_its_games_number(desk, page):
    bots = "".join(CRASHER.replace('"bot"', f'"bot-{n}"') for n in range(36))
    address = desk.run(crowd(1, 'match.format = "gauntlet"') + bots)
    page.goto(address)
    titles = page.locator("#game option").all_inner_texts()
    assert all(any(f"bot-{n} forfeits" in title for title in titles) for n in range(36))
    number = titles[-1].split()[1].strip(":")
    page.goto(f"{address}#game={number}")
    expect(page.locator("#game option:checked")).to_have_text(titles[-1])
    page.goto(f"{address}#game=9999")
    expect(page.locator("#absent")).to_contain_text("Game 9999 is not on this page")


def test_a_sweep_keeps_intervals_apart_and_has_a_heat_map_for_everyone(desk, page):
    page.goto(desk.run(crowd(7, "sweep.game.pebbles = [1, 2, 3]")))
    places = page.locator("#sweep circle").evaluate_all(
        "all => all.map(dot => dot.cx.baseVal.value)"
    )
    assert all(b - a >= 4.9 for a, b in zip(sorted(places), sorted(places)[1:]))
    keys = "sweep.game = { pebbles = [1, 2], max_stalled_rounds = [50, 60] }"
    page.goto(desk.run(crowd(10, keys), out="maps"))
    expect(page.locator("#sweep .matrix")).to_have_count(10)


def test_an_unfinished_sequential_test_is_not_told_to_raise_its_games(desk, page):
    desk.run(crowd(2, "sprt = { elo1 = 5 }").replace("games = 4", "games = 40"))
    report = (desk.folder / "run/report.html").as_uri()
    page.goto(report)
    expect(page.locator("#sprt")).to_contain_text("raise games")
    games = desk.folder / "run/games.jsonl"
    games.write_text("".join(games.read_text().splitlines(keepends=True)[:20]))
    desk.ok("report", "run")
    page.goto(report)
    expect(page.locator("#sprt")).to_contain_text("games left to play")
