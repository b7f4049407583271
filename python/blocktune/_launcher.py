"""Finds the script that starts the engine."""

import os


def launcher() -> str:
    """The wheel has the engine inside the package. A checkout and the archive have the package inside the engine."""
    package = os.path.dirname(os.path.realpath(__file__))
    inside = os.path.join(package, "engine")
    return os.path.join(inside if os.path.isdir(inside) else os.path.dirname(os.path.dirname(package)), "bin/blocktune")
