"""Fits a small network to random data. Options shape the network, and a YAML file has the optimizer's settings."""

import argparse
import json
from pathlib import Path

import torch
import yaml
from torch import Tensor, nn


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", type=Path, required=True)
    parser.add_argument("--hidden", type=int, nargs="+", default=[16], help="the width of each hidden layer")
    parser.add_argument("--layer-norm", action="store_true")
    parser.add_argument("--no-bias", dest="bias", action="store_false")
    parser.add_argument("--clip", type=float, default=None, help="the largest norm of a gradient")
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output-dir", type=Path, default=Path("output"))
    return parser.parse_args()


def samples(count: int, seed: int) -> tuple[Tensor, Tensor]:
    points = torch.randn(count, 4, generator=torch.Generator().manual_seed(seed))
    return points, points[:, :1] - 2 * points[:, 1:2].tanh()


def build(args: argparse.Namespace) -> nn.Module:
    network = nn.Sequential()
    inputs = 4
    for width in args.hidden:
        network.append(nn.Linear(inputs, width, bias=args.bias))
        if args.layer_norm:
            network.append(nn.LayerNorm(width))
        network.append(nn.Tanh())
        inputs = width
    return network.append(nn.Linear(inputs, 1))


@torch.no_grad()
def evaluate(network: nn.Module, points: Tensor, targets: Tensor) -> dict[str, float]:
    errors = network(points) - targets
    return {"loss": errors.square().mean().item(), "mae": errors.abs().mean().item()}


def main() -> None:
    args = parse_arguments()
    config = yaml.safe_load(args.config.read_text())
    args.output_dir.mkdir(parents=True, exist_ok=True)
    (args.output_dir / "settings.json").write_text(json.dumps({**vars(args), **config}, default=str, indent=2))

    torch.manual_seed(args.seed)
    network = build(args)
    optimizer = torch.optim.SGD(network.parameters(), **config["optim"])
    checkpoint = args.output_dir / "checkpoint.pt"
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["epoch"]

    points, targets = samples(256, seed=1)
    size = config["data"]["batch_size"]
    for epoch in range(done + 1, args.epochs + 1):
        for inputs, wanted in zip(points.split(size), targets.split(size)):
            optimizer.zero_grad()
            loss = nn.functional.mse_loss(network(inputs), wanted)
            torch.autograd.backward(loss)
            if args.clip is not None:
                nn.utils.clip_grad_norm_(network.parameters(), args.clip)
            optimizer.step()
        row = {"epoch": epoch, "train": {"loss": loss.item()}, "val": evaluate(network, *samples(128, seed=2))}
        with (args.output_dir / "metrics.jsonl").open("a") as file:
            print(json.dumps(row), file=file)
        torch.save({"network": network.state_dict(), "optimizer": optimizer.state_dict(), "epoch": epoch}, checkpoint)

    results = {"test": evaluate(network, *samples(128, seed=3))}
    (args.output_dir / "results.json").write_text(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
