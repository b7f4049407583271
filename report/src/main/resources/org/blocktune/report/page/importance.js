// Which parameters matter.
import { axisStyle, colour } from "./axes.js";
import { draw } from "./charts.js";
import { elementById, fill } from "./dom.js";
import { clip, percent } from "./format.js";
import { pickedMetric, shownImportance } from "./metrics.js";
import { sweep } from "./model.js";

const MOST_BARS = 15;

/** @returns {void} */
export function showImportance() {
  const importance = shownImportance();
  const picked = pickedMetric().name;
  const named = sweep.importances.length > 1 || picked !== importance.metric;
  fill(elementById("importance-title"), `Parameter importance${named ? ` for ${importance.metric}` : ""}`);
  const missing = picked === importance.metric ? "" : `It is not estimated for ${picked}. `;
  const shares = importance.shares.slice(0, MOST_BARS);
  const cut = importance.shares.length > MOST_BARS ? ` These are the first ${MOST_BARS}.` : "";
  fill(elementById("importance-note"), missing + importance.note + cut);
  const element = elementById("importance");
  element.hidden = shares.length === 0;
  if (element.hidden) {
    return;
  }
  element.style.height = `${Math.min(280, 24 + 40 * shares.length)}px`;
  const names = axisStyle((index) => clip(importance.shares[index]?.name ?? "", 22));
  draw(element, {
    grid: { left: 4, right: 44, top: 12, bottom: 4, containLabel: true },
    xAxis: { type: "value", show: false, max: "dataMax" },
    yAxis: {
      ...names,
      type: "category",
      inverse: true,
      data: shares.map((_, index) => index),
      axisLabel: { ...names.axisLabel, color: colour("text"), fontSize: 12, interval: 0 },
    },
    series: [
      {
        type: "bar",
        silent: true,
        barMaxWidth: 18,
        data: shares.map(({ name, share }) => ({ parameter: name, value: share })),
        itemStyle: { color: colour("complete"), borderRadius: 3 },
        label: {
          show: true,
          position: "right",
          color: colour("muted"),
          formatter: ({ value }) => percent(Number(value)),
        },
      },
    ],
  });
}
