"""Runs a study of 40 random trials in real Optuna: python optuna_study.py study.db|study.log."""

import sys

import optuna
from train import loss


def objective(trial: optuna.Trial) -> float:
    lr = trial.suggest_float("lr", 1e-6, 1, log=True)
    solver = trial.suggest_categorical("solver", ["adam", "sgd"])
    momentum = trial.suggest_float("momentum", 0, 1) if solver == "sgd" else None
    return loss(lr, trial.suggest_int("layers", 1, 9), momentum)


file = sys.argv[1]
if file.endswith(".db"):
    storage = optuna.storages.RDBStorage(f"sqlite:///{file}")
else:
    storage = optuna.storages.JournalStorage(optuna.storages.journal.JournalFileBackend(file))
study = optuna.create_study(storage=storage, study_name="net", sampler=optuna.samplers.RandomSampler(seed=3))
study.optimize(objective, n_trials=40)
print(study.best_value)
