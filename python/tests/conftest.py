import json
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOURNOI_DATA", str(tmp_path / "data"))


@pytest.fixture
def command():
    """Runs the package's `tournoi` command, and gives all that it has printed."""

    def run(*words, fails=False, typed=""):
        program = [sys.executable, "-m", "tournoi", *map(str, words)]
        done = subprocess.run(program, input=typed, capture_output=True, text=True, check=False)
        assert (done.returncode != 0) == fails, done.stdout + done.stderr
        assert "panicked" not in done.stderr
        return json.loads(done.stdout) if "--json" in words else done.stdout + done.stderr

    return run
