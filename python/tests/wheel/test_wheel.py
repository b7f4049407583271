"""Installs what scripts/wheel has built into fresh environments, and uses it there with no Java on the path."""

import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
[WHEEL] = ROOT.glob("python/dist/blocktune-*.whl")

TUNE = """
    import blocktune

    def objective(x):
        return (x - 2) ** 2

    if __name__ == "__main__":
        print("found", blocktune.run(objective, {"x": [1, 2, 3]}, %s).best.params)
"""


def new_environment(python, folder, *install):
    subprocess.run([python, "-m", "venv", "--without-pip", folder], check=True)
    pip = [python, "-m", "pip", "--python", folder / "bin/python"]
    subprocess.run([*pip, "install", "--quiet", "--no-index", *install], check=True, cwd=folder)
    return folder


@pytest.fixture(scope="session")
def programs_without_java(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bin")
    for program in Path("/usr/bin").iterdir():
        if "/jvm/" not in os.path.realpath(program) and not re.match("python|mpi|orte", program.name):
            (folder / program.name).symlink_to(program)
    return folder


@pytest.fixture(scope="session", params=["oldest", "newest"])
def environment(request, tmp_path_factory):
    python = ROOT / ".python-envs" / request.param / "bin/python"
    return new_environment(python, tmp_path_factory.mktemp("an environment"), WHEEL)


@pytest.fixture
def installed(project, environment, programs_without_java, monkeypatch):
    """The project of a user who has activated the environment. A cluster's JAVA_HOME is no concern of the wheel's."""
    monkeypatch.setenv("PATH", f"{environment}/bin:{programs_without_java}")
    monkeypatch.setenv("JAVA_HOME", "/nowhere")
    monkeypatch.delenv("PYTHONPATH")
    monkeypatch.delenv("BLOCKTUNE_JAVA_OPTS")
    return project


@pytest.fixture
def with_extras(installed, environment, monkeypatch):
    """Adds the libraries of the Python that the environment was made from."""
    [libraries] = {
        each.resolve() for each in (environment / "bin/python").resolve().parents[1].glob("lib/*/site-packages")
    }
    monkeypatch.setenv("PYTHONPATH", str(libraries))
    return installed


def code_blocks(page, language):
    return re.findall(f"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S)


def test_it_is_small_typed_licensed_and_needs_no_other_package():
    with zipfile.ZipFile(WHEEL) as wheel:
        names = "\n".join(wheel.namelist())
        metadata = wheel.read(re.search(".*/METADATA", names)[0]).decode()

    assert WHEEL.stat().st_size < 100_000_000
    assert "manylinux_2_17" in WHEEL.name
    for name in ("blocktune/py.typed", "licenses/LICENSE", "licenses/NOTICE", "runtime/legal/java.base/LICENSE"):
        assert name in names
    assert all("extra ==" in line for line in re.findall("^Requires-Dist: .*", metadata, re.M))


def test_a_function(installed):
    installed.write("tune.py", TUNE % "local=2")

    assert "found {'x': 2}" in installed.run("python", "tune.py")


def test_a_command_from_init_to_the_report(installed):
    installed.write("train.py", "import sys\nprint('loss:', abs(float(sys.argv[2]) - 0.01))")

    installed.run("blocktune", "init", "python", "train.py", "--lr", "0.001")
    installed.run("blocktune", "run", "sweep.yaml", "--trials", "12", "--set", "constraints=[lr < 0.009]")
    installed.run("blocktune", "report", "runs/sweep")

    assert Path(re.search("schema=file://(.*)", Path("sweep.yaml").read_text())[1].replace("%20", " ")).is_file()
    assert 0.001 < json.loads(installed.run("blocktune", "best", "runs/sweep", "--json"))["params"]["lr"] < 0.009
    assert Path("runs/sweep/report.html").stat().st_size > 100_000


def test_mpich(installed, monkeypatch):
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{ROOT}/.other-mpis/mpich/bin")
    monkeypatch.setenv("UCX_TLS", "self,sm")
    monkeypatch.setenv("HYDRA_IFACE", "lo")
    installed.write("tune.py", TUNE % "ranks=3")
    installed.write("s.yaml", "{objective: {function: 'tune:objective'}, space: {x: [1, 2, 3]}, optimizer: genetic}")

    assert "Best: loss=0," in installed.run("mpiexec", "-n", "3", "blocktune", "run", "s.yaml")
    assert "found {'x': 2}" in installed.run("python", "tune.py")


def test_a_notebook_that_is_interrupted_goes_on_in_a_new_kernel(with_extras):
    with_extras.write(
        "notebook.py",
        '''
        import json, nbclient, nbformat

        cells = ["""
        import os, signal, blocktune
        KERNEL, OFFSET = "kernel", 10
        with open(KERNEL, "w") as file:
            file.write(str(os.getpid()))

        def objective(x):
            if x == 3 and not os.path.exists("interrupted"):
                open("interrupted", "w").close()
                os.killpg(int(open(KERNEL).read()), signal.SIGINT)
                signal.pause()
            return OFFSET + x + 0 / (x - 4)
        """, "sweep = blocktune.run(objective, {'x': [1, 2, 3, 4]}, optimizer='grid')",
        "print(sweep.dataframe().loss.tolist())", "sweep"]
        for name, count in [("first", 2), ("second", 4)]:
            notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells[:count]])
            nbclient.execute(notebook, kernel_name="python3", allow_errors=True)
            with open(name, "w") as file:
                json.dump([cell.outputs for cell in notebook.cells], file)
        ''',
    )

    with_extras.run("python", "notebook.py")

    first, second = (json.loads(Path(name).read_text()) for name in ("first", "second"))
    assert first[1][-1]["ename"] == "KeyboardInterrupt"
    assert "2 complete, 0 pruned, 0 failed, 1 to run again" in json.dumps(first[1])
    progress = "".join(output["text"] for output in second[1])
    assert "going on from 2 of 4" in progress
    assert "return OFFSET + x + 0 / (x - 4)" in progress
    assert "changed" not in progress
    assert second[2][0]["text"] == "[11.0, 12.0, 13.0, nan]\n"
    assert second[3][0]["data"]["text/html"].startswith("<iframe")
    with_extras.wait_until(lambda: not with_extras.processes())


only_newest = pytest.mark.parametrize("environment", ["newest"], indirect=True)


@only_newest
@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_python_runs_as_it_is_written(with_extras, page):
    for block in code_blocks(page, "python"):
        with_extras.write("tune.py", block)
        with_extras.run("python", "tune.py")

    assert len(json.loads(Path("runs/objective/coordinator-objective.json").read_text())["trials"]) == 30


@only_newest
def test_trials_can_run_in_another_python_and_give_pytorchs_scalars(installed, monkeypatch):
    monkeypatch.setenv("BLOCKTUNE_PYTHON", str(ROOT / ".env/bin/python"))
    installed.write(
        "train.py",
        """
        import blocktune, torch

        def objective(x):
            loss = (torch.tensor(float(x), requires_grad=True) - 0.5) ** 2
            blocktune.report(step=torch.tensor(1), loss=loss)
            return loss
        """,
    )
    installed.write("s.yaml", "{objective: {function: 'train:objective'}, space: {x: [2]}}")

    assert "Best: loss=2.25," in installed.run("blocktune", "run", "s.yaml")


@only_newest
def test_a_java_objective_that_needs_more_of_java_is_told_how_to_get_it(installed, monkeypatch):
    jdk = Path("/usr/bin/javac").resolve().parents[1]
    installed.write(
        "Train.java",
        """
        public class Train implements org.blocktune.worker.Objective {
            public double evaluate(org.blocktune.worker.Trial trial) throws Exception {
                return new javax.naming.ldap.LdapName("a=1,b=2").size();
            }
        }
        """,
    )
    installed.write("s.yaml", "{objective: {class: Train, classpath: [.]}, space: {x: [1]}}")
    installed.run(
        jdk / "bin/javac", "--release", "17", "-cp", installed.run("blocktune", "classpath").strip(), "Train.java"
    )

    assert "set BLOCKTUNE_JAVA_HOME" in installed.run("blocktune", "run", "s.yaml", status=1)
    monkeypatch.setenv("BLOCKTUNE_JAVA_HOME", str(jdk))
    assert "Best: loss=2," in installed.run("blocktune", "run", "s.yaml")


def test_pip_builds_it_from_a_git_url(project, monkeypatch):
    # Hatchling comes from this Python, since the tests may have no package index.
    built = project.folder / "built"
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation", "--target", built]
    project.run(*pip, f"git+file://{ROOT}")
    monkeypatch.setenv("PYTHONPATH", str(built))
    monkeypatch.setenv("JAVA_HOME", "/nowhere")
    project.write("tune.py", TUNE % "local=1")

    assert "found {'x': 2}" in project.run(sys.executable, "tune.py")
