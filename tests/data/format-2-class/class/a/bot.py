import json
import sys
from pathlib import Path

place = int(Path("class/a/place.txt").read_text())
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "move":
        print(json.dumps({"move": message["legal"][place]}), flush=True)
