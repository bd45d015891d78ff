import { ChargeCall } from '../../../build/generated/bindings.js';
import { d3Code } from '../../../build/generated/code.js';
import { memoryFor } from './memory.js';
import { addToVelocities, readPlaces } from './nodes.js';
import { accessorOf, dimOf, setting, valuesOfNodes } from './settings.js';
import type { Accessor, Force, PlacedNode, SimulationNodeDatum } from './types.js';

/** What {@link forceManyBody} makes. @public */
export interface ForceManyBody<Node extends SimulationNodeDatum> extends Force<Node> {
  /** How hard each node draws the others: -30 by default, which repels. */
  strength(): Accessor<Node>;
  strength(strength: number | Accessor<Node>): this;
  /** A cell acts as a whole from 1 / theta times its width. 0.9 by default, and 0 is exact. */
  theta(): number;
  theta(theta: number): this;
  /** Nearer than this, the force grows no more. 1 by default. */
  distanceMin(): number;
  distanceMin(distance: number): this;
  /** From here on there is no force. `Infinity` by default. */
  distanceMax(): number;
  distanceMax(distance: number): this;
}

interface Charge {
  nodes: PlacedNode[];
  dim: number;
  strengths: Float32Array;
  thetaSquared: number;
  minSquared: number;
  maxSquared: number;
  /** Room in the tree for each node. It grows when the nodes lie in tight pairs. */
  cellsEach: number;
}

const ROW = 4;
/** A cell, and its entry in the queue. */
const CELL_FLOATS = 9;

function readStrengths(nodes: PlacedNode[], strengths: Float32Array, rows: Float32Array): void {
  for (let at = 0; at < nodes.length; at++) rows[ROW * at + 3] = strengths[nodes[at].index];
}

/** False, with nothing changed, if the tree needs more room. */
function tryTick(charge: Charge, alpha: number): boolean {
  const { nodes, dim, strengths } = charge;
  const count = nodes.length;
  const cellRoom = 64 + charge.cellsEach * count;
  const workspaceFloats = (ROW + 1) * (count + 16) + CELL_FLOATS * cellRoom + 8;
  const memory = memoryFor(2 * ROW * count + workspaceFloats);
  const rows = memory.floats(ROW * count).fill(0);
  const forces = memory.floats(ROW * count);
  readPlaces(nodes, dim, 0, rows, ROW);
  readStrengths(nodes, strengths, rows);

  const { words, floats } = memory.pack;
  const record = memory.floats(ChargeCall.byteLength / 4).byteOffset;
  words[(record + ChargeCall.dim) >> 2] = dim;
  words[(record + ChargeCall.rows) >> 2] = rows.byteOffset;
  words[(record + ChargeCall.forces) >> 2] = forces.byteOffset;
  words[(record + ChargeCall.workspace) >> 2] = memory.floats(workspaceFloats).byteOffset;
  words[(record + ChargeCall.cellRoom) >> 2] = cellRoom;
  floats[(record + ChargeCall.thetaSquared) >> 2] = charge.thetaSquared || 0;
  floats[(record + ChargeCall.minSquared) >> 2] = charge.minSquared || 0;
  floats[(record + ChargeCall.maxSquared) >> 2] = charge.maxSquared;
  const hadRoom = memory.pack.load('forceManyBody', d3Code).chargeForces(record, count) !== 0;
  if (hadRoom) addToVelocities(nodes, dim, forces, ROW, alpha);
  return hadRoom;
}

/** As d3's: every node draws or repels every other. @public */
export function forceManyBody<Node extends SimulationNodeDatum>(): ForceManyBody<Node> {
  const charge: Charge = {
    nodes: [],
    dim: 2,
    strengths: new Float32Array(0),
    thetaSquared: 0.81,
    minSquared: 1,
    maxSquared: Infinity,
    cellsEach: 2,
  };
  let strength = accessorOf<PlacedNode>(-30);

  function force(alpha: number): void {
    while (charge.nodes.length > 0 && !tryTick(charge, alpha)) charge.cellsEach *= 2;
  }

  const squared = (key: 'thetaSquared' | 'minSquared' | 'maxSquared'): unknown =>
    setting(
      force,
      () => Math.sqrt(charge[key]),
      (value: number) => (charge[key] = value * value),
    );

  return Object.assign(force, {
    initialize(nodes: PlacedNode[], ...rest: unknown[]): void {
      charge.nodes = nodes;
      charge.dim = dimOf(rest);
      charge.strengths = valuesOfNodes(nodes, strength);
    },
    strength: setting(
      force,
      () => strength,
      (value) => {
        strength = accessorOf(value);
        charge.strengths = valuesOfNodes(charge.nodes, strength);
      },
    ),
    theta: squared('thetaSquared'),
    distanceMin: squared('minSquared'),
    distanceMax: squared('maxSquared'),
  }) as unknown as ForceManyBody<Node>;
}
