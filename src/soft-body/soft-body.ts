import { Solid, Solver, Vector, type SoftBodyExports } from '../../build/generated/bindings.js';
import { softBodyCode } from '../../build/generated/code.js';
import { checkValues } from '../arguments/arrays.js';
import { FINITE, orDefault } from '../arguments/values.js';
import type { Contact } from '../contact/contact.js';
import { lumpedMass } from '../meshes/mass.js';
import { loadObstacles } from '../obstacles/table.js';
import type { Obstacle } from '../obstacles/types.js';
import type { Pack } from '../pack/types.js';
import { fingerprintOf, SnapshotReader, SystemKind, writeSnapshot } from '../system/snapshot.js';
import { Storage } from '../system/storage.js';
import type { Energy } from '../system/types.js';
import { listOf } from './graph.js';
import { layOut, type Layout } from './layout.js';
import { History, LAST_REMEDY, minimiserOf, type Minimiser } from './minimise.js';
import { checkOptions, UP_TO_INFINITY, type SoftBodyOptions } from './options.js';
import { setFields } from './records.js';

/** What {@link SoftBody.step} reports. @public */
export interface SoftBodyStep {
  /** Linear solves, each with a new factor or a kept one. */
  iterations: number;
  /** If false, the state is finite, and the best that the step found. */
  converged: boolean;
  /** At the end of the step. */
  contact: Contact;
}

/**
 * The default contact stiffness, as a multiple of the mesh's own stiffness for each kilogram, and
 * its least value in 1/s².
 */
const CONTACT_RATIO = 20;
const LEAST_CONTACT = 1e5;
/**
 * A body rests at a depth of about g/k, and sticks fast if that is lost in the rounding of a step's
 * move.
 */
const MOST_CONTACT = 1e9;
const LIVE_ARRAYS = ['position', 'velocity', 'force', 'mass', 'pinTargets'] as const;
const isGrid = ({ type }: Obstacle): boolean => type === 'grid';

/**
 * A Neo-Hookean solid of triangles or tetrahedra, with pins and penalty contact, stepped by
 * backward Euler.
 * @public
 */
export class SoftBody {
  /** m, interleaved. */
  readonly position!: Float32Array;
  /** m/s, interleaved. */
  readonly velocity!: Float32Array;
  /** N, interleaved: an outside force on each vertex. It stays until you change it. */
  readonly force!: Float32Array;
  /**
   * kg, one a vertex. A vertex of mass `Infinity`, or 0 (as when no element uses it), keeps its
   * velocity.
   */
  readonly mass!: Float32Array;
  /** m, interleaved: one point for each entry of `pinned`, in that order. */
  readonly pinTargets!: Float32Array;
  /** In 1/s²: the option, or the value that was chosen in its place; at most 1e9. */
  readonly contactStiffness!: number;

  private readonly storage: Storage<SoftBodyExports>;
  private readonly dim!: number;
  private readonly obstacles!: readonly Obstacle[];
  private readonly record!: number;
  private readonly layout!: Layout;
  private readonly minimiser!: Minimiser;
  private readonly fingerprint!: number;

  constructor(pack: Pack, options: SoftBodyOptions) {
    const call = 'SoftBody';
    const storage = (this.storage = new Storage(pack, call, softBodyCode));
    Object.assign(
      this,
      storage.build(() => {
        const settings = checkOptions(call, options);
        const { dim, elements, density, pinned } = settings;
        const obstacles = orDefault(options.obstacles, []);
        loadObstacles(storage.core, call, obstacles, dim);
        const record = storage.bytes(Solid.byteLength + 4 * Vector.count);
        const layout = layOut(storage, record, settings);
        const position = storage.f32(settings.position);
        const velocity = storage.f32(settings.velocity);
        const force = storage.f32(position.length);
        const mass = storage.f32(lumpedMass(pack, { dim, position, elements, density }));
        const pinTargets = storage.f32(
          listOf(
            dim * pinned.length,
            (entry) => position[dim * pinned[Math.floor(entry / dim)] + (entry % dim)],
          ),
        );
        const chosen = Math.max(
          LEAST_CONTACT,
          (CONTACT_RATIO * layout.stiffness) / mass.reduce((sum, each) => sum + each, 0) || 0,
        );
        const contactStiffness = Math.fround(
          Math.min(
            MOST_CONTACT,
            settings.contactStiffness < 0 ? chosen : settings.contactStiffness,
          ),
        );
        storage.core.floats[(record + Solid.contactStiffness) >> 2] = contactStiffness;
        storage.core.floats[(record + Solid.pinStiffness) >> 2] = settings.pinStiffness;
        setFields(storage, record, {
          [Solid.position]: position.byteOffset,
          [Solid.velocity]: velocity.byteOffset,
          [Solid.force]: force.byteOffset,
          [Solid.mass]: mass.byteOffset,
          [Solid.pinTargets]: pinTargets.byteOffset,
          [Solid.gravity]: storage.f32(settings.gravity).byteOffset,
        });
        const fingerprint = fingerprintOf(
          dim,
          position,
          elements,
          settings.youngsModulus,
          settings.poissonRatio,
          density,
          settings.gravity,
          pinned,
          settings.pinStiffness,
          settings.contactStiffness,
        );
        const minimiser = minimiserOf(storage, record, layout, settings.maxIterations);
        return {
          position,
          velocity,
          force,
          mass,
          pinTargets,
          contactStiffness,
          dim,
          obstacles,
          record,
          layout,
          minimiser,
          fingerprint,
        };
      }),
    );
  }

