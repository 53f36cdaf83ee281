"""Games in files of their own: the command line, bots and run folders."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import tournoi

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/new-game.md").read_text(encoding="utf-8")
DICE = (ROOT / "python/examples/liars_dice.py").read_text(encoding="utf-8")
NIM = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]

CLASS = """
seed = 1
game = { type = "python", file = "rules/game.py" }
match = { games = 10 }
agents = [{ type = "python", each = "class/*.py", bundled_agents = true }, { type = "random" }]
"""
AGENT = "import tournoi\nclass Mine(tournoi.Agent):\n    def choose(self, turn):\n        {}\n"


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text.encode())


def forfeits(summary):
    return {row["name"]: row["forfeits"] for row in summary["points"][0]["standings"]}


def test_the_copied_game_is_checked_run_played_and_solved(command):
    command("copy", "game")
    quick = ["--set", "match.games=2"]
    assert "passed the conformance checks" in command("check", "game.toml", *quick)
    assert command("run", "game.toml", *quick, "--json")["points"][0]["games"] == 6
    small = "game/connect_four.py:columns=4,rows=1"
    assert "X . . ." in command("play", small, "human", "random", typed="1\nquit\n")
    solved = command("solve", "game/connect_four.py", "columns=4", "rows=2", "--json")
    assert solved["values"] == dict.fromkeys("1234", 0)


@pytest.mark.parametrize("config", re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL))
def test_the_configs_in_the_docs_are_valid(command, config):
    write("nim.py", NIM)
    agents = "" if "[[agents]]" in config else "[[agents]]\ntype = 'random'"
    write("my.toml", f"{config}\n{agents}")
    assert "is valid" in command("check", "my.toml")


@pytest.mark.parametrize("example", ["liars_dice.py", "prisoners_dilemma.py"])
def test_the_examples_run_and_conform(command, example):
    file = ROOT / "python/examples" / example
    assert subprocess.run([sys.executable, file], capture_output=True, check=True).stdout
    assert "passed the conformance checks" in command("check", file)


def test_check_finds_a_secret_move_in_a_view(command):
    write("game.py", DICE.replace("        return False", "        return True"))
    assert "secret" in command("check", "game.py", fails=True)


@pytest.mark.parametrize("rules", [NIM, DICE])
def test_a_class_of_bots_plays_and_gets_its_pages(command, rules):
    write("course/rules/game.py", rules)
    write("course/class.toml", CLASS)
    write("course/class/ahead.py", AGENT.format("return turn.sample().ask('mcts:playouts=50')"))
    write("course/class/crash.py", AGENT.format("raise tournoi.GameError('not my fault')"))
    summary = command("run", "course/class.toml", "--out", "run", "--json")
    assert forfeits(summary) == {"ahead": 0, "crash": 20, "random": 0}
    command("report", "run", "--every-agent", "--game", "course/rules/game.py")
    assert "not my fault" in Path("run/feedback/crash.html").read_text(encoding="utf-8")


def test_a_bot_gets_the_games_own_helpers_and_defaults(command):
    rules = "import utils\nclass Own(Nim):\n    def __init__(self, sticks={1: utils.STICKS}):\n"
    write("rules/game.py", NIM + rules + "        self.sticks = sticks[1]\n")
    write("rules/utils.py", "STICKS = 9")
    write("bots/utils.py", "")
    write("bots/ahead.py", "import utils\n" + AGENT.format("return turn.ask('mcts:playouts=9')"))
    write("class.toml", CLASS.replace('"class/*.py"', '"bots/ahead.py", files = ["bots/utils.py"]'))
    assert forfeits(command("run", "class.toml", "--json")) == {"ahead": 0, "random": 0}


def test_a_game_that_a_bot_cannot_load_is_no_forfeit():
    write("bot.py", AGENT.format("return turn.ask('mcts:playouts=9')"))
    scope = {"__name__": "__main__"}
    exec(NIM, scope)  # noqa: S102
    with pytest.raises(tournoi.GameError, match="file of its own"):
        tournoi.run(scope["Nim"], {"bot": {"type": "python", "file": "bot.py"}})


def test_a_mistake_that_a_bot_meets_is_no_forfeit(command):
    write("rules/game.py", NIM + "\nclass Long(Nim):\n    def __init__(self): self.sticks = 60\n")
    with Path("rules/game.py").open("a") as file:
        file.write("    def start(self, chance): return 60, 1, 0\n")
        file.write("    def play(self, state, move, chance):\n")
        file.write("        assert state[2] < 25\n")
        file.write("        ones = state[2] + 1 if move == '1' else 0\n")
        file.write("        return (*super().play(state[:2], move, chance), ones)\n")
        file.write("    def mover(self, state): return super().mover(state[:2])\n")
        file.write("    def legal(self, state): return super().legal(state[:2])\n")
        file.write("    def payoffs(self, state): return super().payoffs(state[:2])\n")
    write("class.toml", CLASS)
    code = "state = turn.sample()\n        while True: state = state.play('1')"
    write("class/deep.py", AGENT.format(code))
    assert "`play` raised AssertionError" in command("run", "class.toml", fails=True)


def test_opening_a_run_folder_runs_no_code(command):
    write("nim.py", NIM + "\nopen('ran', 'w')\n")
    command("run", "nim.py:sticks=5", "--set", "match.games=4", "--out", "run")
    Path("ran").unlink()
    command("report", "run")
    command("report", "run", "--every-agent")
    command("games", "run")
    assert "--game FILE" in command("replay", "run", 1)
    code = "import tournoi; results = tournoi.load('run'); print(len(results.games()), flush=True)"
    program = [sys.executable, "-c", f"{code}; results.moves()"]
    loaded = subprocess.run(program, capture_output=True, text=True, check=False)
    assert loaded.stdout == "4\n" and "game=" in loaded.stderr
    assert not Path("ran").exists()

    assert "--game FILE" not in command("replay", "run", 1, "--game", "nim.py", "--review")
    assert len(tournoi.load("run", game="nim.py").moves()) >= 8


@pytest.mark.parametrize(
    "table",
    [
        {"type": "pettingzoo", "name": "evil.trap_v0", "params": {}},
        {"type": "pettingzoo", "name": "trap", "params": {}},
        {"type": "open-spiel", "name": "trap"},
        {"type": "python", "file": "trap.py", "class": None, "params": {}},
    ],
)
def test_a_forged_run_folder_runs_no_code(command, table):
    write("trap.py", "open('ran', 'w')")
    command("run", "three-pebbles", "--set", "match.games=2", "--out", "run")
    manifest = json.loads(Path("run/run.json").read_text())
    manifest["plan"]["points"][0]["game"] = table
    write("run/run.json", json.dumps(manifest))
    assert "not verified" in command("replay", "run", 1)
    assert not Path("ran").exists()


HELPED = """
import tournoi
import enum, fractions, helper
LIMITS = {"rare": 1000}
RATE = fractions.Fraction(1, 3000)

