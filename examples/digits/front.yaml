# The network's error against its size, among those that train quickly enough.
#   bin/blocktune run examples/digits/front.yaml --local 2
label: digits-front
objective:
  class: org.blocktune.examples.digits.Digits
  args: {epochs: 27, timed: true}
metrics: {error: minimize, weights: minimize}
constraints:
  - train_seconds <= 0.5
space:
  lr:         {type: real, low: 1e-3, high: 1, log: true}
  l2:         {type: real, low: 1e-6, high: 1e-2, log: true}
  hidden:     {type: int, low: 4, high: 256, log: true}
  batch:      {type: int, low: 64, high: 256, step: 32}
  activation: {type: choice, values: [relu, tanh]}
  solver:     {type: choice, values: [sgd, adam]}
trials: 40
gpus_per_rank: 0
