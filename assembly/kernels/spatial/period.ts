// Space that wraps. A period is a row of lengths, with 0 for an axis that does not wrap.
import { roundDown, splat } from '../../core/lanes/lanes';
import { makeRow, Row } from '../../core/lanes/rows';
import { KernelCall } from '../../core/pack/operand';

/** What the record of a kernel that takes a `period` starts with. */
@unmanaged export class PeriodicCall extends KernelCall {
  period: Row;
  /** 1 / period, or 0 for an axis that does not wrap. */
  inversePeriod: Row;
  /** Whether any axis does. V8 would work that out again at each turn of a loop. */
  wraps: i32;
}

@inline export function isPeriodic(period: Row): bool {
  return period.x != 0 || period.y != 0 || period.z != 0;
}

/** An offset of any length, taken the shortest way round: the minimum image. */
@inline export function shortestWay<T>(offset: T, period: T, inversePeriod: T): T {
  return offset - period * roundDown<T>(offset * inversePeriod + splat<T>(0.5));
}

/** The same for a whole vector. `wraps` is `call.wraps`, kept by the loop. */
@inline export function shortestOffset(call: PeriodicCall, wraps: bool, offset: Row): Row {
  return wraps ? shortestWay<Row>(offset, call.period, call.inversePeriod) : offset;
}

@inline function wrapAlong(place: f32, period: f32): f32 {
  if (period == 0) return place;
  // In f64, so that a place many periods away keeps its digits.
  const wrapped = <f64>place - <f64>period * floor<f64>(<f64>place / <f64>period);
  return <f32>wrapped;
}

/** The image of a point that lies from 0 to `period`. */
@inline export function wrapped(point: Row, period: Row): Row {
  return makeRow(
    wrapAlong(point.x, period.x),
    wrapAlong(point.y, period.y),
    wrapAlong(point.z, period.z),
  );
}

@inline function periodsAlong(offset: f32, period: f32): f32 {
  if (offset * 2 > period) return period;
  return offset * 2 < -period ? -period : 0;
}

/** What to take from the offset between two wrapped points to leave the shortest way round. */
@inline export function wholePeriods(offset: Row, period: Row): Row {
  return makeRow(
    periodsAlong(offset.x, period.x),
    periodsAlong(offset.y, period.y),
    periodsAlong(offset.z, period.z),
  );
}

@inline function halfOrEndless(period: f32): f32 {
  return period == 0 ? Infinity : period * <f32>0.499;
}

/** An offset whose square is under this is the shortest way round. */
export function directSquared(period: Row): f32 {
  const half = min(min(halfOrEndless(period.x), halfOrEndless(period.y)), halfOrEndless(period.z));
  return half * half;
}
