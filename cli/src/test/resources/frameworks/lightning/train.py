"""Trains an autoencoder of random vectors with Lightning, and logs to TensorBoard."""

import argparse
from pathlib import Path

import lightning
import torch
from lightning.pytorch.callbacks import ModelCheckpoint
from lightning.pytorch.loggers import TensorBoardLogger
from torch import Tensor, nn
from torch.utils.data import DataLoader, TensorDataset


class Autoencoder(lightning.LightningModule):
    def __init__(self, lr: float, latent_dim: int, tied: bool) -> None:
        super().__init__()
        self.save_hyperparameters()
        self.lr = lr
        self.encoder = nn.Linear(16, latent_dim)
        self.decoder = None if tied else nn.Linear(latent_dim, 16)

    def error(self, batch: list[Tensor]) -> Tensor:
        code = self.encoder(batch[0])
        restored = code @ self.encoder.weight if self.decoder is None else self.decoder(code)
        return nn.functional.mse_loss(restored, batch[0])

    def training_step(self, batch: list[Tensor]) -> Tensor:
        loss = self.error(batch)
        self.log("train_loss", loss)
        return loss

    def validation_step(self, batch: list[Tensor]) -> None:
        self.log("val_loss", self.error(batch), prog_bar=True)

    def test_step(self, batch: list[Tensor]) -> None:
        self.log("test_loss", self.error(batch))

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return torch.optim.Adam(self.parameters(), lr=self.lr)


def batches(count: int, seed: int, size: int) -> DataLoader[tuple[Tensor, ...]]:
    vectors = torch.randn(count, 16, generator=torch.Generator().manual_seed(seed))
    return DataLoader(TensorDataset(vectors), batch_size=size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lr", type=float, default=1e-3)
    parser.add_argument("--latent_dim", type=int, default=4)
    parser.add_argument("--batch_size", type=int, default=32)
    parser.add_argument("--tied", action="store_true", help="decode with the encoder's weights")
    parser.add_argument("--max_epochs", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--default_root_dir", type=Path, default=Path("output"))
    args = parser.parse_args()

    lightning.seed_everything(args.seed)
    checkpoints = args.default_root_dir / "checkpoints"
    trainer = lightning.Trainer(
        max_epochs=args.max_epochs,
        logger=TensorBoardLogger(args.default_root_dir),
        callbacks=[ModelCheckpoint(checkpoints, save_last=True)],
        log_every_n_steps=4,
    )
    model = Autoencoder(args.lr, args.latent_dim, args.tied)
    trainer.fit(model, batches(256, 1, args.batch_size), batches(128, 2, 64), ckpt_path="last")
    trainer.test(model, batches(128, 3, 64))


if __name__ == "__main__":
    main()
