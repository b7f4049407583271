"""Trains a classifier of random points with Keras. Its settings come from a JSON file."""

import argparse
import json
from pathlib import Path

import keras
import numpy as np


def samples(count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    points = np.random.default_rng(seed).normal(size=(count, 8)).astype("float32")
    return points, (points[:, 0] + points[:, 1] > 0).astype("float32")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("settings", type=Path)
    parser.add_argument("--out", type=Path, default=Path("output"))
    args = parser.parse_args()
    settings = json.loads(args.settings.read_text())
    args.out.mkdir(parents=True, exist_ok=True)

    keras.utils.set_random_seed(settings["seed"])
    hidden = [keras.layers.Dense(units, activation=settings["activation"]) for units in settings["units"]]
    model = keras.Sequential([keras.Input((8,)), *hidden, keras.layers.Dense(1, activation="sigmoid")])
    model.compile(keras.optimizers.Adam(**settings["adam"]), loss="binary_crossentropy", metrics=["accuracy"])
    model.fit(
        *samples(256, seed=1),
        validation_data=samples(100, seed=2),
        batch_size=settings["batch_size"],
        epochs=settings["epochs"],
        callbacks=[
            keras.callbacks.CSVLogger(args.out / "history.csv", append=True),
            keras.callbacks.BackupAndRestore(args.out / "backup"),
        ],
    )
    scores = model.evaluate(*samples(100, seed=3), return_dict=True, verbose=0)
    print("Test accuracy:", scores["accuracy"])
    model.save(args.out / "model.keras")


if __name__ == "__main__":
    main()
