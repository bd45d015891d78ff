// A hash table of records by their whole coordinates, so that a grid needs no bounds. No result
// depends on the table's size.
import { differs, Row, weighFloors } from '../../../core/lanes/rows';
import { LIQUID } from '../state/record';

@unmanaged export class Site {
  place: Row;
  /** The next in its bucket, or 0. */
  chain: Site;
}

@unmanaged class SiteTable {
  mask: i32;
}

const TABLE = changetype<SiteTable>(memory.data(offsetof<SiteTable>(), 16));
/** Odd, and with no small relation among their low bits. */
const WEIGHTS = memory.data<i32>([1, 0x2545b, 0x1b873, 0], 16);

/** Empties the table, for about `count` sites. */
export function clearSites(count: i32): void {
  const buckets = min(LIQUID.bucketCount, 8 << (31 - clz(count | 1)));
  TABLE.mask = buckets - 1;
  memory.fill(LIQUID.buckets, 0, <usize>(4 * buckets));
}

@inline function bucketOf(place: Row): usize {
  return LIQUID.buckets + <usize>(4 * (weighFloors(place, WEIGHTS) & TABLE.mask));
}

/** Its address, or 0. */
@inline export function findSite(place: Row): usize {
  let site = load<Site>(bucketOf(place));
  while (changetype<usize>(site) != 0 && differs(site.place, place)) site = site.chain;
  return changetype<usize>(site);
}

@inline export function addSite(site: Site, place: Row): void {
  const bucket = bucketOf(place);
  site.place = place;
  site.chain = load<Site>(bucket);
  store<Site>(bucket, site);
}

/** As on a chessboard: no two neighbours have one colour. */
@inline export function isRed(place: Row): bool {
  return ((<i32>(place.x + place.y + place.z)) & 1) == 0;
}
