// One trial in full and, on the dashboard, its log.
import { elementById, facts, field, fill, make } from "./dom.js";
import { duration } from "./format.js";
import { metricsOf, paramsOf, sweep, trialOf } from "./model.js";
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

/** @returns {void} */
export function showDetail() {
  const trial = trialOf(opened);
  if (!trial || !elementById("detail").hasAttribute("open")) {
    return;
  }
  fill(elementById("detail-title"), `Trial ${trial.id}: ${trial.state}`);
  /** @type {[string, string][]} */
  const result = trial.value === null ? [] : [[sweep.metric, String(trial.value)]];
  /** @type {[string, string][]} */
  const where = [
    ["time", duration(trial.seconds)],
    ["block", `${trial.block}, on ${trial.hosts.join(", ")}`],
    ["attempts", String(trial.earlier.length + 1)],
  ];
  fill(
    elementById("detail-body"),
    ...(trial.cause === null ? [] : [make("pre", "", trial.cause)]),
    ...facts([...result, ...metricsOf(trial, String)]),
    ...facts(paramsOf(trial, String)),
    ...facts(trial.block < 0 ? [] : where),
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
