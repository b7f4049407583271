"""Serves one of Optuna's samplers, or Hansen's CMA-ES, over the protocol of `blocktune ask-tell`.

    python peer.py optuna-gp
    python peer.py optuna-tpe+asha

Importing PyTorch takes seconds, so one process serves many searches. Each begins with a line
{"space": {...}, "seed": 0}, where the space is written as in a sweep file, parents before their children.
For Optuna it may also give the numbers of "objectives" and "constraints". A result is then told as
{"tell": 0, "values": [...], "constraints": [...]}, where a constraint is met at 0 or less.
"""

import json
import math
import sys
import warnings
from typing import Any

import cma
import optuna

Json = dict[str, Any]


def amounts(trial: Any) -> list[float]:
    return list(trial.user_attrs["constraints"])


def sampler(name: str, seed: int, conditional: bool, constrained: bool) -> Any:
    samplers = optuna.samplers
    common: Json = {"seed": seed, "constraints_func": amounts if constrained else None}
    if name == "optuna-gp":
        return samplers.GPSampler(**common)
    if name == "optuna-tpe":
        return samplers.TPESampler(multivariate=True, group=conditional, constant_liar=True, **common)
    if name == "optuna-ga":
        return samplers.NSGAIISampler(population_size=20, **common)
    if name == "optuna-ga50":
        return samplers.NSGAIISampler(population_size=50, **common)
    if name == "optuna-random":
        return samplers.RandomSampler(seed)
    raise SystemExit(f"no peer is called {name}")


def pruner(name: str) -> Any:
    """Each starts at step 1, with a factor of 3."""
    if name == "asha":
        return optuna.pruners.SuccessiveHalvingPruner(min_resource=1, reduction_factor=3)
    if name == "hyperband":
        return optuna.pruners.HyperbandPruner(min_resource=1, reduction_factor=3)
    if name:
        raise SystemExit(f"no pruner is called {name}")
    return optuna.pruners.NopPruner()


class Optuna:
    def __init__(self, name: str, space: dict[str, Json], seed: int, objectives: int, constraints: int) -> None:
        conditional = any(parameter.get("when") for parameter in space.values())
        self.space = space
        search, _, pruning = name.partition("+")
        self.study = optuna.create_study(
            sampler=sampler(search, seed, conditional, constraints > 0),
            pruner=pruner(pruning),
            directions=["minimize"] * objectives,
        )
        self.trials: list[optuna.Trial] = []

    def ask(self) -> Json:
        trial = self.study.ask()
        self.trials.append(trial)
        for name, parameter in self.space.items():
            if not all(trial.params.get(parent) in values for parent, values in parameter.get("when", {}).items()):
                continue
            if parameter["type"] == "choice":
                trial.suggest_categorical(name, parameter["values"])
            else:
                suggest: Any = trial.suggest_int if parameter["type"] == "int" else trial.suggest_float
                suggest(name, parameter["low"], parameter["high"], step=parameter.get("step"), log=parameter["log"])
        return {"id": trial.number, "params": trial.params}

    def report(self, number: int, step: int, value: float) -> Json:
        self.trials[number].report(value, step)
        stop = bool(self.trials[number].should_prune())
        if stop:
            self.study.tell(number, state=optuna.trial.TrialState.PRUNED)
        return {"stop": stop}

    def tell(self, number: int, value: float | None) -> Json:
        self.study.tell(number, math.nan if value is None else value)
        return {"told": number}

    def tell_several(self, number: int, values: list[float], constraints: list[float]) -> Json:
        self.trials[number].set_user_attr("constraints", constraints)
        self.study.tell(number, values)
        return {"told": number}


class CmaEs:
    """Searches the unit cube from its centre, and updates whenever a population's worth of results has come.

    Whole numbers and choices are rounded. Conditions and steps are not supported.
    """

    def __init__(self, space: dict[str, Json], seed: int) -> None:
        self.space = space
        options = {"bounds": [0, 1], "seed": seed + 1, "verbose": -9, "CMA_mirrors": 0}
        self.strategy = cma.CMAEvolutionStrategy([0.5] * len(space), 0.25, options)
        self.asked: list[Any] = []
        self.results: dict[int, float] = {}

    @staticmethod
    def value(parameter: Json, unit: float) -> Any:
        if parameter["type"] == "choice":
            return parameter["values"][min(int(unit * len(parameter["values"])), len(parameter["values"]) - 1)]
        low, high = parameter["low"], parameter["high"]
        number = low * (high / low) ** unit if parameter["log"] else low + unit * (high - low)
        return round(number) if parameter["type"] == "int" else number

    def ask(self) -> Json:
        point = self.strategy.ask(1)[0]
        self.asked.append(point)
        params = {name: self.value(self.space[name], float(unit)) for name, unit in zip(self.space, point, strict=True)}
        return {"id": len(self.asked) - 1, "params": params}

    def tell(self, number: int, value: float | None) -> Json:
        self.results[number] = 1e30 if value is None else value
        if len(self.results) == self.strategy.popsize:
            self.strategy.tell([self.asked[told] for told in self.results], list(self.results.values()))
            self.results.clear()
        return {"told": number}


def main() -> None:
    warnings.simplefilter("ignore")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    search: Optuna | CmaEs | None = None
    for line in sys.stdin:
        request = json.loads(line)
        answer: Json
        if "space" in request:
            name, space, seed = sys.argv[1], request["space"], request["seed"]
            counts = request.get("objectives", 1), request.get("constraints", 0)
            search = CmaEs(space, seed) if name == "cma-es" else Optuna(name, space, seed, *counts)
            answer = {"seed": seed}
        elif search is None:
            answer = {"error": "send a space first"}
        elif "ask" in request:
            answer = search.ask()
        elif "report" in request and isinstance(search, Optuna):
            answer = search.report(request["report"], request["step"], request["value"])
        elif "values" in request and isinstance(search, Optuna):
            answer = search.tell_several(request["tell"], request["values"], request["constraints"])
        else:
            answer = search.tell(request["tell"], request["value"])
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
