// Starts the page and, on the dashboard, keeps it up to date.
import { suitableScale } from "./axes.js";
import { showCurves } from "./curves.js";
import { openTrial, showDetail } from "./detail.js";
import { elementById, field, fill, showChoices } from "./dom.js";
import { listenToFront, showFront } from "./front.js";
import { showHypervolume } from "./hypervolume.js";
import { showImportance } from "./importance.js";
import { drawableMetrics, pickedMetric, pickMetric, sortedValues } from "./metrics.js";
import { setSweep, sweep } from "./model.js";
import { showParallel } from "./parallel.js";
import { showProgress } from "./progress.js";
import { LIVE, request } from "./server.js";
import { sliceTasks, wantMoreSlices } from "./slices.js";
import { showSummary } from "./summary.js";
import { listenToTable, showTable, showTablePage } from "./table.js";
import { installLogTicks } from "./ticks.js";
import { showTimeline } from "./timeline.js";

const POLL_MILLISECONDS = 2000;
const LONGEST_BURST_MILLISECONDS = 100;

let scaleChosen = false;
let dragging = false;

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** @returns {void} */
function showMetricMenus() {
  const metric = pickedMetric();
  const names = drawableMetrics().map(({ name }) => name);
  elementById("metric-label").hidden = names.length === 1;
  showChoices("metric", names, metric.name);
  if (!scaleChosen) {
    field("scale").value = suitableScale(metric);
  }
  const [, log, betterHalf] = elementById("scale").children;
  log.toggleAttribute("disabled", !(sortedValues(metric)[0] > 0));
  betterHalf.toggleAttribute("disabled", !metric.goal);
}

/**
 * Draws from the top down, with pauses in which the page paints and scrolls.
 * @returns {Promise<void>}
 */
async function render() {
  document.body.setAttribute("aria-busy", "true");
  showMetricMenus();
  showSummary();
  showTable();
  // Every card is shown or hidden before the first chart is measured.
  elementById("curves-card").hidden = sweep.curves.total === 0;
  const tasks = [
    showFront,
    showHypervolume,
    showProgress,
    showImportance,
    showCurves,
    ...sliceTasks(),
    showTimeline,
    () => showParallel(() => showTablePage(0)),
  ];
  let rested = 0;
  for (const task of tasks) {
    if (performance.now() - rested > LONGEST_BURST_MILLISECONDS) {
      await pause(0);
      rested = performance.now();
    }
    task();
  }
  document.body.setAttribute("aria-busy", "false");
}

/** @returns {Promise<never>} */
async function pollServer() {
  let version = "";
  for (;;) {
    // A redraw would drop a brush that is being dragged, and a hidden tab need not load the login node.
    if (!version || !(dragging || document.hidden)) {
      try {
        const response = await request("data", {}, version ? { "If-None-Match": version } : {});
        elementById("offline").hidden = true;
        if (response.ok) {
          setSweep(await response.json());
          version = response.headers.get("ETag") ?? "";
          await render();
        }
        showDetail();
      } catch (problem) {
        fill(elementById("offline"), `${/** @type {Error} */ (problem).message} What you see may be out of date.`);
        elementById("offline").hidden = false;
      }
    }
    await pause(POLL_MILLISECONDS);
  }
}

/** @returns {void} */
function listenToPage() {
  listenToTable();
  listenToFront();
  elementById("metric").addEventListener("change", () => {
    pickMetric(field("metric").value);
    scaleChosen = false;
    render();
  });
  elementById("log-rank").addEventListener("change", showDetail);
  elementById("scale").addEventListener("change", () => {
    scaleChosen = true;
    render();
  });
  elementById("more-slices").addEventListener("click", () => {
    wantMoreSlices();
    render();
  });
  matchMedia("screen and (prefers-color-scheme: dark)").addEventListener("change", render);
  document.addEventListener("click", ({ target }) => {
    const link = /** @type {Element} */ (target).closest("[data-trial]");
    if (link) {
      openTrial(Number(link.getAttribute("data-trial")));
    }
  });
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup"])) {
    document.addEventListener(type, ({ buttons }) => {
      dragging = buttons !== 0;
    });
  }
}

installLogTicks();
listenToPage();
if (LIVE) {
  pollServer();
} else {
  setSweep(JSON.parse(elementById("data").textContent ?? ""));
  render();
}
