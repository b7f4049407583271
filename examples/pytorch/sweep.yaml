label: pytorch
objective:
  command: [python3, train.py, "{args}", --output_dir, "{trial_dir}"]
  torchrun_env: true   # so that it also runs with --block-size 1
metric: val_loss
space:
  lr:           {type: real, low: 1e-4, high: 1e-1, log: true}
  weight_decay: {type: real, low: 1e-5, high: 1e-1, log: true}
  width:        {type: int, low: 16, high: 128, step: 16}
trials: 16
block_size: 2
pruning: {type: asha, min_step: 2, factor: 3}
trial_timeout: 10m
