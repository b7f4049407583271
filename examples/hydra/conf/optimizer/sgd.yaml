_target_: torch.optim.SGD
lr: 1e-2
momentum: 0.9
