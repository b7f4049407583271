objective: {class: Train, classpath: [build], args: {epochs: 5}}
space:
  rate: {type: real, low: 1e-3, high: 1, log: true}
block_size: 2
trials: 20
gpus_per_rank: 0
