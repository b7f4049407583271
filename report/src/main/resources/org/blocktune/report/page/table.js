// The trials as a table to sort and filter, a page at a time.
import { elementById, field, fill, make, trialLink, withColour } from "./dom.js";
import { brief, counted, duration, yesOrNo } from "./format.js";
import { canWin, sweep } from "./model.js";
import { brushed } from "./parallel.js";

const ROWS_A_PAGE = 20;
const TERM = /([^\s<>=]+)\s*([<>]=?|=)\s*([^\s<>=]+)|\S+/g;

/**
 * @typedef {object} Column
 * @property {string} name
 * @property {(trial: Trial) => Value | null} of
 * @property {(value: Value) => string} write
 * @property {boolean} numeric
 * @property {Goal} [goal] of an objective
 */

const TRIAL_COLUMN = 0;
const STATE_COLUMN = 1;
const VALUE_COLUMN = 2;
/** A direction of 0 stands for the column's own: the best value first, and other columns ascending. */
const view = { column: VALUE_COLUMN, direction: 0, page: 0 };

/** @returns {Column[]} */
function tableColumns() {
  /** @type {(name: string, of: Column["of"], numeric: boolean, write?: Column["write"]) => Column} */
  const column = (name, of, numeric, write = brief) => ({ name, of, numeric, write });
  const placement = [
    column(
      "time",
      (trial) => trial.seconds,
      true,
      (seconds) => duration(Number(seconds)),
    ),
    column("block", (trial) => (trial.block < 0 ? null : trial.block), true),
    column("host", (trial) => trial.hosts.join(" "), false),
  ];
  /** @type {Column[]} */
  const objectives = sweep.objectives.map(({ name, goal }, i) => ({
    name,
    of: (trial) => (i === 0 ? trial.value : trial.metrics[i - 1]),
    write: (value) => brief(value, 6),
    numeric: true,
    goal,
  }));
  const taken = [...sweep.objectives, ...sweep.parameters].map(({ name }) => name).concat(sweep.metrics);
  /** @type {(key: "front" | "feasible") => Column} */
  const flag = (key) => column(taken.includes(key) ? `trial.${key}` : key, (trial) => yesOrNo(trial[key]), false);
  const metrics = sweep.metrics.map((name, i) => column(name, (trial) => trial.metrics[i], true));
  return [
    column("trial", (trial) => trial.id, true),
    column("state", (trial) => trial.state, false),
    ...objectives,
    ...(objectives.length > 1 ? [flag("front")] : []),
    ...(sweep.constraints.length > 0 ? [flag("feasible")] : []),
    ...sweep.parameters.map(({ name, choices }, i) => column(name, (trial) => trial.params[i], choices.length === 0)),
    ...metrics.slice(objectives.length - 1),
    ...(sweep.launches.length > 0 ? placement : []),
    ...(sweep.trials.some((trial) => trial.cause !== null) ? [column("cause", (trial) => trial.cause, false)] : []),
  ];
}

/**
 * @param {Value} a
 * @param {Value} b
 * @returns {number}
 */
function compare(a, b) {
  const [x, y] = typeof a === "number" && typeof b === "number" ? [a, b] : [String(a), String(b)];
  return x < y ? -1 : x > y ? 1 : 0;
}

/**
 * A term is a comparison such as `lr<0.01`, or a word to find in any cell.
 * @param {RegExpMatchArray} term
 * @param {Column[]} columns
 * @returns {(trial: Trial) => boolean}
 */
function matcher([word, name, operator, operand], columns) {
  const column = columns.find((candidate) => candidate.name === name);
  if (!column) {
    const sought = word.toLowerCase();
    return (trial) =>
      columns.some(({ of }) =>
        String(of(trial) ?? "")
          .toLowerCase()
          .includes(sought),
      );
  }
  const bound = Number.isNaN(Number(operand)) ? operand : Number(operand);
  return (trial) => {
    const value = column.of(trial);
    return value !== null && operator.includes("<=>"[compare(value, bound) + 1]);
  };
}

