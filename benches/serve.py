"""Times the pages of a run, beside `tournoi report` on it. Linux only. Usage: serve.py RUN AGENT"""

import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener


def main() -> None:
    folder, agent = sys.argv[1], quote(sys.argv[2])
    start = time.perf_counter()
    subprocess.run(["tournoi", "report", folder], check=True, capture_output=True)
    print(f"{time.perf_counter() - start:6.2f} s  tournoi report")

    with Path(folder, "games.jsonl").open("rb") as lines:
        last = sum(1 for _ in lines)
    pages = [
        "",
        "/@",
        f"/@/agent?name={agent}",
        "/@/games",
        f"/@/games?agent={agent}&result=loss&from={last // 2}",
        "/@/games?result=forfeit",
        f"/@/games/{last}",
    ]
    command = ["tournoi", "serve", folder, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        address = server.stdout.readline().strip()
        browser = build_opener(ProxyHandler({}))
        for page in pages:
            start = time.perf_counter()
            browser.open(f"{address}runs{page}").read()
            print(f"{time.perf_counter() - start:6.2f} s  /runs{page}")
        start = time.perf_counter()
        while b"Reading the games" in browser.open(f"{address}runs{pages[2]}").read():
            pass
        print(f"{time.perf_counter() - start:6.2f} s  until the agent's page has every game")
        status = Path(f"/proc/{server.pid}/status").read_text().splitlines()
        print(*(line for line in status if line.startswith("VmHWM")))
        server.kill()


if __name__ == "__main__":
    main()
