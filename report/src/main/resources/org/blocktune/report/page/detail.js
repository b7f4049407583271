// One trial in full and, on the dashboard, its log.
import { elementById, facts, field, fill, make } from "./dom.js";
import { duration, yesOrNo } from "./format.js";
import { meanOf, namedMetrics, paramsOf, sweep, trialOf } from "./model.js";
import { LIVE, request } from "./server.js";

/** @type {number | null} */
let opened = null;

/**
 * @param {number} id
 * @returns {void}
 */
export function openTrial(id) {
  opened = id;
  for (const name of ["log", "log-rank", "log-note"]) {
    fill(elementById(name));
  }
  /** @type {HTMLDialogElement} */ (elementById("detail")).showModal();
  showDetail();
}

/**
 * @param {Result} trial
 * @returns {HTMLElement[]} what is wrong with it, its values, and how it stands
 */
function resultFacts(trial) {
  /** @type {[string, string | null][]} */
  const pairs = [
    [sweep.objectives[0].name, trial.value === null ? null : String(trial.value)],
    ...namedMetrics(trial.metrics, String),
    ["feasible", sweep.constraints.length > 0 ? yesOrNo(trial.feasible) : null],
    ["on the front", yesOrNo(trial.front)],
  ];
  return [
    ...(trial.cause === null ? [] : [make("pre", "", trial.cause)]),
    ...facts(pairs.flatMap(([name, value]) => (value === null ? [] : [[name, value]]))),
  ];
}

/** @returns {void} */
export function showDetail() {
  const trial = trialOf(opened);
  if (!trial || !elementById("detail").hasAttribute("open")) {
    return;
  }
  fill(elementById("detail-title"), `Trial ${trial.id}: ${trial.state}`);
  const mean = meanOf(trial);
  /** @type {[string, string][]} */
  const where = [
    ["time", duration(trial.seconds)],
    ["block", `${trial.block}, on ${trial.hosts.join(", ")}`],
    ["attempts", String(trial.earlier.length + 1)],
  ];
  fill(
    elementById("detail-body"),
    ...resultFacts(trial),
    ...facts(paramsOf(trial, String)),
    ...facts(trial.block < 0 ? [] : where),
    ...(mean ? [make("h3", "", `Its point, as the mean of ${mean.mean_of}`), ...resultFacts(mean)] : []),
  );
  elementById("log-part").hidden = !LIVE;
  if (LIVE) {
    showLog(trial.id).catch((/** @type {Error} */ problem) => fill(elementById("log-note"), problem.message));
  }
}

/**
 * @param {number} id
 * @returns {Promise<void>}
 */
async function showLog(id) {
  const chosen = field("log-rank").value;
  const response = await request("log", { trial: String(id), ...(chosen ? { rank: chosen } : {}) });
  /** @type {Log} */
  const log = await response.json();
  if (id !== opened || chosen !== field("log-rank").value) {
    return;
  }
  fill(elementById("log-rank"), ...log.ranks.map((rank) => new Option(`rank ${rank}`, String(rank))));
  field("log-rank").value = String(log.rank);
  elementById("log-rank").hidden = log.ranks.length < 2;
  const cut = log.skipped > 0 ? `The first ${log.skipped.toLocaleString("en")} bytes are left out.` : "";
  fill(elementById("log-note"), log.text ? cut : "Nothing has been logged.");
  const text = elementById("log");
  text.hidden = !log.text;
  const following = text.scrollHeight - text.scrollTop - text.clientHeight < 20;
  fill(text, log.text);
  if (following) {
    text.scrollTop = text.scrollHeight;
  }
}
