// A network's triangles: which are torn, and their layout for the wind and the obstacles.
import { Network, NetworkPart } from '../../../build/generated/bindings.js';
import { countUp, groupBy, listOf, springsBetween, type Lists } from './graph.js';
import type { Layout } from './layout.js';

export class Surface {
  /** Three slots a triangle. They are in the order of their lowest slots, and so of the parts. */
  readonly corners: Uint32Array;
  /** 1 for each that is torn. */
  readonly torn: Uint8Array;
  /** Counts the changes to `torn`. */
  version = 0;
  /** The place here of each of the user's triangles. */
  private readonly places: Uint32Array;
  /** Each slot's triangles. */
  private readonly fans: Lists;
  private whole: Uint32Array | undefined;

  constructor(private readonly layout: Layout) {
    const { storage, record, model, order } = layout;
    const count = model.triangles.length / 3;
    const slots = model.triangles.map((particle) => order.slots[particle]);
    const lowestOf = (triangle: number): number =>
      Math.min(slots[3 * triangle], slots[3 * triangle + 1], slots[3 * triangle + 2]);
    const sorted = groupBy(countUp(count), order.slotCount, lowestOf);
    const corners = slots.map((_, at) => slots[3 * sorted.items[Math.floor(at / 3)] + (at % 3)]);
    this.corners = record.link(Network.triangles, storage.u32(corners));
    this.torn = new Uint8Array(storage.core.buffer, layout.reserve(Network.torn, count), count);
    this.places = new Uint32Array(count);
    sorted.items.forEach((triangle, place) => (this.places[triangle] = place));
    const { starts, items } = groupBy(countUp(3 * count), order.slotCount, (at) => corners[at]);
    this.fans = { starts, items: items.map((at) => Math.floor(at / 3)) };
    for (const part of layout.partRecords) {
      part.setWord(NetworkPart.firstTriangle, sorted.starts[part.word(NetworkPart.firstSlot)]);
      part.setWord(NetworkPart.endTriangle, sorted.starts[part.word(NetworkPart.endSlot)]);
    }
    if (count === 0) return;
    record.link(Network.fanStarts, storage.u32(this.fans.starts));
    record.link(Network.fans, storage.u32(this.fans.items));
    if (model.airDensity === 0) return;
    record.setFloat(Network.airDensity, model.airDensity);
    record.link(Network.sails, storage.f32(4 * count));
  }

  /** The springs along one of a triangle's three edges. */
  springsAlong(triangle: number, edge: number): number[] {
    const { model, ends, items } = this.layout;
    const from = items[this.corners[3 * triangle + edge]];
    const to = items[this.corners[3 * triangle + ((edge + 1) % 3)]];
    return springsBetween(model, ends, from, to);
  }

  /** A spring has been cut or made whole. A triangle is torn while one along its edges is cut. */
  review(spring: number, cut: Uint8Array): void {
    const { model, order } = this.layout;
    for (const triangle of listOf(this.fans, order.slots[model.springs[2 * spring]])) {
      const along = [0, 1, 2].flatMap((edge) => this.springsAlong(triangle, edge));
      const flag = Number(along.some((each) => cut[each]));
      if (this.torn[triangle] === flag) continue;
      this.torn[triangle] = flag;
      this.whole = undefined;
      this.version++;
    }
  }

  /** The user's triangles that are not torn. It is the same array until one tears. */
  wholeTriangles(): Uint32Array {
    const { torn, places } = this;
    const { triangles } = this.layout.model;
    return (this.whole ??= triangles.filter((_, at) => !torn[places[Math.floor(at / 3)]]));
  }
}
