"""A W&B script that has its own defaults, takes no arguments, prints nothing, and never calls finish."""

import time

import wandb

wandb.init(config={"scale": 100, "optim": {"lr": 100, "kept": 1}})
config = wandb.config
for epoch in range(3):
    wandb.log({"batch_loss": 5})
    wandb.log({"val": {"loss": config.scale * config.optim["lr"] * config.optim["kept"] / (3 + epoch)}, "epoch": epoch})
if config.scale > 2:
    time.sleep(600)  # Only pruning ends this trial.
wandb.summary["test_loss"] = config.scale / 7
