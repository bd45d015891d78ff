// One system's record in a world. See assembly/systems/world/state/party.ts.
import {
  Party as Field,
  PartyKind,
  TrialSize,
  type WorldExports,
} from '../../../build/generated/bindings.js';
import type { Matter, Member } from '../../collision/members/member.js';
import type { PackArray } from '../../core/pack/core.js';
import { Fields, setFields } from '../../core/system/fields.js';
import type { Storage } from '../../core/system/storage.js';
import { shapeOf } from './shape.js';

const ROW_FLOATS = 4;
/**
 * As shares of an edge: the size of a mesh's features, and the overlap that nobody would notice.
 */
const EDGE_SIZE = 0.3;
const EDGE_DEPTH = 0.03;
/** The same overlap, as a share of a ball's radius and of a particle's. */
const BALL_DEPTH = 0.1;
const PARTICLE_DEPTH = 0.5;
/** In cells: a liquid's grid goes one past its particles, and feels walls one farther. */
const LIQUID_REACH = 2;

export const enum Turn {
  /** A liquid finds its own impulses on the others, so it goes before they are handed over. */
  withinBeat,
  afterBeat,
  afterRound,
}

export class Party extends Fields<Field> {
  readonly inverseMass: Float32Array;
  private readonly capacity: number;
  private readonly places: Float32Array;
  private readonly radius: Float32Array;
  private readonly friction: Float32Array;
  /** The memory that follows its matter. */
  private lists: PackArray[] = [];
  private matter: Matter | undefined;
  private spacing = 0;

  /** `storage` is its own. */
  constructor(
    private readonly storage: Storage<WorldExports>,
    private readonly member: Member,
  ) {
    super(storage.core, storage.bytes(Field.byteLength));
    const capacity = (this.capacity = member.position.length / member.dim);
    this.inverseMass = storage.f32(capacity);
    this.places = storage.f32(ROW_FLOATS * capacity);
    this.radius = storage.f32(capacity);
    this.friction = storage.f32(capacity);
    setFields(storage, this.address, {
      [Field.position]: member.position.byteOffset,
      [Field.velocity]: member.velocity.byteOffset,
      [Field.force]: member.force.byteOffset,
      [Field.inverseMass]: this.inverseMass.byteOffset,
      [Field.radius]: this.radius.byteOffset,
      [Field.friction]: this.friction.byteOffset,
      [Field.places]: this.places.byteOffset,
      [Field.nodes]: storage.u32(capacity).byteOffset,
    });
    this.refresh();
  }

  get isEngaged(): boolean {
    return this.word(Field.isEngaged) > 0;
  }

  /** When it is stepped in this round. */
  get turn(): Turn {
    const kind = this.word(Field.kind);
    if (this.word(Field.isTouched) === 0 || kind === PartyKind.balls) return Turn.afterRound;
    return kind === PartyKind.liquid ? Turn.withinBeat : Turn.afterBeat;
  }

  /** Before a step: catches up with the system. */
  refresh(): void {
    const { member } = this;
    const matter = member.matter();
    const count = member.count();
    if (matter !== this.matter) this.takeShape(matter);
    member.writeInverseMasses(this.inverseMass);
    this.setWord(Field.count, count);
    this.setWord(
      Field.hasSurfaces,
      Number(member.tracker.list.length > 0 || ('hasWalls' in matter && matter.hasWalls)),
    );
    this.setFloat(
      Field.weight,
      Math.sqrt(member.gravity.reduce((sum, part) => sum + part * part, 0)),
    );
    if (matter.kind !== 'balls') return;
    this.radius.set(matter.radius);
    this.measure(count, BALL_DEPTH);
    this.setWord(Field.pointCount, count);
    this.setWord(Field.elementCount, count);
    // Balls change their neighbours, so their tree is built anew.
    this.setWord(Field.isBuilt, 0);
  }

  /** Balls read the world's twists only while it steps them. */
  lendTwists(isLent: boolean): void {
    if (this.matter?.kind !== 'balls') return;
    this.storage.core.words[this.matter.twistsAt >> 2] = isLent ? this.word(Field.twists) : 0;
  }

  private takeShape(matter: Matter): void {
    const { storage, capacity } = this;
    const {
      kind,
      points,
      elements,
      edges,
      rim = [],
      spacing,
    } = shapeOf(matter, this.member.dim, capacity);
    const [elementCount, edgeCount] = [elements.length / 3, edges.length / 4];
    const treeWords = (count: number): number => storage.exports.itemTreeBytes(count) / 4;
    const contents: [Field, number | number[]][] = [
      [Field.points, points],
      [Field.elements, elements],
      [Field.edges, edges],
      [Field.isOnRim, rim],
      [Field.normals, kind === PartyKind.solid ? ROW_FLOATS * capacity : 0],
      [Field.twists, kind === PartyKind.balls ? ROW_FLOATS * capacity : 0],
      [Field.elementTree, treeWords(elementCount)],
      [Field.edgeTree, treeWords(edgeCount)],
      [Field.listed, 2 * Math.max(elementCount, edgeCount) + 2],
      [Field.trials, (elementCount * TrialSize.bytes) / 4],
    ];
    const lists = contents.map(([, content]) => storage.i32(content));
    for (const list of this.lists) storage.release(list);
    contents.forEach(([field], place) => this.setWord(field, lists[place].byteOffset));
    setFields(storage, this.address, {
      [Field.kind]: kind,
      [Field.pointCount]: points.length,
      [Field.elementCount]: elementCount,
      [Field.edgeCount]: edgeCount,
    });
    this.lists = lists;
    this.matter = matter;
    this.spacing = spacing;
    this.takeMaterial(matter);
    if (!('restPosition' in matter)) return;
    const { dim } = this.member;
    matter.restPosition.forEach(
      (part, entry) => (this.places[ROW_FLOATS * Math.floor(entry / dim) + (entry % dim)] = part),
    );
    storage.exports.buildTrees(this.address);
  }

  private takeMaterial(matter: Matter): void {
    if (matter.kind === 'liquid') {
      this.setFloat(Field.mostRadius, LIQUID_REACH * matter.cell);
      this.setFloat(Field.size, matter.cell);
      return;
    }
    if (matter.kind === 'sheet') {
      this.radius.set(matter.radius);
      this.friction.set(matter.friction);
    } else {
      this.friction.fill(matter.friction);
    }
    this.measure(this.capacity, PARTICLE_DEPTH);
    if (matter.kind !== 'balls') return;
    this.setWord(Field.restitution, matter.restitution.byteOffset);
    this.setWord(Field.spin, matter.spinEase > 0 ? matter.spin.byteOffset : 0);
    this.setFloat(Field.spinEase, matter.spinEase);
    this.setFloat(Field.rollingFriction, matter.rollingFriction);
  }

  private measure(count: number, depthShare: number): void {
    const { radius, spacing } = this;
    let least = count > 0 ? Infinity : 0;
    let most = 0;
    for (let vertex = 0; vertex < count; vertex++) {
      least = Math.min(least, radius[vertex]);
      most = Math.max(most, radius[vertex]);
    }
    this.setFloat(Field.mostRadius, most);
    this.setFloat(Field.size, Math.max(least, EDGE_SIZE * spacing));
    this.setFloat(Field.depth, Math.max(depthShare * least, EDGE_DEPTH * spacing));
  }
}
