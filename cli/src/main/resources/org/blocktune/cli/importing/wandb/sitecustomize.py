"""Python runs this as it starts, since the sweep file puts this folder on PYTHONPATH."""

import importlib.machinery
import importlib.util
import os
import sys

import blocktune_wandb


def run_hidden_sitecustomize() -> None:
    """Runs the module of this name that Python would have run otherwise, if there is one."""
    here = os.path.dirname(os.path.realpath(__file__))
    others = [folder for folder in sys.path if os.path.realpath(folder) != here]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


if not any(isinstance(finder, blocktune_wandb.WandbFinder) for finder in sys.meta_path):
    sys.meta_path.insert(0, blocktune_wandb.WandbFinder())
    run_hidden_sitecustomize()
