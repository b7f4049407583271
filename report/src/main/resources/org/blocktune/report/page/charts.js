// Puts ECharts on the page: one style, safe tooltips, and the series that several charts use.
import { colour } from "./axes.js";
import { openTrial } from "./detail.js";
import { make } from "./dom.js";
import { brief, clip, duration } from "./format.js";
import { inState, paramsOf, sweep, trialOf } from "./model.js";
import { LIVE } from "./server.js";

/** Above this many points, a series is drawn as one shape, which is many times faster. */
const MANY_POINTS = 600;

/** @type {WeakMap<HTMLElement, string>} */
const drawn = new WeakMap();

const resizer = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    const chart = echarts.getInstanceByDom(/** @type {HTMLElement} */ (target));
    const moved =
      chart && Math.abs(chart.getWidth() - contentRect.width) + Math.abs(chart.getHeight() - contentRect.height) > 1;
    if (moved && contentRect.width > 0) {
      chart.resize();
    }
  }
});

/**
 * The trial under the pointer. Every series of trials has the id as its data's third number.
 * @param {unknown} event
 * @returns {Trial | undefined}
 */
function pointedAt(event) {
  const { value } = /** @type {{ value?: unknown }} */ (event);
  return Array.isArray(value) ? trialOf(value[2]) : undefined;
}

/**
 * An element and not a string, which ECharts would parse as HTML.
 * @param {unknown} event
 * @returns {HTMLElement | string}
 */
function tooltip(event) {
  const trial = pointedAt(event);
  if (!trial) {
    return "";
  }
  const result = trial.value === null ? (trial.cause ?? "") : `${sweep.metric} = ${brief(trial.value, 6)}`;
  const time = trial.seconds > 0 ? `, ${duration(trial.seconds)}` : "";
  const params = paramsOf(trial, brief).map(([name, value]) => clip(`${name} = ${value}`, 60));
  const heading = make("strong", "", `Trial ${trial.id}: ${trial.state}${time}\n${clip(result, 120)}`.trim());
  return make("div", "tip", heading, `\n${params.slice(0, 16).join("\n")}`);
}

/**
 * Draws a chart. A live update leaves alone one that has not changed.
 * @param {HTMLElement} element
 * @param {Option} option
 * @returns {Chart}
 */
export function draw(element, option) {
  let chart = echarts.getInstanceByDom(element);
  if (!chart) {
    chart = echarts.init(element);
    chart.on("click", (event) => {
      const trial = pointedAt(event);
      if (trial) {
        openTrial(trial.id);
      }
    });
    resizer.observe(element);
  }
  const signature = LIVE ? JSON.stringify(option) : "";
  if (!LIVE || drawn.get(element) !== signature) {
    drawn.set(element, signature);
    chart.setOption(
      {
        animation: false,
        textStyle: { fontFamily: getComputedStyle(document.body).fontFamily },
        grid: { left: 4, right: 14, top: option.legend ? 32 : 8, bottom: 4, containLabel: true },
        tooltip: {
          confine: true,
          transitionDuration: 0,
          backgroundColor: colour("card"),
          borderColor: colour("line"),
          textStyle: { color: colour("text") },
          formatter: tooltip,
        },
        ...option,
      },
      true,
    );
  }
  return chart;
}

/**
 * @param {Series[]} series
 * @returns {import("echarts").LegendComponentOption}
 */
export function legendOf(series) {
  return {
    data: [...new Set(series.flatMap(({ name }) => (name ? [String(name)] : [])))],
    top: 4,
    right: 8,
    icon: "circle",
    itemWidth: 9,
    itemHeight: 9,
    selectedMode: false,
    textStyle: { color: colour("muted"), fontSize: 12 },
  };
}

/**
 * @param {string} name a state, or "best"
 * @param {Mark[]} data
 * @returns {import("echarts").ScatterSeriesOption}
 */
export function dots(name, data) {
  const crowded = sweep.trials.length > MANY_POINTS;
  const best = name === "best";
  return {
    type: "scatter",
    name,
    data,
    symbol: best ? "diamond" : name === "failed" ? "triangle" : "circle",
    symbolSize: best ? 14 : crowded ? 3 : 7,
    z: best ? 5 : name === "complete" ? 3 : 2,
    itemStyle: { color: colour(name), opacity: best ? 1 : 0.7, borderColor: colour("card"), borderWidth: best ? 1 : 0 },
    large: true,
    largeThreshold: MANY_POINTS,
    progressive: 0,
  };
}

/**
 * The complete, pruned and best trials that have a place on an axis, against their values.
 * @param {(trial: Trial) => number | null} place
 * @returns {Series[]}
 */
export function resultDots(place) {
  const best = trialOf(sweep.best);
  const groups = { complete: inState("complete"), pruned: inState("pruned"), best: best ? [best] : [] };
  return Object.entries(groups).flatMap(([name, trials]) => {
    /** @type {Mark[]} */
    const marks = [];
    for (const trial of trials) {
      const x = place(trial);
      if (x !== null && trial.value !== null) {
        marks.push([x, trial.value, trial.id]);
      }
    }
    return marks.length > 0 ? [dots(name, marks)] : [];
  });
}

/**
 * Dashed lines where a later launch began.
 * @returns {import("echarts").MarkLineComponentOption}
 */
export function restartLines() {
  return {
    silent: true,
    symbol: "none",
    precision: 3,
    lineStyle: { color: colour("muted"), type: "dashed" },
    label: { show: false },
    data: sweep.launches.slice(1).map((launch) => ({ xAxis: launch.start })),
  };
}
