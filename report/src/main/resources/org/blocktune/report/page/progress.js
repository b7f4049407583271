// The best value so far, over trials and over time.
import { colour, metricExtent, numberAxis, padded, timeAxis } from "./axes.js";
import { draw, legendOf, restartLines, resultDots } from "./charts.js";
import { elementById } from "./dom.js";
import { isRanked, loss, runningTime, sortedValues, sweep } from "./model.js";

/**
 * The results, under a line that steps at each new best.
 * @param {(trial: Trial) => number} place
 * @param {number} end where the line stops
 * @param {import("echarts").MarkLineComponentOption} [markLine]
 * @returns {Option}
 */
function bestSoFarSeries(place, end, markLine) {
  /** @type {[number, number][]} */
  const steps = [];
  for (const trial of sweep.trials.filter(isRanked).sort((a, b) => place(a) - place(b))) {
    const value = Number(trial.value);
    if (steps.length === 0 || loss(value) < loss(steps[steps.length - 1][1])) {
      steps.push([place(trial), value]);
    }
  }
  const series = resultDots(place);
  return {
    legend: legendOf(series),
    yAxis: numberAxis(metricExtent(sortedValues())),
    series: [
      ...series,
      {
        type: "line",
        name: "best so far",
        data: [...steps, ...steps.slice(-1).map(([, value]) => [end, value])],
        step: "end",
        symbol: "none",
        silent: true,
        z: 4,
        lineStyle: { color: colour("best"), width: 2 },
        markLine,
      },
    ],
  };
}

/** @returns {void} */
export function showProgress() {
  elementById("progress-card").hidden = sortedValues().length === 0;
  elementById("by-time-figure").hidden = sweep.launches.length === 0;
  if (elementById("progress-card").hidden) {
    return;
  }
  const last = sweep.trials[sweep.trials.length - 1].id;
  draw(elementById("by-trial"), {
    ...bestSoFarSeries((trial) => trial.id, last),
    xAxis: numberAxis(padded(0, last, false), true),
  });
  if (sweep.launches.length > 0) {
    draw(elementById("by-time"), {
      ...bestSoFarSeries((trial) => trial.start + trial.seconds, runningTime(), restartLines()),
      xAxis: { ...timeAxis(), max: 1.02 * runningTime() || 1 },
    });
  }
}
