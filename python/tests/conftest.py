"""The tests run real sweeps, with the package of the checkout and the engine that scripts/setup has built."""

import importlib
import os
import subprocess
import sys
import textwrap
import time
import uuid
from pathlib import Path

import pytest

PATIENCE_SECONDS = 240


class Project:
    """A user's folder, which is the working directory."""

    def __init__(self, folder):
        self.folder = folder
        self.mark = uuid.uuid4().hex
        self.modules = []

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")

    def module(self, name, text):
        """Writes a module, and imports it."""
        self.write(name.replace(".", "/") + ".py", text)
        importlib.invalidate_caches()
        self.modules.append(name)
        return importlib.import_module(name)

    def start(self, *command, **options):
        """Starts a command in a process group of its own, as a shell does. Its output goes to the file `output`."""
        with open(self.folder / "output", "w") as output:
            return subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT, start_new_session=True, **options)

    def run(self, *command, status=0, **options):
        """Runs a command to its end, and returns its output."""
        return self.finish(self.start(*command, **options), status)

    def finish(self, process, status=0):
        ended = process.wait(PATIENCE_SECONDS)
        output = (self.folder / "output").read_text(encoding="utf-8")
        assert ended == status, output
        return output

    def wait_until(self, condition, process=None):
        """Fails at once if the process ends first."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            alive = process is None or process.poll() is None
            if condition():
                return
            assert alive, (self.folder / "output").read_text(encoding="utf-8")
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def processes(self):
        """The ids of the live processes that the test has started, orphans included."""
        return [int(each.name) for each in Path("/proc").glob("[0-9]*") if self.mark.encode() in _environment(each)]


def _environment(process):
    try:
        return (process / "environ").read_bytes()
    except OSError:
        return b""


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Project(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("TEST_RUN_MARK", project.mark)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    yield project
    for name in project.modules:
        sys.modules.pop(name, None)
    for process in project.processes():
        subprocess.run(["bash", "-c", f"kill -KILL {process}"], stderr=subprocess.DEVNULL)


@pytest.fixture(autouse=True, scope="session")
def quick_compiler():
    """These sweeps end in seconds, and never earn back the optimizing compiler's work."""
    os.environ["BLOCKTUNE_JAVA_OPTS"] = "-XX:TieredStopAtLevel=1"
