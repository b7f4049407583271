// Numbers and times as people read them.

/**
 * @param {Value | null} value
 * @param {number} digits
 * @returns {string}
 */
export function brief(value, digits = 4) {
  if (typeof value !== "number") {
    return String(value ?? "");
  }
  const size = Math.abs(value);
  if (Number.isInteger(value) && size < 1e9) {
    return String(value);
  }
  const rounded = Number(value.toPrecision(digits));
  return size < 1e-3 || size >= 1e9 ? rounded.toExponential().replace("+", "") : String(rounded);
}

/**
 * @param {number} seconds
 * @returns {string}
 */
export function duration(seconds) {
  const whole = Math.round(seconds);
  if (whole < 60) {
    return `${brief(Math.round(seconds * 1000) / 1000, 3)}s`;
  }
  const [large, small] = whole < 3600 ? ["m", "s"] : ["h", "m"];
  const units = whole < 3600 ? whole : Math.round(whole / 60);
  return `${Math.floor(units / 60)}${large}${units % 60 ? ` ${units % 60}${small}` : ""}`;
}

/**
 * @param {number} share
 * @returns {string}
 */
export function percent(share) {
  return `${Math.round(share * 100)}%`;
}

/**
 * @param {boolean | undefined} answer
 * @returns {string | null}
 */
export function yesOrNo(answer) {
  return answer === undefined ? null : answer ? "yes" : "no";
}

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Users' text as a chart's label.
 * @param {string} text
 * @param {number} length
 * @returns {string}
 */
export function clip(text, length) {
  const short = text.length > length ? `${text.slice(0, length - 1)}…` : text;
  // ECharts keys plain objects by label, so `__proto__` or `constructor` would corrupt them. A zero-width space stops that.
  return short in Object.prototype ? `${short}\u200b` : short;
}
