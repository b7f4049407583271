// Parallel coordinates. A range that is brushed on an axis selects the trials of the table too.
import { axisStyle, colour, metricExtent, numberAxis, padded } from "./axes.js";
import { draw } from "./charts.js";
import { elementById, fill } from "./dom.js";
import { brief, clip, counted } from "./format.js";
import { byImportance, coordinate, loss, sortedValues, spread, sweep } from "./model.js";

const MOST_AXES = 20;
const MOST_LINES = 600;
const BEST_LINES = 100;
/** Stands for the metric among the parameters' indices. */
const METRIC = -1;

/** @type {Map<number, [number, number][]>} the brushed ranges, by parameter */
const brushes = new Map();

/**
 * @param {Trial} trial
 * @param {number} index
 * @returns {number | null}
 */
function height(trial, index) {
  return index === METRIC ? trial.value : coordinate(trial, index);
}

/**
 * Whether a trial passes through every axis that is brushed.
 * @param {Trial} trial
 * @returns {boolean}
 */
export function brushed(trial) {
  for (const [index, ranges] of brushes) {
    const y = height(trial, index);
    if (y === null || !ranges.some(([low, high]) => low <= y && y <= high)) {
      return false;
    }
  }
  return true;
}

/**
 * @param {number} index
 * @returns {import("./axes.js").Extent}
 */
function extentOf(index) {
  if (index === METRIC) {
    return metricExtent(sortedValues());
  }
  const { choices, log, low, high } = sweep.parameters[index];
  if (choices.length > 0) {
    return { log: false, min: -0.3, max: choices.length - 0.7 };
  }
  return low < high ? { log, min: low, max: high } : padded(low, high, log);
}

/**
 * @param {number} index
 * @param {number} dim
 * @returns {object}
 */
function parallelAxis(index, dim) {
  const parameter = index === METRIC ? undefined : sweep.parameters[index];
  const choices = parameter?.choices ?? [];
  const style = axisStyle((value) => (choices.length > 0 ? clip(String(choices[value] ?? ""), 12) : brief(value, 4)));
  const extent = extentOf(index);
  const ends = parameter !== undefined && choices.length === 0;
  const halo = { backgroundColor: colour("card"), padding: [1, 2], borderRadius: 2 };
  return {
    ...numberAxis(extent, choices.length > 0 || parameter?.whole),
    id: String(index),
    dim,
    name: clip(parameter?.name ?? sweep.metric, 15),
    maxInterval: choices.length > 0 && choices.length <= 20 ? 1 : undefined,
    realtime: false,
    z: 10,
    splitLine: { show: false },
    axisLine: { show: true, lineStyle: { color: colour("muted") } },
    nameTextStyle: { color: colour("text") },
    axisLabel: { ...style.axisLabel, ...halo, color: colour("text"), showMinLabel: ends, showMaxLabel: ends },
    areaSelectStyle: { color: colour("muted"), borderColor: colour("text"), opacity: 0.3 },
  };
}

/**
 * @param {Trial[]} trials the best last, so that they are drawn on top
 * @param {number[]} indices
 * @returns {Series}
 */
function parallelLines(trials, indices) {
  // Left without a value, a line would cross the axis as if it had one.
  const below = indices.map(extentOf).map(({ log, min, max }) => padded(min, max, log).min);
  const faint = Math.max(0.12, Math.min(0.4, 20 / trials.length));
  const data = trials.map((trial, i) => {
    const best = trial.id === sweep.best;
    const good = i >= 0.9 * trials.length;
    const tone = best ? "best" : good ? "complete" : "interrupted";
    return {
      name: String(trial.id),
      value: indices.map((index, dim) => height(trial, index) ?? below[dim]),
      lineStyle: { color: colour(tone), width: best ? 3 : good ? 1.5 : 1, opacity: best ? 1 : good ? 0.8 : faint },
    };
  });
  // The library's types wrongly ask for a list of lists as an item's value.
  const items = /** @type {object[]} */ (data);
  return { type: "parallel", data: items, silent: true, progressive: 0, inactiveOpacity: 0.03, activeOpacity: 0.85 };
}

/**
 * Shows the brushes again, which a redraw loses.
 * @param {Chart} chart
 * @returns {void}
 */
function restoreBrushes(chart) {
  for (const [index, intervals] of brushes) {
    chart.dispatchAction({ type: "axisAreaSelect", parallelAxisId: String(index), intervals }, { silent: true });
  }
  // The action dims the lines, but only a full layout draws the boxes on the axes.
  chart.resize();
}

/**
 * @param {Chart} chart
 * @param {() => void} changed
 * @returns {void}
 */
function listenToBrushes(chart, changed) {
  const announce = () => {
    elementById("unbrush").hidden = brushes.size === 0;
    changed();
  };
  chart.off("axisareaselected");
  chart.on("axisareaselected", (event) => {
    const { parallelAxisId, intervals } = /** @type {{ parallelAxisId: string, intervals: number[][] }} */ (event);
    brushes.delete(Number(parallelAxisId));
    if (intervals.length > 0) {
      brushes.set(
        Number(parallelAxisId),
        intervals.map(([a, b]) => [Math.min(a, b), Math.max(a, b)]),
      );
    }
    announce();
  });
  elementById("unbrush").onclick = () => {
    for (const index of brushes.keys()) {
      brushes.set(index, []);
    }
    restoreBrushes(chart);
    brushes.clear();
    announce();
  };
}

/**
 * @param {() => void} changed called when the selection changes
 * @returns {void}
 */
export function showParallel(changed) {
  const ranked = sweep.trials.filter((trial) => trial.value !== null);
  elementById("parallel-card").hidden = ranked.length === 0;
  if (ranked.length === 0) {
    return;
  }
  ranked.sort((a, b) => loss(Number(a.value)) - loss(Number(b.value)));
  const trials = [...ranked.slice(0, BEST_LINES), ...spread(ranked.slice(BEST_LINES), MOST_LINES - BEST_LINES)];
  // In the space's own order, so that a live update does not move the axes about.
  const indices = byImportance().slice(0, MOST_AXES);
  indices.sort((a, b) => a - b).push(METRIC);
  const notes = [
    "A line is a trial: the best is green, and the top tenth blue.",
    "Drag along an axis to select trials, here and in the table.",
    trials.some((trial) => trial.params.includes(null)) && "A line passes below a parameter that is off.",
    trials.length < ranked.length && `Of ${counted(ranked.length, "line")}, the best and a sample are drawn.`,
    sweep.parameters.length > MOST_AXES && `These are ${MOST_AXES} of ${sweep.parameters.length} parameters.`,
  ];
  fill(elementById("parallel-note"), notes.filter(Boolean).join(" "));
  elementById("parallel").style.minWidth = `${100 * indices.length}px`;
  const chart = draw(elementById("parallel"), {
    parallel: { left: 44, right: 70, top: 36, bottom: 24 },
    parallelAxis: indices.map(parallelAxis),
    series: [parallelLines(trials.reverse(), indices)],
  });
  listenToBrushes(chart, changed);
  if (brushes.size > 0) {
    restoreBrushes(chart);
  }
}
