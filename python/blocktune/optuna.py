"""Blocktune's Bayesian search, as an Optuna sampler."""

from __future__ import annotations

import contextlib
import datetime
import math
import random
import threading
from collections.abc import Callable, Sequence
from typing import Any

from optuna.distributions import BaseDistribution, CategoricalDistribution, distribution_to_json
from optuna.samplers import BaseSampler, RandomSampler
from optuna.samplers._base import _process_constraints_after_trial
from optuna.study import Study
from optuna.trial import FrozenTrial, TrialState

from ._sampler_process import SamplerProcess

__all__ = ["Sampler"]


class Sampler(BaseSampler):
    """Suggests each trial's values together, from all the study's trials, running ones included. Thread-safe.

    A parameter that no trial has asked for yet is drawn at random. The study may have up to four objectives.
    `constraints_func` is as for Optuna's own samplers: a trial is feasible if every number that it gives is 0 or less.
    """

    def __init__(
        self, seed: int | None = None, *, constraints_func: Callable[[FrozenTrial], Sequence[float]] | None = None
    ) -> None:
        self._constraints_func = constraints_func
        self._seed = seed
        self._random = RandomSampler(seed)
        self._lock = threading.Lock()
        self._process: SamplerProcess | None = None
        self._study_name: str | None = None
        # By number, when each trial that the engine knows began, and whether it had finished.
        self._sent: dict[int, tuple[datetime.datetime | None, bool]] = {}

    def infer_relative_search_space(self, study: Study, trial: FrozenTrial) -> dict[str, BaseDistribution]:
        return {name: found for each in study.get_trials(deepcopy=False) for name, found in _tuned(each).items()}

    def sample_relative(
        self, study: Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> dict[str, Any]:
        if not search_space:
            return {}
        with self._lock:
            stored = self._ask(study, trial.number)
        # The engine leaves out what it takes to be inactive, and everything once each point has been tried.
        return {
            name: distribution.to_external_repr(stored[name])
            if name in stored
            else self.sample_independent(study, trial, name, distribution)
            for name, distribution in search_space.items()
        }

    def sample_independent(
        self, study: Study, trial: FrozenTrial, param_name: str, param_distribution: BaseDistribution
    ) -> Any:
        return self._random.sample_independent(study, trial, param_name, param_distribution)

    def after_trial(self, study: Study, trial: FrozenTrial, state: TrialState, values: Sequence[float] | None) -> None:
        if self._constraints_func:
            # It stores them where `best_trials` and Optuna's plots look.
            _process_constraints_after_trial(self._constraints_func, study, trial, state)

    def reseed_rng(self) -> None:
        self._random.reseed_rng()

    def close(self) -> None:
        """Ends the engine's process now, and not when the sampler is collected. A later trial starts another."""
        with self._lock:
            if self._process:
                self._process.close()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy learns the rest from its study."""
        return type(self), (self._seed,), {"_random": self._random, "_constraints_func": self._constraints_func}

    def _ask(self, study: Study, number: int) -> dict[str, float]:
        if not (self._process and self._process.is_usable()):
            self._process, self._study_name = SamplerProcess(), None
        trials = [each for each in study.get_trials(deepcopy=False) if each.state != TrialState.WAITING]
        request: dict[str, Any] = {"number": number}
        if self._is_new(study, trials):
            seed = random.SystemRandom().getrandbits(31) if self._seed is None else self._seed
            request["begin"] = {"goals": [each.name for each in study.directions], "seed": seed}
            self._study_name, self._sent = study.study_name, {}
        changed = [each for each in trials if self._sent.get(each.number) != (each.datetime_start, True)]
        request["trials"] = [{**_trial_json(each), "constraints": self._constraints(each)} for each in changed]
        self._sent.update({each.number: (each.datetime_start, each.state.is_finished()) for each in changed})
        try:
            return self._process.call(request)
        except BaseException:
            self._process.close()  # After Ctrl-C, its next answer would be to this request.
            raise

    def _constraints(self, trial: FrozenTrial) -> list[float]:
        """An older trial has none stored, and may lack the attributes that they are computed from."""
        if self._constraints_func and trial.state == TrialState.COMPLETE:
            with contextlib.suppress(KeyError):
                return [float(each) for each in trial.system_attrs.get("constraints") or self._constraints_func(trial)]
        return []

    def _is_new(self, study: Study, trials: list[FrozenTrial]) -> bool:
        """Two studies may have one name, as when the first was deleted."""
        return study.study_name != self._study_name or any(
            self._sent[each.number][0] != each.datetime_start for each in trials if each.number in self._sent
        )


def _tuned(trial: FrozenTrial) -> dict[str, BaseDistribution]:
    return {name: found for name, found in trial.distributions.items() if not found.single()}


def _trial_json(trial: FrozenTrial) -> dict[str, Any]:
    return {
        "number": trial.number,
        "state": trial.state.name,
        "values": trial.values or [],
        "steps": trial.intermediate_values,
        "params": {
            name: {
                "distribution": distribution_to_json(_with_plain_choices(found)),
                "stored": float(found.to_internal_repr(trial.params[name])),
            }
            for name, found in _tuned(trial).items()
        },
    }


def _with_plain_choices(distribution: BaseDistribution) -> BaseDistribution:
    """A study in memory may choose among any objects. The search only tells them apart, and orders numbers."""
    if not isinstance(distribution, CategoricalDistribution):
        return distribution
    return CategoricalDistribution(
        [
            choice if isinstance(choice, (int, float)) and math.isfinite(choice) else f"choice {index}"
            for index, choice in enumerate(distribution.choices)
        ]
    )