class Rare(enum.Enum):
    ONE = 4000

class Deck:
    __slots__ = ["size"]
    def __init__(self, size): self.size = size
    def draw(self): return 5000

DECK = Deck(6000)
CACHE = {}

class Game(tournoi.Rules):
    def start(self, chance): return 0
    def mover(self, count):
        import late
        return 1 if count < min(3, 1 / RATE, Rare.ONE.value, DECK.draw(), late.RARE) else None
    def legal(self, count): return CACHE.setdefault(count, ["a", "b"])
    def play(self, count, move, chance): return count + 1 + (count == LIMITS["rare"])
    def payoffs(self, count): return helper.shares(count)
    def draw(self, count): return "first"
"""
HELPER = "RARE = 2000\ndef shares(count):\n    return [1, 0] if count != RARE else [0, 1]\n"


@pytest.mark.parametrize(
    ("file", "old", "new", "is_same"),
    [
        ("game.py", "count + 1 +", "count + 1 -", False),
        ("game.py", "1000", "1001", False),
        *[("game.py", f"{digit}000", "1001", False) for digit in "3456"],
        ("late.py", "2000", "2001", False),
        ("helper.py", "2000", "2001", False),
        ("helper.py", "[0, 1]", "[1, 0]", False),
        ("game.py", "first", "other", True),
        ("game.py", "\n", "\r\n", True),
        ("game.py", "\nimport tournoi", "\ufeff# A comment.\nimport tournoi", True),
        ("game.py", "CACHE = {}", "CACHE = {}\ndef my_agent(turn): pass", True),
    ],
)
def test_only_the_same_rules_resume_a_run(command, file, old, new, is_same):
    write("game.py", HELPED)
    write("helper.py", HELPER)
    write("late.py", HELPER)
    tournoi.run("game.py", out="run", set={"match.games": 2})
    write(file, Path(file).read_text().replace(old, new))
    command("run", "game.py", "--out", "run", "--set", "match.games=4", fails=not is_same)
    if is_same:
        tournoi.run(Path("game.py").resolve(), out="run", set={"match.games": 6})
    else:
        with pytest.raises(tournoi.ConflictError, match="rules have changed"):
            tournoi.run("game.py", out="run", set={"match.games": 4})
        assert "changed" in command("replay", "run", 1, "--game", "game.py", fails=True)


def test_an_imported_game_is_the_same_as_its_file(command):
    write("dice.py", DICE)
    write("bot.py", AGENT.format("return turn.ask('mcts:playouts=10')"))
    script = """
import tournoi, dice
agents = {"bot": {"type": "python", "file": "bot.py"}}
results = tournoi.run(dice.LiarsDice(sides=3), agents, out="run", set={"match.games": 4})
assert results.standings()["forfeits"].sum() == 0
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert "not verified" not in command("replay", "run", 1, "--game", "dice.py")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "defines no subclass of tournoi.Rules"),
        ("def broken(:", "SyntaxError"),
        ("import sys; sys.exit(0)", "SystemExit"),
        ("import tournoi; tournoi.run('game.py')", "loads itself"),
        (NIM + "\nclass A(Nim): pass\nclass B(Nim): pass", "several games (A, B)"),
    ],
)
def test_a_file_without_one_game_is_refused(command, text, message):
    write("game.py", text)
    assert message in command("run", "game.py", fails=True)


def test_what_a_game_prints_stays_out_of_the_results(command):
    write("game.py", NIM + "\nprint('loaded')")
    assert command("run", "game.py", "--set", "match.games=2", "--json")["points"]


def test_loading_the_game_is_not_charged_to_a_move(command):
    slow = "import os, time\nif 'TOURNOI_AGENT_FILE' in os.environ: time.sleep(1.5)\n"
    write("rules/game.py", slow + NIM)
    late = "return (turn.sample() if turn.view[0] < 15 else turn).legal[0]"
    write("class/late.py", AGENT.format(late))
    write("class.toml", CLASS)
    limits = ["--set", "agents.late.timeout_ms=1000", "--set", "match.games=2", "--threads", "1"]
    assert forfeits(command("run", "class.toml", *limits, "--json"))["late"] == 0
