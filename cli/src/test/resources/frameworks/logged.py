"""Prints what the programs in the folders below have logged, read with the library that wrote it.

Usage: logged.py GLOB STEP_NAME FOLDER...
The output has, for each folder, a map from a metric's name to its values, each with its step.
"""

import csv
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

Value = tuple[str, float, float]


def from_events(file: Path, step_name: str) -> Iterator[Value]:
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    events = EventAccumulator(str(file), size_guidance={"scalars": 0}).Reload()
    names = events.Tags()["scalars"]
    steps = {event.step: event.value for event in events.Scalars(step_name)} if step_name in names else {}
    for name in names:
        for event in events.Scalars(name):
            yield name, steps.get(event.step, event.step), event.value


def from_rows(file: Path, step_name: str) -> Iterator[Value]:
    # A pruned trial may have been stopped within a line.
    lines = [line for line in file.read_text().splitlines(keepends=True) if line.endswith("\n")]
    for row in csv.DictReader(lines) if file.suffix == ".csv" else map(json.loads, lines):
        for name, value in row.items():
            if isinstance(value, dict):
                yield from ((f"{name}.{inner}", row[step_name], value[inner]) for inner in value)
            elif value != "":
                yield name, float(row[step_name]), float(value)


def logged(folder: Path, pattern: str, step_name: str) -> dict[str, list[dict[str, float]]]:
    curves = defaultdict(list)
    for file in sorted(folder.glob(pattern)):
        for name, step, value in (from_events if "tfevents" in file.name else from_rows)(file, step_name):
            curves[name].append({"step": step, "value": value})
    return curves


if __name__ == "__main__":
    print(json.dumps([logged(Path(folder), sys.argv[1], sys.argv[2]) for folder in sys.argv[3:]]))
