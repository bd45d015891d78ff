// Arithmetic on whole vectors. Each axis is summed apart, so one lane and four give the same bits.
import { absolute, loadSplat, maximum, splat } from '../../../core/lanes/lanes';
import { Row, times, zeroRow } from '../../../core/lanes/rows';
import { addressAt, AXES, Link, Solid, vectorOf, VERTEX } from './body';

const LANE_RESULTS = memory.data(16, 16);

/** target = base + scale·term. */
export function softBodyCombine(body: Solid, target: i32, base: i32, scale: f32, term: i32): void {
  const to = vectorOf(body, target);
  const from = vectorOf(body, base);
  const other = vectorOf(body, term);
  const factor = splat<Wide>(scale);
  for (let at: usize = 0, end = body.vectorBytes; at < end; at += sizeof<Wide>()) {
    store<Wide>(to + at, load<Wide>(from + at) + factor * load<Wide>(other + at));
  }
}

export function softBodyInner(body: Solid, first: i32, second: i32): f32 {
  return sumOfProducts(vectorOf(body, first), vectorOf(body, second), body.vectorBytes);
}

/** The dot product of two runs of whole rows. Two sums keep the adder busy. */
export function sumOfProducts(a: usize, b: usize, bytes: usize): f32 {
  let even = zeroRow();
  let odd = zeroRow();
  let at: usize = 0;
  for (; at + VERTEX < bytes; at += 2 * VERTEX) {
    even += load<Row>(a + at) * load<Row>(b + at);
    odd += load<Row>(a + at, VERTEX) * load<Row>(b + at, VERTEX);
  }
  if (at < bytes) even += load<Row>(a + at) * load<Row>(b + at);
  const sum = even + odd;
  return sum.x + sum.y + (sum.z + sum.w);
}

/** Adds `scale` times one run of whole rows to another. */
@inline export function addScaled(
  target: usize,
  scale: f32,
  source: usize,
  bytes: usize,
): void {
  for (let at: usize = 0; at < bytes; at += VERTEX)
    store<Row>(target + at, load<Row>(target + at) + times(load<Row>(source + at), scale));
}

/** The largest component, ignoring its sign and any NaN. */
export function softBodyLargest(body: Solid, vector: i32): f32 {
  const begin = vectorOf(body, vector);
  const end = begin + body.vectorBytes;
  for (let lane: usize = 0; lane < AXES; lane += sizeof<Wide>()) {
    let most = splat<Wide>(0);
    for (let at = begin + lane; at < end; at += VERTEX)
      most = maximum(most, absolute(load<Wide>(at)));
    store<Wide>(LANE_RESULTS + lane, most);
  }
  return max(max(load<f32>(LANE_RESULTS), load<f32>(LANE_RESULTS, 4)), load<f32>(LANE_RESULTS, 8));
}

/** Adds the product of a sparse matrix and `source` to the first `count` vertices of `target`. */
export function addLinked(target: usize, rows: usize, source: usize, count: i32): void {
  for (let row = 0; row < count; row++, target += VERTEX) {
    for (let lane: usize = 0; lane < AXES; lane += sizeof<Wide>()) {
      let sum = load<Wide>(target + lane);
      for (
        let link = addressAt(rows, row), end = addressAt(rows, row + 1);
        link < end;
        link += offsetof<Link>()
      ) {
        sum =
          sum +
          loadSplat<Wide>(link + offsetof<Link>('weight')) *
            load<Wide>(source + lane + changetype<Link>(link).offset);
      }
      store<Wide>(target + lane, sum);
    }
  }
}
