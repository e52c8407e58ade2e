// How numbers are written.

const grouped = (text) => text.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
const minus = (text) => text.replace(/^-/, "−");

/** Only an impossible state reads 0%, and only a certain one 100%. */
export function percent(probability) {
  const share = 100 * probability;
  if (share === 0) return "0%";
  if (share < 1e-300) return "<1e-300%";
  if (share > 100 - 1e-13) return "100%";
  if (share > 99.99) return ">99.99%";
  return `${share < 0.001 ? share.toExponential(0) : share.toFixed(share < 0.01 ? 3 : 2)}%`;
}

/** Written from the log-loss, since the probability of many findings is too small for a float. */
export function jointProbability(logLoss) {
  const power = -logLoss * Math.log10(2);
  if (power >= -6) return `${Number((100 * 10 ** power).toPrecision(4))}%`;
  const [mantissa, carry] = (10 ** (power - Math.floor(power))).toExponential(2).split("e");
  return `${mantissa}e${Math.floor(power) + Number(carry)}`;
}

export function fixed(number, decimals) {
  if (Number.isNaN(number)) return "";
  if (!Number.isFinite(number)) return number > 0 ? "∞" : "−∞";
  const text = grouped(number.toFixed(decimals));
  return minus(Number(text) === 0 ? text.replace("-", "") : text);
}

export function signed(number, decimals = 2) {
  const text = fixed(number, decimals);
  return number > 0 && Number(text) !== 0 ? `+${text}` : text;
}

/** Enough decimals to show about a thousandth of the span of a node's values. */
export function decimalsFor({ values }) {
  const span = Math.max(...values) - Math.min(...values) || 1;
  return Math.min(20, Math.max(0, 2 - Math.floor(Math.log10(span))));
}

export const count = (number, noun) => `${grouped(String(number))} ${noun}${number === 1 ? "" : "s"}`;
