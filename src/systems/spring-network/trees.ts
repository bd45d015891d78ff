// Lays out the rods of a part that has no loop, for assembly/systems/spring-network/rods/trees.ts.
import { Grove, NetworkPart, TreeJoint, TreeRod } from '../../../build/generated/bindings.js';
import { listOf } from './graph.js';
import type { Layout } from './layout.js';
import type { PartOrder } from './order.js';
import { PackRecord } from './record.js';

/** A grove takes whole trees until it has this many rods. */
const GROVE_RODS = 128;

/** Each tree as its rods' child ends, leaves first. */
function treesOf({ model, ends }: Layout, { particles }: PartOrder): number[][] {
  const { springs, stiffness } = model;
  const reached = new Set<number>();
  const trees = [];
  for (const root of particles) {
    if (reached.has(root)) continue;
    reached.add(root);
    const childEnds: number[] = [];
    for (let next = -1; next < childEnds.length; next++) {
      for (const end of listOf(ends, next < 0 ? root : springs[childEnds[next]])) {
        if (stiffness[end >> 1] < Infinity || reached.has(springs[end ^ 1])) continue;
        reached.add(springs[end ^ 1]);
        childEnds.push(end ^ 1);
      }
    }
    if (childEnds.length > 0) trees.push(childEnds.reverse());
  }
  return trees;
}

/** Fills in the part's groves, and each rod's entry of `treeRods` with its address. */
export function writeTrees(
  layout: Layout,
  part: PartOrder,
  record: PackRecord,
  treeRods: Uint32Array,
): void {
  const { storage, lanes, order } = layout;
  const { springs, tensionOnly } = layout.model;
  const trees = treesOf(layout, part);
  const rodCount = trees.reduce((count, tree) => count + tree.length, 0);
  const joints = storage.bytes(part.particles.length * TreeJoint.byteLength);
  const jointOf = (particle: number): number =>
    joints + (order.slots[particle] - part.firstSlot) * TreeJoint.byteLength;
  let address = storage.bytes(rodCount * TreeRod.byteLength);
  const bounds = [address];
  for (const tree of trees) {
    for (const end of tree) {
      const rod = new PackRecord(storage, address);
      const spring = end >> 1;
      const child = springs[end];
      const parent = springs[end ^ 1];
      rod.setWord(TreeRod.child, layout.addressOf(child));
      rod.setWord(TreeRod.parent, layout.addressOf(parent));
      rod.setWord(TreeRod.childJoint, jointOf(child));
      rod.setWord(TreeRod.parentJoint, jointOf(parent));
      rod.setWord(TreeRod.lane, lanes[spring]);
      rod.setFloat(TreeRod.side, Math.sign(child - parent));
      rod.setWord(TreeRod.isTensionOnly, tensionOnly[spring]);
      treeRods[spring] = address;
      address += TreeRod.byteLength;
    }
    const isFull = address - bounds[bounds.length - 1] >= GROVE_RODS * TreeRod.byteLength;
    if (isFull || tree === trees[trees.length - 1]) bounds.push(address);
  }
  const groveCount = bounds.length - 1;
  const groves = storage.bytes(groveCount * Grove.byteLength);
  for (let index = 0; index < groveCount; index++) {
    const grove = new PackRecord(storage, groves + index * Grove.byteLength);
    grove.setWord(Grove.rods, bounds[index]);
    grove.setWord(Grove.end, bounds[index + 1]);
  }
  record.setWord(NetworkPart.groves, groves);
  record.setWord(NetworkPart.groveCount, groveCount);
}
