"""Times the Python package beside a bare interpreter, in turn. Run it with a Python that has the wheel installed."""

from __future__ import annotations

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 5
STARTS = 20
TRIALS = 100

TRAIN = """
import time

def objective(x, y):
    with open("starts", "a") as starts:
        print(time.time(), file=starts)
    return (x - 0.3) ** 2 + y
"""

TUNE = """
import sys, time, blocktune, train

space = {"x": blocktune.real(0, 1), "y": blocktune.real(0, 1)}
with open("starts", "w") as starts:
    print(time.time(), file=starts)
blocktune.run(train.objective, space, trials=int(sys.argv[1]), optimizer=sys.argv[2], fresh=True)
"""


def start_seconds(code: str, folder: Path) -> float:
    began = time.perf_counter()
    for _ in range(STARTS):
        subprocess.run([sys.executable, "-c", code], cwd=folder, check=True)
    return (time.perf_counter() - began) / STARTS


def sweep_seconds(optimizer: str, folder: Path) -> tuple[float, float]:
    """From the call to the function's first line, and the mean from one trial's first line to the next one's."""
    subprocess.run([sys.executable, "-c", TUNE, str(TRIALS), optimizer], cwd=folder, check=True, capture_output=True)
    called, *starts = map(float, (folder / "starts").read_text().split())
    return starts[0] - called, (starts[-1] - starts[0]) / (len(starts) - 1)


def one_round(folder: Path) -> dict[str, float]:
    bare, imported = start_seconds("pass", folder), start_seconds("import blocktune", folder)
    first, each_bayesian = sweep_seconds("bayesian", folder)
    return {
        "`python -c pass`": bare,
        '`python -c "import blocktune"`': imported,
        "From the call to the first trial": first,
        "A trial, with `random`": sweep_seconds("random", folder)[1],
        "A trial, with `bayesian`": each_bayesian,
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "train.py").write_text(TRAIN)
        rounds = [one_round(Path(folder)) for _ in range(ROUNDS)]
    medians = {name: 1000 * statistics.median(each[name] for each in rounds) for name in rounds[0]}
    bare = next(iter(medians.values()))
    print("| | ms | more than a bare Python | times a bare Python |\n|---|---|---|---|")
    for name, millis in medians.items():
        print(f"| {name} | {millis:,.0f} | {millis - bare:,.0f} | {millis / bare:.1f} |")


if __name__ == "__main__":
    main()
