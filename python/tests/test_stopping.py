"""A trial that is stopped unwinds, and a sweep that is stopped goes on."""

import os
import signal
import sys
from pathlib import Path

import blocktune
import pytest

HOLDING_SCRIPT = """
    import os, time, blocktune

    def objective(x):
        blocktune.report(step=1, loss=x + 1)
        if x == 3 and not os.path.exists("holding"):
            try:
                open("holding", "w").close()
                while os.path.exists("holding"):
                    time.sleep(0.01)
            finally:
                open("unwound", "w").close()
        with open("finished", "a") as finished:
            print(x, file=finished)
        return x

    if __name__ == "__main__":
        blocktune.run(objective, {"x": [1, 2, 3, 4]}, optimizer="grid")
"""


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGINT), (os.kill, signal.SIGKILL)],
    ids=["ctrl-c", "interrupt of the caller alone", "killed caller"],
)
def test_the_trials_end_with_the_caller_and_the_same_call_goes_on(project, send, number):
    project.write("tune.py", HOLDING_SCRIPT)
    # A shell starts its background jobs with SIGINT ignored.
    caller = project.start(sys.executable, "tune.py", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    project.wait_until(Path("holding").exists, caller)

    send(caller.pid, number)

    output = project.finish(caller, -number)
    if number == signal.SIGINT:
        assert "2 complete, 0 pruned, 0 failed, 1 to run again" in output
        assert output.endswith("KeyboardInterrupt\n")
    project.wait_until(lambda: not project.processes())
    assert Path("unwound").exists()
    project.run(sys.executable, "tune.py")
    assert Path("finished").read_text().split() == ["1", "2", "3", "4"]
    assert sorted(os.listdir("runs")) == ["objective", "objective.function"]


def test_a_running_sweep_can_be_loaded_and_a_batch_systems_warning_lets_its_trial_finish(project):
    project.write("tune.py", HOLDING_SCRIPT)
    caller = project.start(sys.executable, "tune.py")
    project.wait_until(Path("holding").exists, caller)

    sweep = blocktune.load("runs/objective")

    assert (sweep.state, sweep.best.params) == ("running", {"x": 1})
    assert [trial.state for trial in sweep.trials] == ["complete", "complete", "running"]
    assert sweep.trials[1].steps == [(1, 3)]

    with pytest.raises(blocktune.BadInputError, match="is running with another function"):
        blocktune.run(lambda x: -x, {"x": [1, 2, 3, 4]}, out="runs/objective")

    caller.send_signal(signal.SIGUSR1)
    project.wait_until(lambda: "no new trial" in Path("output").read_text(), caller)
    Path("holding").unlink()

    assert "3 complete, 0 pruned, 0 failed, in" in project.finish(caller)


def test_a_pruned_trial_unwinds_and_gives_no_result_even_if_it_catches_the_stop(project):
    train = project.module(
        "train",
        """
        import os, signal, blocktune

        def objective(x):
            try:
                for step in range(1, 10):
                    blocktune.report(step=step, loss=x)
                while x > 10:
                    signal.pause()
                return x
            except Exception:
                return -1
            except blocktune.TrialStopped:
                if x == 12:
                    return -2
                raise
            finally:
                open(f"finally-{x}", "w").close()
        """,
    )

    sweep = blocktune.run(train.objective, {"x": [1, 2, 3, 4, 5, 6, 11, 12]}, optimizer="grid", pruning="median")

    assert [(trial.state, trial.value) for trial in sweep.trials[-2:]] == [("pruned", 11), ("pruned", 12)]
    assert Path("finally-11").exists()
    assert sweep.best.value == 1


def test_a_trial_past_its_timeout_fails_even_with_a_handler_of_its_own(project):
    train = project.module(
        "train",
        """
        import signal, threading

        def objective(x):
            stopped = threading.Event()
            signal.signal(signal.SIGTERM, lambda *_: stopped.set())
            if x == 0:
                stopped.wait()
            return x
        """,
    )

    sweep = blocktune.run(train.objective, {"x": [1, 0]}, optimizer="grid", trial_timeout="4s", local=2)

    assert sweep.best.value == 1
    assert [trial.state for trial in sweep.trials if trial.params["x"] == 0] == ["failed"]
