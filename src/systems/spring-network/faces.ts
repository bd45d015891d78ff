// The triangles that balls do not cover, and their edges, laid out as
// assembly/systems/spring-network/self-collision/faces/records.ts describes.
import {
  FeatureGroup,
  Features,
  OpenFaces,
  SurfacePair,
  SurfacePairs,
} from '../../../build/generated/bindings.js';
import { sidesOf } from '../../geometry/meshes/sides.js';
import type { Fabric } from './fabric.js';
import { countUp, groupBy, listOf } from './graph.js';
import type { Layout } from './layout.js';
import type { PackRecord } from './record.js';
import { Room } from './room.js';
import type { Surface } from './surface.js';

/** The skin and the longest path, in spacings. More means fewer searches, and more pairs. */
const SKIN = 0.09;
const LONGEST_PATH = 0.25;

const PAIR_FIELDS = {
  address: SurfacePairs.pairs,
  capacity: SurfacePairs.capacity,
  needed: SurfacePairs.needed,
};

/** A vertex, an edge or a triangle. */
interface Feature {
  /** One to three slots. */
  readonly corners: number[];
  /** It is gone when all these are torn. A vertex has none, and stays. */
  readonly triangles: number[];
  /** Where its first corner is, in the pack's words. */
  word: number;
}

function edgesOf(triangles: Feature[], count: number): Feature[] {
  const corners = triangles.flatMap((triangle) => triangle.corners);
  return sidesOf(corners, count).map(({ a, b, wings }) => ({
    corners: [Math.min(a, b), Math.max(a, b)],
    triangles: wings.flatMap((wing) => triangles[Math.floor(wing / 3)].triangles),
    word: 0,
  }));
}

/** Lists the items that are next to one, once for each corner or spring that joins the two. */
type Near = (item: number) => Iterable<number>;

/** Up to four items each. A group takes what is joined to it most, which keeps its box small. */
function groupsOf(count: number, near: Near): number[][] {
  const isTaken = new Uint8Array(count);
  const groups: number[][] = [];
  for (let first = 0; first < count; first++) {
    if (isTaken[first]) continue;
    const group: number[] = [];
    const joints = new Map<number, number>();
    for (let next = first; next >= 0 && group.length < 4;) {
      group.push(next);
      isTaken[next] = 1;
      for (const other of near(next)) joints.set(other, (joints.get(other) ?? 0) + 1);
      let most = 0;
      next = -1;
      for (const [other, own] of joints) {
        if (isTaken[other] || own <= most) continue;
        most = own;
        next = other;
      }
    }
    groups.push(group);
  }
  return groups;
}

function sharingOf(features: Feature[], count: number): Near {
  const corners = features.flatMap((feature) => feature.corners);
  const each = corners.length / features.length;
  const bySlot = groupBy(countUp(corners.length), count, (at) => corners[at]);
  const owners = { ...bySlot, items: bySlot.items.map((at) => Math.floor(at / each)) };
  return (item) => features[item].corners.flatMap((slot) => [...listOf(owners, slot)]);
}

export class Faces {
  readonly address: number;
  readonly rooms: Room[];
  private readonly features: Feature[] = [];
  private mostGroups = 0;
  private version = -1;

  constructor(
    private readonly layout: Layout,
    private readonly surface: Surface,
    fabric: Fabric,
  ) {
    const { storage, linkEnds, order } = layout;
    const { count, springs } = layout.model;
    const record = layout.newRecord(OpenFaces.byteLength);
    this.address = record.address;
    const vertices = Array.from(countUp(count), (slot) => ({
      corners: [slot],
      triangles: [],
      word: 0,
    }));
    const triangles = Array.from(
      countUp(fabric.isCovered.length).filter((triangle) => !fabric.isCovered[triangle]),
      (triangle) => ({
        corners: [...surface.corners.subarray(3 * triangle, 3 * triangle + 3)],
        triangles: [triangle],
        word: 0,
      }),
    );
    const edges = edgesOf(triangles, count);
    const joined = (slot: number): Uint32Array =>
      listOf(linkEnds, slot).map((end) => order.slots[springs[end ^ 1]]);
    record.setWord(OpenFaces.vertices, this.layOut(vertices, joined));
    record.setWord(OpenFaces.edges, this.layOut(edges, sharingOf(edges, count)));
    record.setWord(OpenFaces.triangles, this.layOut(triangles, sharingOf(triangles, count)));
    record.link(OpenFaces.listed, storage.i32(2 * this.mostGroups + 2));
    for (const field of [OpenFaces.pathMoves, OpenFaces.pathStarts, OpenFaces.pathEnds])
      record.link(field, storage.f32(4 * (count + 1)));
    record.link(OpenFaces.lows, storage.f32(4 * (count + 1))).fill(Infinity);
    record.link(OpenFaces.highs, storage.f32(4 * (count + 1))).fill(-Infinity);
    record.setWord(OpenFaces.renewed, storage.bytes(count + 1));
    record.setWord(OpenFaces.jolted, storage.bytes(count));
    const size = Math.max(fabric.spacing, 2 * fabric.radius);
    record.setFloat(OpenFaces.skin, SKIN * size);
    record.setFloat(OpenFaces.longestPath, LONGEST_PATH * size);
    this.rooms = [OpenFaces.trianglePairs, OpenFaces.edgePairs].map((field) =>
      this.makeRoom(record, field),
    );
  }

  /** Leaves out the triangles that are torn, and edges that have no other. */
  refresh(): void {
    const { torn, version } = this.surface;
    if (version === this.version) return;
    this.version = version;
    const { words } = this.layout.storage.core;
    const none = this.layout.model.count;
    for (const { corners, triangles, word } of this.features) {
      const isGone = triangles.length > 0 && triangles.every((triangle) => torn[triangle]);
      for (let corner = 0; corner < 3; corner++)
        words[word + 4 * corner] = isGone ? none : corners[Math.min(corner, corners.length - 1)];
    }
  }

  /** Returns the address of their `Features`. */
  private layOut(features: Feature[], near: Near): number {
    const { layout } = this;
    const { storage } = layout;
    const groups = groupsOf(features.length, near);
    const record = layout.newRecord(Features.byteLength);
    const words = record.link(
      Features.groups,
      storage.u32((groups.length * FeatureGroup.byteLength) / 4),
    );
    record.setWord(Features.groupCount, groups.length);
    record.setWord(Features.tree, storage.bytes(storage.exports.itemTreeBytes(groups.length)));
    words.fill(layout.model.count);
    groups.forEach((group, index) => {
      const first = words.byteOffset + index * FeatureGroup.byteLength + FeatureGroup.first;
      group.forEach((item, lane) => (features[item].word = (first >> 2) + lane));
    });
    for (const feature of features) this.features.push(feature);
    this.mostGroups = Math.max(this.mostGroups, groups.length);
    return record.address;
  }

  private makeRoom(faces: PackRecord, field: OpenFaces): Room {
    const record = this.layout.newRecord(SurfacePairs.byteLength);
    record.setWord(SurfacePairs.areEdges, field === OpenFaces.edgePairs);
    faces.setWord(field, record.address);
    return new Room(this.layout, record, PAIR_FIELDS, SurfacePair.byteLength + 4);
  }
}
