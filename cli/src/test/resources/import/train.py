"""A loss that is 0 at lr 1e-4, 7 layers and adam."""

import argparse
import math


def loss(lr: float, layers: int, momentum: float | None) -> float:
    return (math.log10(lr) + 4) ** 2 + (layers - 7) ** 2 / 4 + (0 if momentum is None else 3 - momentum)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--lr", type=float)
    parser.add_argument("--layers", type=int)
    parser.add_argument("--solver")
    parser.add_argument("--momentum", type=float)
    args = parser.parse_args()
    print(f"loss={loss(args.lr, args.layers, args.momentum)}")