/**
 * @param {Column[]} columns
 * @returns {number}
 */
function sortDirection(columns) {
  return view.direction || (columns[view.column]?.goal === "maximize" ? -1 : 1);
}

/**
 * @param {Column[]} columns
 * @returns {Trial[]}
 */
function selectedTrials(columns) {
  const state = field("only").value;
  const terms = [...field("filter").value.matchAll(TERM)].map((term) => matcher(term, columns));
  const { of, goal } = columns[view.column] ?? columns[TRIAL_COLUMN];
  const direction = sortDirection(columns);
  return sweep.trials
    .filter((trial) => (!state || trial.state === state) && brushed(trial) && terms.every((term) => term(trial)))
    .sort((a, b) => {
      // A pruned or infeasible trial never outranks one that can be the best.
      if (goal && canWin(a) !== canWin(b)) {
        return canWin(a) ? -1 : 1;
      }
      const [x, y] = [of(a), of(b)];
      return x === null || y === null ? Number(x === null) - Number(y === null) : direction * compare(x, y);
    });
}

/**
 * @param {Trial} trial
 * @param {Column[]} columns
 * @returns {HTMLElement}
 */
function tableRow(trial, columns) {
  const cells = columns.map(({ of, write, numeric }) => {
    const value = of(trial);
    return make("td", numeric ? "numeric" : "", value === null ? "" : write(value));
  });
  cells[TRIAL_COLUMN].replaceChildren(trialLink(trial.id));
  withColour(cells[STATE_COLUMN], trial.state).classList.add("dot");
  const row = make("tr", "", ...cells);
  row.dataset.trial = String(trial.id);
  return row;
}

/** @returns {void} */
export function showTable() {
  elementById("table-card").hidden = sweep.trials.length === 0;
  const columns = tableColumns();
  const trials = selectedTrials(columns);
  view.page = Math.max(0, Math.min(view.page, Math.ceil(trials.length / ROWS_A_PAGE) - 1));
  const first = view.page * ROWS_A_PAGE;
  const page = trials.slice(first, first + ROWS_A_PAGE);
  const headers = columns.map(({ name, numeric }, index) => {
    const header = make("th", numeric ? "numeric" : "", make("button", "link", name));
    if (index === view.column) {
      header.setAttribute("aria-sort", sortDirection(columns) > 0 ? "ascending" : "descending");
    }
    return header;
  });
  const table = /** @type {HTMLTableElement} */ (elementById("trials"));
  fill(/** @type {HTMLElement} */ (table.tHead), make("tr", "", ...headers));
  fill(table.tBodies[0], ...page.map((trial) => tableRow(trial, columns)));
  const range = `${first + 1} to ${first + page.length} of ${counted(trials.length, "trial")}`;
  const all = trials.length < sweep.trials.length ? `, selected from ${sweep.trials.length.toLocaleString("en")}` : "";
  fill(elementById("shown"), trials.length > 0 ? range + all : "No trial matches.");
  elementById("previous").toggleAttribute("disabled", first === 0);
  elementById("next").toggleAttribute("disabled", first + page.length >= trials.length);
}

/**
 * @param {number} page
 * @returns {void}
 */
export function showTablePage(page) {
  view.page = page;
  showTable();
}

/** @returns {void} */
export function listenToTable() {
  elementById("filter").addEventListener("input", () => showTablePage(0));
  elementById("only").addEventListener("change", () => showTablePage(0));
  elementById("previous").addEventListener("click", () => showTablePage(view.page - 1));
  elementById("next").addEventListener("click", () => showTablePage(view.page + 1));
  elementById("trials").addEventListener("click", ({ target }) => {
    const index = /** @type {Element} */ (target).closest("th")?.cellIndex;
    if (index !== undefined) {
      view.direction = index === view.column ? -sortDirection(tableColumns()) : 0;
      view.column = index;
      showTablePage(0);
      // The header was replaced, so the keyboard focus must be restored.
      /** @type {HTMLElement} */ (elementById("trials").querySelector("[aria-sort] button")).focus({
        preventScroll: true,
      });
    }
  });
}
