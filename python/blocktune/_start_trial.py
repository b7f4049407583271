"""The script that a function's trial runs: _start_trial.py FOLDER SOURCE:NAME.

It loads the package that it lies in, so the trial's Python need not have Blocktune installed. A process that
`multiprocessing` spawns runs the top level again, and so has the package too.
"""

import os
import sys

_PACKAGE = os.path.dirname(os.path.realpath(__file__))

# Python puts a script's folder first on the path, where this package's optuna.py would hide Optuna.
sys.path[:] = [entry for entry in sys.path if entry != _PACKAGE]


def _load_package() -> None:
    """Its parent folder stays off the path, since that may hold the libraries of another Python."""
    from importlib.util import module_from_spec, spec_from_file_location

    spec = spec_from_file_location("blocktune", os.path.join(_PACKAGE, "__init__.py"))
    assert spec and spec.loader
    sys.modules["blocktune"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["blocktune"])


_load_package()
if __name__ == "__main__":
    from blocktune._function_trial import main

    main(folder=sys.argv[1], target=sys.argv[2])
