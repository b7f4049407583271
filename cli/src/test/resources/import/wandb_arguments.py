"""Fails unless its arguments are those that wandb's agent makes of its config, for the macros that the first names."""

import json
import sys
from pathlib import Path

import wandb
from wandb.sdk.launch.sweeps.utils import create_sweep_command_args

with wandb.init() as run:
    config = dict(sorted(run.config.items()))
    expected = create_sweep_command_args({"args": {name: {"value": value} for name, value in config.items()}})
    expected["args_json_file"] = expected["args_json"]
    given = [Path(word).read_text() if word.endswith("args.json") else word for word in sys.argv[3:]]
    wanted = [word for macro in sys.argv[1].split(",") for word in expected[macro]]
    if sorted(given) != sorted(wanted):
        sys.exit(f"given {given}, wanted {wanted}")
    print("config", json.dumps(config), sys.argv[2])
    run.log({"loss": 1})
