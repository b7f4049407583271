"""Does for a trial of Blocktune what `wandb agent` does for a run. `blocktune import` wrote this file.

Once the script has imported wandb, the trial's values are in `wandb.config`, and the numbers that the script logs
are copied to `wandb-log.jsonl` in the trial's folder. Run as a program, this fills in a command's `${kind:NAME}`
and then becomes that command.

BLOCKTUNE_WANDB_GROUPS  a JSON list of the names whose dotted parameters are nested in the config
BLOCKTUNE_WANDB_JSON    a JSON list of the parameters whose values are JSON texts
BLOCKTUNE_WANDB_PRINT   if set, the numbers are printed, and not copied to the file
"""

from __future__ import annotations

import functools
import json
import os
import re
import signal
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

log_counts: Counter[str] = Counter()


def trial_file(name: str) -> str:
    return os.path.join(os.environ["BLOCKTUNE_TRIAL_DIR"], name)


def write_whole(name: str, text: str) -> str:
    """Every rank of a trial writes the same text, and none may read a half-written file."""
    import tempfile

    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=trial_file(""), delete=False) as file:
        file.write(text)
    os.replace(file.name, trial_file(name))
    return trial_file(name)


def config() -> dict[str, Any]:
    """The trial's values, nested as in the W&B sweep file."""
    groups = sorted(json.loads(os.environ.get("BLOCKTUNE_WANDB_GROUPS", "[]")), key=len)
    json_names = json.loads(os.environ.get("BLOCKTUNE_WANDB_JSON", "[]"))
    root: dict[str, Any] = {}
    for name, value in sorted(json.loads(os.environ["BLOCKTUNE_PARAMS"]).items()):
        parent, start = root, 0
        for group in groups:
            if name.startswith(group + "."):
                parent, start = parent.setdefault(group[start:], {}), len(group) + 1
        parent[name[start:]] = json.loads(value) if name in json_names else value
    return root


def numbers_in(data: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, float]]:
    """Nested names are dotted. A tensor or an array counts if it holds one number."""
    for key, value in data.items():
        if isinstance(value, Mapping):
            yield from numbers_in(value, f"{prefix}{key}.")
        elif isinstance(value, (int, float)):
            yield f"{prefix}{key}", value + 0
        elif hasattr(type(value), "shape"):
            try:
                number = float(value.item() if hasattr(value, "item") else value)
            except (TypeError, ValueError, RuntimeError):
                continue
            yield f"{prefix}{key}", number


def copy_numbers(data: Mapping[Any, Any], *, logged: bool) -> None:
    """Writes each number with the count of its name's logged values. A summary's value replaces the last of them."""
    if os.environ.get("RANK", "0") != "0":
        return
    rows: dict[int, dict[str, float]] = {}
    for name, number in numbers_in(data):
        log_counts[name] += logged
        rows.setdefault(max(1, log_counts[name]), {})[name] = number
    if os.environ.get("BLOCKTUNE_WANDB_PRINT"):
        for count, row in rows.items():
            print("\n" + json.dumps({**row, "step": count}), flush=True)
    elif rows:
        with open(trial_file("wandb-log.jsonl"), "a", encoding="utf-8") as file:
            file.write("".join(json.dumps({**row, "log_count": count}) + "\n" for count, row in rows.items()))


def connect(wandb: ModuleType) -> None:
    import yaml  # wandb needs it too

    # wandb.init reads this file, and lets nothing in the script change its values.
    values = {name: {"value": value} for name, value in config().items()}
    os.environ["WANDB_SWEEP_PARAM_PATH"] = write_whole("wandb-config.yaml", yaml.safe_dump(values))

    run_class = wandb.sdk.wandb_run.Run
    summary_class = wandb.sdk.wandb_summary.Summary
    own_log, own_update = run_class.log, summary_class.update

    @functools.wraps(own_log)
    def log(run: object, data: Mapping[str, Any], *args: Any, **options: Any) -> None:
        own_log(run, data, *args, **options)
        copy_numbers(data, logged=True)

    @functools.wraps(own_update)
    def update(summary: object, d: Mapping[str, Any]) -> None:
        own_update(summary, d)
        copy_numbers(d, logged=False)

    run_class.log, summary_class.update = log, update


class WandbFinder:
    """Calls `connect` after wandb's import, so that a Python which never uses wandb does not wait for it to load."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "wandb" or "BLOCKTUNE_PARAMS" not in os.environ:
            return None
        finders = [finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec")]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        if spec is not None and spec.loader is not None:
            loader: Any = spec.loader
            own_exec = loader.exec_module

            def exec_module(module: ModuleType) -> None:
                own_exec(module)
                if module.__name__ == "wandb" and hasattr(module, "sdk"):
                    connect(module)

            loader.exec_module = exec_module
        return spec


def arguments(word: str, values: dict[str, Any]) -> list[str]:
    """What one word of the command stands for."""
    if word == "${wandb:args_json}":
        return [json.dumps(values)]
    if word == "${wandb:args_json_file}":
        return [write_whole("wandb-args.json", json.dumps(values))]
    option = re.fullmatch(r"\$\{option:([^{}]+)}", word)
    if option and isinstance(values[option[1]], bool):
        return [f"--{option[1]}"] if values[option[1]] else []
    if option:
        return [f"--{option[1]}={values[option[1]]}"]

    def text(macro: re.Match[str]) -> str:
        if macro["name"] is not None:
            return str(values.get(macro["name"], macro[0]))
        if macro["variable"] not in os.environ:
            sys.exit(f"The command has {macro[0]}, and {macro['variable']} is not set. Set it before the sweep starts.")
        return os.environ[macro["variable"]]

    return [re.sub(r"\$\{(?:config:(?P<name>[^{}]+)|envvar:(?P<variable>[A-Z0-9_]*))}", text, word)]


def main() -> None:
    values = config()
    command = [argument for word in sys.argv[1:] for argument in arguments(word, values)]
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        sys.exit(f"{command[0]} cannot be started: {error.strerror}.")


if __name__ == "__main__":
    main()