  /** Advances by `dt` seconds. */
  step(dt: number): SoftBodyStep {
    const call = 'SoftBody.step';
    const { record, storage, minimiser } = this;
    const { core } = storage;
    const { words, floats, doubles } = core;
    const seconds = storage.openStep(call, dt);
    this.begin(call, seconds);
    const converged = minimiser.run(seconds > 0, this.obstacles.some(isGrid));
    core.returnBorrowed();
    return {
      iterations: seconds > 0 ? minimiser.history[History.iterations] : 0,
      converged,
      contact: {
        energy: doubles[(record + Solid.contactEnergy) >> 3],
        count: words[(record + Solid.contactVertices) >> 2],
        maxDepth: floats[(record + Solid.contactDepth) >> 2],
      },
    };
  }

  /** The potential energy is that of elasticity, gravity, contact and the pins' springs. */
  energy(): Energy {
    const call = 'SoftBody.energy';
    const { record } = this;
    const core = this.storage.open(call);
    const { doubles } = core;
    this.begin(call, 0);
    this.minimiser.run(false);
    core.returnBorrowed();
    return {
      kinetic: doubles[(record + Solid.kinetic) >> 3],
      potential: doubles[(record + Solid.potential) >> 3] + doubles[(record + Solid.energy) >> 3],
    };
  }

  /**
   * The whole state. It restores, on any back end, into a body that was built with the same
   * options.
   */
  snapshot(): Uint8Array {
    this.storage.open('SoftBody.snapshot');
    const lasting = listOf(Vector.origin, (vector) =>
      this.position.map((_, entry) => this.layout.vectors[this.placeOf(vector, entry)]),
    );
    return writeSnapshot(SystemKind.softBody, this.fingerprint, [
      ...LIVE_ARRAYS.map((name) => this[name]),
      ...lasting,
      this.minimiser.history,
    ]);
  }

  /** Goes back to a snapshot. Obstacles are your own objects, so put them back yourself. */
  restore(bytes: Uint8Array): void {
    const call = 'SoftBody.restore';
    const { exports } = this.storage;
    this.storage.open(call);
    const reader = new SnapshotReader(call, bytes, SystemKind.softBody, this.fingerprint);
    const live = LIVE_ARRAYS.map((name) => reader.f32(this[name].length));
    const lasting = listOf(Vector.origin, () => reader.f32(this.position.length));
    const kept = this.minimiser.history;
    const history = reader.u32(kept.length);
    const remedy = history[History.factor] - 1;
    reader.end();
    if (remedy > LAST_REMEDY || !lasting.every((section) => section.every(Number.isFinite)))
      reader.refuse('is damaged: a value is out of range');
    LIVE_ARRAYS.forEach((name, section) => this[name].set(live[section]));
    lasting.forEach((section, vector) =>
      section.forEach((value, entry) => (this.layout.vectors[this.placeOf(vector, entry)] = value)),
    );
    kept.set(history);
    if (remedy >= 0 && !exports.softBodyFactor(this.record, remedy)) kept.fill(0);
  }

  /** Gives the body's memory back to the pack. */
  dispose(): void {
    this.storage.dispose();
  }

  /**
   * Where an entry of an interleaved array in the user's order lies in one of the solver's vectors.
   */
  private placeOf(vector: number, entry: number): number {
    const { rank, vectors } = this.layout;
    return (
      (vector * vectors.length) / Vector.count +
      (rank[Math.floor(entry / this.dim)] * Solver.vertexBytes) / 4 +
      (entry % this.dim)
    );
  }

  /**
   * Reads the obstacles and the live arrays. WASM only tells that one holds a wrong value, which is
   * then found and named.
   */
  private begin(call: string, dt: number): void {
    const {
      record,
      storage: { core },
    } = this;
    this.storage.exports.softBodyBegin(record, dt || 1, +!dt);
    if (core.words[(record + Solid.isInvalid) >> 2]) {
      for (const name of LIVE_ARRAYS)
        checkValues(call, name, this[name], name === 'mass' ? UP_TO_INFINITY : FINITE);
    }
    core.words[(record + Solid.obstacleCount) >> 2] = loadObstacles(
      core,
      call,
      this.obstacles,
      this.dim,
    );
  }
}
