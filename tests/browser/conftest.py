"""The real program and a real Chromium. Build both programs and the wheel first, as `.ci/run` does."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

BUILT = Path(os.environ.get("CARGO_TARGET_DIR", "target"), "debug").resolve()
SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True},
}

expect.set_options(timeout=30_000)


class Desk:
    """An empty folder to run `tournoi` in."""

    PACKAGE = Path(sys.executable).with_name("tournoi")

    def __init__(self, folder):
        self.folder = folder
        self.options = {"cwd": folder, "env": {**os.environ, "TOURNOI_DATA": str(folder / "data")}}
        self.processes = []

    def example(self, name):
        return (Path(__file__).resolve().parents[2] / "python/examples" / name).read_text()

    def ok(self, *words, program="tournoi"):
        subprocess.run([BUILT / program, *words], check=True, capture_output=True, **self.options)

    def run(self, config, out="run", program="tournoi"):
        """Plays a config, and gives the address of its report."""
        (self.folder / "config.toml").write_text(config)
        self.ok("run", "config.toml", "--out", out, program=program)
        return (self.folder / out / "report.html").as_uri()

    def start(self, *words, program="tournoi"):
        command = [BUILT / program, *words]
        self.processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, **self.options))
        return self.processes[-1]

    def serve(self, *words, program="tournoi"):
        server = self.start("serve", "--port", "0", *words, program=program)
        return server.stdout.readline().decode().strip()


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path)
    yield desk
    for process in desk.processes:
        process.kill()
        process.communicate()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(params=SCREENS)
def page(browser, request):
    """A page that may not fail, ask, reach for the network or end up wider than its screen."""
    screen = SCREENS[request.param]
    page = browser.new_page(**screen)
    trouble = []
    for event in ("pageerror", "dialog"):
        page.on(event, lambda what: trouble.append(what))
    own = ("file:", "http://127.0.0.1:")
    page.on("request", lambda request: request.url.startswith(own) or trouble.append(request))
    yield page
    width = page.evaluate("document.documentElement.scrollWidth")
    page.close()
    assert not trouble
    assert width <= screen["viewport"]["width"]
