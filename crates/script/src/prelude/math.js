// QuickJS takes `Math`'s functions from the platform's C library, whose last digits vary.
// These use only arithmetic, which gives the same bits everywhere.

/** The sum of a series, each of whose terms is the one before times `ratio(n)`. @param {number} first @param {(n: number) => number} ratio */
function series(first, ratio) {
  let factor = 1;
  for (let n = 24; n > 0; n--) factor = 1 + factor * ratio(n);
  return first * factor;
}

/** @param {number} base @param {number} count A whole number. @returns {number} */
function wholePower(base, count) {
  if (count < 0) return 1 / wholePower(base, -count);
  let [result, square] = [1, base];
  for (let left = count; left > 0; left = Math.floor(left / 2)) {
    if (left % 2 === 1) result *= square;
    square *= square;
  }
  return result;
}

/** @param {number} x */
function exp(x) {
  if (!(Math.abs(x) < 709)) return x < 0 ? 0 : x * Infinity;
  const doublings = Math.round(x / Math.LN2);
  const rest = x - doublings * Math.LN2;
  return series(1, (n) => rest / n) * wholePower(2, doublings);
}

/** @param {number} x */
function log(x) {
  if (!(x > 0 && x < Infinity)) return x === 0 ? -Infinity : x > 0 ? x : NaN;
  let [rest, doublings] = [x, 0];
  for (; rest > Math.SQRT2; doublings++) rest /= 2;
  for (; rest < Math.SQRT1_2; doublings--) rest *= 2;
  const z = (rest - 1) / (rest + 1);
  return doublings * Math.LN2 + series(2 * z, (n) => (z * z * (2 * n - 1)) / (2 * n + 1));
}

/** A result that should be whole, such as the logarithm of 8, must be. @param {number} x */
const snapped = (x) => (Math.abs(x - Math.round(x)) < 4e-15 * Math.abs(x) ? Math.round(x) : x);

/** @param {number} x @param {number} y */
const pow = (x, y) => (Number.isInteger(y) ? wholePower(x, y) : snapped(exp(y * log(x))));

/** @param {number} x */
function sin(x) {
  const turn = x % (2 * Math.PI);
  return series(turn, (n) => (-turn * turn) / (2 * n * (2 * n + 1)));
}

/** @param {number} x */
function cos(x) {
  const turn = x % (2 * Math.PI);
  return series(1, (n) => (-turn * turn) / (2 * n * (2 * n - 1)));
}

function replaceMath() {
  /** @type {Record<string, (x: number, y: number) => number>} */
  const own = {
    exp,
    log,
    pow,
    sin,
    cos,
    tan: (x) => sin(x) / cos(x),
    log2: (x) => snapped(log(x) / Math.LN2),
    log10: (x) => snapped(log(x) / Math.LN10),
    cbrt: (x) => Math.sign(x) * pow(Math.abs(x), 1 / 3),
  };
  for (const [name, method] of entries(own))
    Object.assign(Math, { [name]: (/** @type {any} */ x, /** @type {any} */ y) => method(+x, +y) });
  const others = 'acos acosh asin asinh atan atan2 atanh cosh expm1 hypot log1p sinh tanh';
  for (const name of others.split(' ')) forbid(Math, name, 'unavailable', `Math.${name}`);
  Math.random = random;
}

/** The state of the generator behind `Math.random`, and whether this call has used it. */
let chance = 0;
let hasDrawn = false;

/** A Weyl sequence through MurmurHash3's finaliser. */
function random() {
  if (!caller) refuse('early_chance');
  hasDrawn = true;
  chance = (chance + 0x9e3779b9) | 0;
  let bits = Math.imul(chance ^ (chance >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 0x100000000;
}
