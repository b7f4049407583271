// Ticks for log axes. ECharts gives only powers of ten, so a narrow range has none, and it rounds those under 1e-10 to 0.

/**
 * @param {number} min
 * @param {number} max
 * @returns {number[]} round numbers between the two
 */
function logTicks(min, max) {
  const [low, high] = [Math.log10(min), Math.log10(max)];
  const ticks = [];
  if (high - low < 0.7) {
    const decade = 10 ** Math.floor(Math.log10((max - min) / 5));
    const step = decade * ([1, 2, 5].find((factor) => (max - min) / (decade * factor) <= 5) ?? 10);
    ticks.push(...[0, 1, 2, 3, 4, 5].map((i) => (Math.ceil(min / step) + i) * step));
  } else {
    const stride = Math.ceil((high - low) / 6);
    for (let exponent = stride * Math.floor(low / stride); exponent <= high; exponent += stride) {
      ticks.push(...(high - low < 2.2 ? [1, 2, 5] : [1]).map((factor) => Number(`${factor}e${exponent}`)));
    }
  }
  return ticks.filter((tick) => tick > min * (1 + 1e-9) && tick < max * (1 - 1e-9));
}

/**
 * No option sets an axis's ticks, so the log scale's own method is replaced. It must list both ends.
 * @returns {void}
 */
export function installLogTicks() {
  const logScale = Object.getPrototypeOf(echarts.helper.createScale([1, 10], { type: "log" }));
  logScale.getTicks = /** @this {{ scale: (place: number) => number }} */ function () {
    const [min, max] = [this.scale(0), this.scale(1)];
    return [min, ...logTicks(min, max), max].map((value) => ({ value }));
  };
}
