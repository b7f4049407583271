"""Trains a classifier of random points with Lightning. Hydra reads its settings from conf/ and the command line."""

from pathlib import Path
from typing import cast

import hydra
import lightning
import torch
from hydra.core.hydra_config import HydraConfig
from lightning.pytorch.callbacks import ModelCheckpoint
from lightning.pytorch.loggers import CSVLogger
from omegaconf import DictConfig
from torch import Tensor, nn
from torch.utils.data import DataLoader, TensorDataset

FEATURES = 8


class Classifier(lightning.LightningModule):
    def __init__(self, config: DictConfig) -> None:
        super().__init__()
        self.config = config
        self.network = nn.Sequential()
        inputs = FEATURES
        for width in config.model.widths:
            self.network.append(nn.Linear(inputs, width))
            if config.model.layer_norm:
                self.network.append(nn.LayerNorm(width))
            self.network.extend([nn.ReLU(), nn.Dropout(config.model.dropout)])
            inputs = width
        self.network.append(nn.Linear(inputs, 2))

    def measure(self, batch: list[Tensor], split: str) -> Tensor:
        points, labels = batch
        scores = self.network(points)
        loss = nn.functional.cross_entropy(scores, labels)
        accuracy = (scores.argmax(dim=1) == labels).float().mean()
        self.log_dict({f"{split}/loss": loss, f"{split}/acc": accuracy}, on_step=False, on_epoch=True)
        return loss

    def training_step(self, batch: list[Tensor]) -> Tensor:
        return self.measure(batch, "train")

    def validation_step(self, batch: list[Tensor]) -> None:
        self.measure(batch, "val")

    def test_step(self, batch: list[Tensor]) -> None:
        self.measure(batch, "test")

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return cast(torch.optim.Optimizer, hydra.utils.instantiate(self.config.optimizer, self.parameters()))


def batches(count: int, seed: int, size: int, shuffle: bool = False) -> DataLoader[tuple[Tensor, ...]]:
    """Random points, labelled by whether their first two coordinates have the same sign."""
    points = torch.randn(count, FEATURES, generator=torch.Generator().manual_seed(seed))
    labels = (points[:, 0] * points[:, 1] > 0).long()
    return DataLoader(TensorDataset(points, labels), batch_size=size, shuffle=shuffle)


@hydra.main(version_base="1.3", config_path="conf", config_name="config")
def main(config: DictConfig) -> None:
    lightning.seed_everything(config.seed)
    output = Path(HydraConfig.get().runtime.output_dir)
    checkpoint = output / "last.ckpt"
    trainer = lightning.Trainer(
        max_epochs=config.trainer.max_epochs,
        gradient_clip_val=config.trainer.gradient_clip_val,
        logger=CSVLogger(output, name="logs"),
        callbacks=[ModelCheckpoint(output, filename=checkpoint.stem, enable_version_counter=False)],
        enable_progress_bar=False,
    )
    model = Classifier(config)
    trainer.fit(
        model,
        batches(512, seed=1, size=config.batch_size, shuffle=True),
        batches(256, seed=2, size=256),
        ckpt_path=checkpoint if checkpoint.exists() else None,
    )
    trainer.test(model, batches(256, seed=3, size=256))


if __name__ == "__main__":
    main()
