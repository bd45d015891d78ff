/** `total` took place, whether or not the list had room for them. */
export function countImpacts(
  impacts: { count: number; dropped: number; readonly a: Int32Array },
  total: number,
): void {
  impacts.count = Math.min(total, impacts.a.length);
  impacts.dropped = total - impacts.count;
}
