// The sweep that the page shows, and what follows from it.

/** @type {State[]} */
export const STATES = ["complete", "pruned", "failed", "running", "interrupted"];

/** @type {Sweep} */
export let sweep;

/** @type {Map<number, Trial>} */
let byId;

/**
 * @param {Sweep} latest
 * @returns {void}
 */
export function setSweep(latest) {
  sweep = latest;
  byId = new Map(latest.trials.map((trial) => [trial.id, trial]));
}

/**
 * @param {number | null} id
 * @returns {Trial | undefined}
 */
export function trialOf(id) {
  return id === null ? undefined : byId.get(id);
}

/**
 * @param {State} state
 * @returns {Trial[]}
 */
export function inState(state) {
  return sweep.trials.filter((trial) => trial.state === state);
}

/**
 * Whether a trial can be the best. A complete one has no value here if it is of earlier code, or lacks the metric.
 * @param {Trial} trial
 * @returns {boolean}
 */
export function isRanked(trial) {
  return trial.state === "complete" && trial.value !== null;
}

/**
 * A value with its sign set so that lower is better.
 * @param {number} value
 * @returns {number}
 */
export function loss(value) {
  return sweep.goal === "minimize" ? value : -value;
}

/** @returns {number} */
export function runningTime() {
  return sweep.launches.reduce((sum, launch) => sum + launch.seconds, 0);
}

/** @returns {number[]} the values of complete and pruned trials, ascending */
export function sortedValues() {
  return sweep.trials.flatMap((trial) => trial.value ?? []).sort((a, b) => a - b);
}

/** @returns {number[]} the parameters' indices, the most important first */
export function byImportance() {
  const shares = new Map(sweep.importance.shares.map(({ name, share }) => [name, share]));
  const shareOf = sweep.parameters.map(({ name }) => shares.get(name) ?? 0);
  return [...shareOf.keys()].sort((a, b) => shareOf[b] - shareOf[a]);
}

/**
 * A parameter's place on its axis: its value, or its choice's index.
 * @param {Trial} trial
 * @param {number} index
 * @returns {number | null}
 */
export function coordinate(trial, index) {
  const value = trial.params[index];
  const { choices } = sweep.parameters[index];
  return value === null ? null : choices.length > 0 ? choices.indexOf(value) : Number(value);
}

/**
 * The names and values of a trial's active parameters.
 * @param {Trial} trial
 * @param {(value: Value) => string} write
 * @returns {[string, string][]}
 */
export function paramsOf(trial, write) {
  return trial.params.flatMap((value, i) => (value === null ? [] : [[sweep.parameters[i].name, write(value)]]));
}

/**
 * @param {Trial} trial
 * @param {(value: Value) => string} write
 * @returns {[string, string][]}
 */
export function metricsOf(trial, write) {
  return trial.metrics.flatMap((value, i) => (value === null ? [] : [[sweep.metrics[i], write(value)]]));
}

/**
 * At most `count` items, evenly spread, with the first and the last.
 * @template T
 * @param {T[]} items
 * @param {number} count
 * @returns {T[]}
 */
export function spread(items, count) {
  return items.length <= count
    ? items
    : Array.from({ length: count }, (_, i) => items[Math.round((i * (items.length - 1)) / (count - 1))]);
}
