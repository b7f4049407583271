// One metric against another, with the Pareto front and the trials that break a constraint.
import { colour, numberAxis, padded } from "./axes.js";
import { dots, draw, legendOf } from "./charts.js";
import { elementById, field, fill, showChoices } from "./dom.js";
import { clip } from "./format.js";
import { drawableMetrics, loss } from "./metrics.js";
import { canWin, inState, resultOf, results, sweep } from "./model.js";

/** What the reader chose for each axis. Null leaves it to the page. */
const frontAxes = {
  x: { name: /** @type {string | null} */ (null), log: /** @type {boolean | null} */ (null) },
  y: { name: /** @type {string | null} */ (null), log: /** @type {boolean | null} */ (null) },
};

/**
 * Whether positive values span a wide range, and a log scale brings their median nearer to the middle of the axis.
 * @param {number[]} values ascending
 * @returns {boolean}
 */
function suitsLog(values) {
  const [low, median, high] = [values[0], values[values.length >> 1], values[values.length - 1]];
  const linearPlace = (median - low) / (high - low);
  const logPlace = (Math.log(median) - Math.log(low)) / (Math.log(high) - Math.log(low));
  return high > 20 * low && Math.abs(logPlace - 0.5) < Math.abs(linearPlace - 0.5);
}

/**
 * Brings an axis's controls up to date, and gives the axis.
 * @param {"x" | "y"} side
 * @param {Metric} metric
 * @param {Trial[]} framed the trials that must be in view
 */
function frontAxis(side, metric, framed) {
  const values = framed.flatMap((trial) => metric.of(trial) ?? []).sort((a, b) => a - b);
  const box = field(`front-${side}-log`);
  box.disabled = !(values[0] > 0);
  box.checked = !box.disabled && (frontAxes[side].log ?? suitsLog(values));
  const better = metric.goal ? ` (${metric.goal === "minimize" ? "lower" : "higher"} is better)` : "";
  return {
    ...numberAxis(padded(values[0] ?? 0, values.at(-1) ?? 1, box.checked), values.every(Number.isInteger)),
    name: clip(metric.name, metric.goal ? 24 : 40) + better,
    nameLocation: /** @type {"middle" | "end"} */ (side === "x" ? "middle" : "end"),
    nameGap: side === "x" ? 26 : 10,
    nameTextStyle: {
      color: colour("text"),
      align: /** @type {"center" | "left"} */ (side === "x" ? "center" : "left"),
    },
  };
}

/**
 * The edge of what the front dominates. A front of more objectives has no such line in two of them.
 * @param {Metric} x
 * @param {Metric} y
 * @param {Trial[]} front
 * @returns {Series[]}
 */
function frontEdge(x, y, front) {
  if (sweep.objectives.length !== 2 || !x.goal || !y.goal || x.name === y.name) {
    return [];
  }
  const data = [...front]
    .sort((a, b) => loss(x, a) - loss(x, b))
    .map((trial) => [Number(x.of(trial)), Number(y.of(trial))]);
  const lineStyle = { color: colour("best"), width: 1.5 };
  return [{ type: "line", id: "edge", data, step: "end", symbol: "none", silent: true, z: 4, lineStyle }];
}

/** @returns {Record<string, Trial[]>} by the name of their series */
function frontGroups() {
  const several = sweep.objectives.length > 1;
  const leading = new Set(several ? sweep.front : [sweep.best]);
  return {
    [several ? "front" : "best"]: [...leading].flatMap((id) => resultOf(id) ?? []),
    complete: results().filter((result) => canWin(result) && !leading.has(result.id)),
    infeasible: results().filter((result) => !canWin(result)),
    pruned: inState("pruned"),
  };
}

/**
 * @param {Record<string, Trial[]>} groups
 * @returns {string}
 */
function frontNote({ front = [], infeasible }) {
  const rivals = sweep.constraints.length > 0 ? "no feasible trial" : "no trial";
  const notes = [
    sweep.repeats > 1 ? `A mark is a point, at the mean of its ${sweep.repeats} runs.` : "A mark is a trial.",
    front.length > 0 && `Diamonds are the front: ${rivals} beats them in every objective.`,
    front.length > 0 && sweep.objectives.length > 2 && "Some are ahead only in an objective that is not drawn.",
    infeasible.length > 0 && "Hollow squares break a constraint.",
    "Click one for its trial.",
  ];
  return notes.filter(Boolean).join(" ");
}

/** @returns {void} */
export function showFront() {
  const metrics = drawableMetrics();
  const several = sweep.objectives.length > 1;
  const wanted = (several || sweep.constraints.length > 0) && metrics.length > 1 && results().length > 0;
  elementById("front-cards").hidden = !wanted;
  // Its width depends on whether the card beside it is shown.
  elementById("hypervolume-card").hidden = !several;
  if (!wanted) {
    return;
  }
  const x = metrics.find(({ name }) => name === frontAxes.x.name) ?? metrics[1];
  const y = metrics.find(({ name }) => name === frontAxes.y.name) ?? metrics[0];
  const names = metrics.map(({ name }) => name);
  showChoices("front-x", names, x.name);
  showChoices("front-y", names, y.name);
  const groups = frontGroups();
  fill(elementById("front-title"), several ? "Pareto front" : "Constraints");
  fill(elementById("front-note"), frontNote(groups));
  const front = groups.front ?? [];
  elementById("front-zoom-label").hidden = front.length < 2;
  /** @type {(trial: Trial) => boolean} */
  const placed = (trial) => x.of(trial) !== null && y.of(trial) !== null;
  const framed = (front.length > 1 && field("front-zoom").checked ? front : Object.values(groups).flat()).filter(
    placed,
  );
  const series = Object.entries(groups).flatMap(([name, trials]) => {
    /** @type {Mark[]} */
    const marks = trials.filter(placed).map((trial) => [Number(x.of(trial)), Number(y.of(trial)), trial.id]);
    return marks.length > 0 ? [dots(name, marks)] : [];
  });
  const option = {
    legend: legendOf(series),
    grid: { left: 4, right: 14, top: 52, bottom: 26, containLabel: true },
    xAxis: frontAxis("x", x, framed),
    yAxis: frontAxis("y", y, framed),
    series: [...series, ...frontEdge(x, y, front)],
  };
  draw(elementById("front"), option, [x.name, y.name]);
}

/** @returns {void} */
export function listenToFront() {
  for (const side of /** @type {const} */ (["x", "y"])) {
    elementById(`front-${side}`).addEventListener("change", () => {
      frontAxes[side] = { name: field(`front-${side}`).value, log: null };
      showFront();
    });
    elementById(`front-${side}-log`).addEventListener("change", () => {
      frontAxes[side].log = field(`front-${side}-log`).checked;
      showFront();
    });
  }
  elementById("front-zoom").addEventListener("change", showFront);
}
