# What a run uses unless its copy of this file says otherwise.
optim:
  lr: 1.0e-2
  momentum: 0.9
  nesterov: no
data:
  batch_size: 32
