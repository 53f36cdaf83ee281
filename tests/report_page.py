"""Opens reports in Chromium, at desktop and phone width. Usage: report_page.py TOURNOI"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

HOSTILE = "</script><img src=x onerror=alert(1)>"
CONFIG = f"""
seed = 1
game.type = "bobail"
match.games = 20
agents = [{{ type = "mcts" }}, {{ type = "random", name = "{HOSTILE}" }}]
"""
BOT = f"""}}, {{ type = "external", name = "bot", command = [
    "sh", "-c", "echo '{HOSTILE}' >&2; exit 1"
] }}]"""
SWEEPS = {
    "": ".matrix .heat",
    "sweep.agents.mcts.playouts = [1, 10, 100]": "#sweep svg polyline",
    "sweep = { game.max_turns = [5, 50], agents.mcts.playouts = [1, 10] }": "#sweep .heat",
}


def check(browser, report, width, chart):
    page = browser.new_page(viewport={"width": width, "height": 800})
    trouble = []
    for event in ("pageerror", "dialog"):
        page.on(event, lambda what: trouble.append(what))
    page.on("request", lambda request: request.url == report or trouble.append(request))
    page.goto(report)

    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert HOSTILE in page.locator(".standings td.name").all_inner_texts()
    assert page.locator(chart).count() > 0
    assert page.locator(".standings .range").first.bounding_box()["width"] > 0

    start = page.inner_text("#board")
    page.click("#next")
    assert "slides" in page.inner_text("#story") and page.inner_text("#board") != start
    page.click("#previous")
    assert page.inner_text("#board") == start
    page.select_option("#game", index=1)
    page.press("#step", "End")
    last = page.inner_text("#story li:last-child")
    assert "wins" in last or "draw" in last
    assert not trouble, trouble


def check_feedback(browser, path, width):
    page = browser.new_page(viewport={"width": width, "height": 800})
    trouble = []
    for event in ("pageerror", "dialog"):
        page.on(event, lambda what: trouble.append(what))
    page.goto(path.as_uri())

    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert "Rank 3 of 3" in page.inner_text("#rank")
    assert HOSTILE in page.inner_text("#forfeits")
    assert '"phase"' in page.inner_text("#forfeits")
    assert HOSTILE in page.locator("#opponents td.name").all_inner_texts()
    assert page.locator(".curves svg polyline").count() > 0
    page.press("#step", "End")
    assert "wins" in page.inner_text("#story li:last-child")
    assert not trouble, trouble


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for number, (sweep, chart) in enumerate(SWEEPS.items()):
            config, out = Path(folder, "config.toml"), Path(folder, str(number))
            config.write_text(CONFIG + sweep)
            command = [sys.argv[1], "run", config, "--out", out]
            subprocess.run(command, check=True, capture_output=True)
            for width in (1280, 360):
                check(browser, (out / "report.html").as_uri(), width, chart)

        config.write_text(CONFIG.replace("}]", BOT) + "match.series = 5")
        out = Path(folder, "class")
        for words in (["run", config, "--out", out], ["report", out, "--agent", "bot"]):
            subprocess.run([sys.argv[1], *words], check=True, capture_output=True)
        for width in (1280, 360):
            check_feedback(browser, out / "feedback" / "bot.html", width)
    print(f"{2 * len(SWEEPS) + 2} passed, 0 failed")


if __name__ == "__main__":
    main()
