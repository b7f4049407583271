defaults:
  - optimizer: adamw
  - _self_

seed: 0
batch_size: 64
model:
  widths: [32]
  dropout: 0.1
  layer_norm: false
trainer:
  max_epochs: 9
  gradient_clip_val: null
