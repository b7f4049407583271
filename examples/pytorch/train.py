"""Trains a classifier of three interleaved spirals with DistributedDataParallel.

Runs under torchrun, or anything else that sets RANK, WORLD_SIZE, MASTER_ADDR and MASTER_PORT.
"""

import argparse
import math
import os
from pathlib import Path

import torch
import torch.distributed as dist
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.parallel import DistributedDataParallel

ARMS = 3


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lr", type=float, default=1e-3)
    parser.add_argument("--weight_decay", type=float, default=1e-4)
    parser.add_argument("--width", type=int, default=64)
    parser.add_argument("--batch_size", type=int, default=128, help="over all ranks")
    parser.add_argument("--epochs", type=int, default=18)
    parser.add_argument("--output_dir", type=Path, default=Path("output"))
    return parser.parse_args()


def join_process_group() -> torch.device:
    if torch.cuda.is_available():
        device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
        torch.cuda.set_device(device)
        dist.init_process_group("nccl")
        return device
    dist.init_process_group("gloo")
    return torch.device("cpu")


def spirals(count: int, seed: int, device: torch.device) -> tuple[Tensor, Tensor]:
    random = torch.Generator().manual_seed(seed)
    arm = torch.arange(count) % ARMS
    radius = torch.rand(count, generator=random)
    angle = 2 * math.pi * (arm / ARMS + radius) + 0.3 * torch.randn(count, generator=random)
    points = 3 * radius[:, None] * torch.stack([angle.cos(), angle.sin()], dim=1)
    return points.to(device), arm.to(device)


def train(args: argparse.Namespace, device: torch.device) -> None:
    rank, ranks = dist.get_rank(), dist.get_world_size()
    points, labels = spirals(1536, seed=1, device=device)
    held_points, held_labels = spirals(600, seed=2, device=device)

    torch.manual_seed(0)
    width = args.width
    network = nn.Sequential(
        nn.Linear(2, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, ARMS)
    ).to(device)
    optimizer = torch.optim.AdamW(network.parameters(), lr=args.lr, weight_decay=args.weight_decay)

    checkpoint = args.output_dir / "checkpoint.pt"
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["epoch"]
        print(f"continuing after {done} epochs")
    model = DistributedDataParallel(network)
    print(f"process {rank} of {ranks} on {device}, with {dist.get_backend()}")

    def validate(epoch: int) -> None:
        with torch.no_grad():
            scores = network(held_points)
        loss = cross_entropy(scores, held_labels).item()
        accuracy = (scores.argmax(dim=1) == held_labels).float().mean().item()
        print(f"epoch={epoch} val_loss={loss:.6f} val_accuracy={accuracy:.4f}")

    # A run that was ended after its last checkpoint has no epoch left, but must still print its result.
    if rank == 0 and done >= args.epochs:
        validate(done)
    for epoch in range(done + 1, args.epochs + 1):
        order = torch.randperm(len(points), generator=torch.Generator().manual_seed(epoch))
        for batch in torch.split(order, args.batch_size):
            share = batch[rank::ranks]
            optimizer.zero_grad()
            torch.autograd.backward(cross_entropy(model(points[share]), labels[share]))
            optimizer.step()
        if rank == 0:
            validate(epoch)
            # Renamed into place, so that a kill never leaves half a checkpoint.
            args.output_dir.mkdir(parents=True, exist_ok=True)
            partial = checkpoint.with_suffix(".partial")
            state = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "epoch": epoch}
            torch.save(state, partial)
            partial.replace(checkpoint)


if __name__ == "__main__":
    train(parse_arguments(), join_process_group())
    dist.barrier()
    dist.destroy_process_group()
