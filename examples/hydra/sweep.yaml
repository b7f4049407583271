label: hydra
objective:
  command: [python3, train.py, "{overrides}", "seed={seed}", "hydra.run.dir={trial_dir}"]
  read: "{trial_dir}/logs/version_*/metrics.csv"   # a trial that is interrupted goes on in version_1
metric: val/loss
record: [val/acc, test/acc]
space:
  optimizer:                 {type: choice, values: [adamw, sgd], default: adamw}   # a config group
  optimizer.lr:              {type: real, low: 1e-4, high: 0.3, log: true, default: 1e-2}
  optimizer.momentum:        {type: real, low: 0.5, high: 0.99, when: {optimizer: [sgd]}}
  model.widths:              {type: choice, values: [[32], [64], [64, 32]], default: [32]}
  model.layer_norm:          {type: choice, values: [false, true], default: false}
  trainer.gradient_clip_val: {type: choice, values: [null, 1.0], default: null}
  batch_size:                {type: choice, values: [16, 32, 64, 128], default: 64}
trials: 12
pruning: {type: asha, min_step: 2, factor: 3}
trial_timeout: 10m
