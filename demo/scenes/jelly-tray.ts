// The physics of the jelly scene: drawn shapes, their cages as one body, and a hand that holds it.
import { BoundSurface, SoftBody, tetrahedralize, weldMesh, type Mesh, type Pack } from 'carom';
import * as THREE from 'three';

/** From the middle of the tray to a wall, and its height, in m. */
export const TRAY = { half: 1.15, height: 2.6 };
const CELL = 0.27;
/** The hand holds the vertices this near, and keeps them this far from the walls. */
const GRIP_RADIUS = 0.25;
const CLEARANCE = 0.3;
/** In m/s. */
const HAND_SPEED = 7;
/** The hand stops when it meets this many times the weight of what it holds. */
const HAND_STRENGTH = 5;

/** A fluted mould, as a cook would turn it out. */
function pudding(): THREE.BufferGeometry {
  const outline = [
    [0, -0.3],
    [0.3, -0.3],
    [0.42, -0.28],
    [0.43, -0.2],
    [0.33, 0.2],
    [0.27, 0.29],
    [0.15, 0.3],
    [0, 0.28],
  ];
  const curve = new THREE.SplineCurve(outline.map(([x, y]) => new THREE.Vector2(x, y)));
  const geometry = new THREE.LatheGeometry(curve.getPoints(24), 64);
  const { position } = geometry.attributes;
  for (let vertex = 0; vertex < position.count; vertex++) {
    const [x, z] = [position.getX(vertex), position.getZ(vertex)];
    const flute = 1 + 0.06 * Math.cos(8 * Math.atan2(z, x));
    position.setX(vertex, flute * x).setZ(vertex, flute * z);
  }
  return geometry;
}

/** The matrix of a shape that starts at a place, turned about x and z. */
const poseAt = (place: number[], aboutX = 0, aboutZ = 0): THREE.Matrix4 =>
  new THREE.Matrix4()
    .makeRotationFromEuler(new THREE.Euler(aboutX, 0, aboutZ))
    .setPosition(new THREE.Vector3(...place));

const SHAPES = [
  { color: 0xf2456f, geometry: pudding(), matrix: poseAt([-0.6, 0.9, 0.6]) },
  {
    color: 0xffb454,
    geometry: new THREE.TorusGeometry(0.36, 0.16, 20, 48),
    matrix: poseAt([0.58, 1.2, 0.58], 1),
  },
  {
    color: 0x37d5bd,
    geometry: new THREE.SphereGeometry(0.33, 36, 24),
    matrix: poseAt([0.65, 0.8, -0.7]),
  },
  {
    color: 0x5aa9ff,
    geometry: new THREE.CapsuleGeometry(0.2, 0.6, 10, 24, 8),
    matrix: poseAt([-0.58, 1.6, -0.6], 0, 1),
  },
];

/** Several meshes as one, with the piece that each vertex came from. */
function join(meshes: { position: Float32Array; indices: Uint32Array }[]): {
  position: Float32Array;
  indices: Uint32Array;
  pieceOf: number[];
} {
  const pieceOf = meshes.flatMap(({ position }, piece) =>
    Array<number>(position.length / 3).fill(piece),
  );
  const indices = meshes.flatMap((mesh, piece) => {
    const first = pieceOf.indexOf(piece);
    return [...mesh.indices].map((vertex) => vertex + first);
  });
  const position = Float32Array.from(meshes.flatMap((mesh) => [...mesh.position]));
  return { position, indices: Uint32Array.from(indices), pieceOf };
}

const surfaces = SHAPES.map(({ geometry, matrix }) =>
  weldMesh({
    position: geometry.attributes.position,
    triangles: geometry.index,
    matrix,
    tolerance: 1e-4,
  }),
);
const DRAWN = join(surfaces.map(({ position, triangles }) => ({ position, indices: triangles })));
const CAGES = join(
  surfaces
    .map(({ position, triangles }) => tetrahedralize({ position, triangles, cellSize: CELL }))
    .map(({ position, elements }) => ({ position, indices: elements })),
);

export interface JellySettings {
  /** kPa. */
  modulus: number;
  /** ms. */
  damping: number;
  friction: number;
}

export class JellyTray {
  readonly body: SoftBody;
  /** The drawn mesh. `follow` moves it. */
  readonly position = DRAWN.position.slice();
  readonly triangles = DRAWN.indices;
  readonly colors = DRAWN.pieceOf.flatMap((piece) =>
    new THREE.Color(SHAPES[piece].color).toArray(),
  );
  readonly cage: Mesh = { dim: 3, position: CAGES.position, elements: CAGES.indices };
  private readonly surface: BoundSurface;
  /** The pinned vertices, and the drawn point that they carry. */
  private held: number[] = [];
  private readonly hand = new THREE.Vector3();
  private strength = 0;

  constructor(pack: Pack, { modulus, damping, friction }: JellySettings) {
    const { half, height } = TRAY;
    this.body = new SoftBody(pack, {
      ...this.cage,
      material: 'calibrated',
      youngsModulus: 1000 * modulus,
      poissonRatio: 0.4,
      density: 1000,
      damping: damping / 1000,
      friction,
      order: 2,
      selfCollision: true,
      gravity: [0, -9.81, 0],
      obstacles: [
        {
          type: 'box',
          center: [0, height / 2, 0],
          halfExtents: [half, height / 2, half],
          inside: true,
        },
      ],
    });
    this.surface = new BoundSurface(pack, { cage: this.cage, position: this.position });
  }

  follow(): void {
    this.surface.update({ cagePosition: this.body.position, position: this.position });
  }

  /** Sends each jelly towards the middle, and up by `lift` m/s. */
  toss(lift: number): void {
    SHAPES.forEach((_, piece) => {
      const vertices = this.verticesOf(piece);
      const { x, z } = vertices
        .reduce((sum, vertex) => sum.add(this.placeOf(vertex)), new THREE.Vector3())
        .divideScalar(vertices.length);
      for (const vertex of vertices) this.body.velocity.set([-2 * x, lift, -2 * z], 3 * vertex);
    });
  }

  /** Takes hold at a drawn vertex. */
  grab(drawn: number): void {
    this.release();
    this.hand.fromArray(this.position, 3 * drawn);
    const vertices = this.verticesOf(DRAWN.pieceOf[drawn]);
    const distanceOf = (vertex: number): number => this.placeOf(vertex).distanceTo(this.hand);
    const reach = Math.max(GRIP_RADIUS, Math.min(...vertices.map(distanceOf)));
    this.held = vertices.filter((vertex) => distanceOf(vertex) <= reach);
    this.strength =
      HAND_STRENGTH * 9.81 * vertices.reduce((sum, vertex) => sum + this.body.mass[vertex], 0);
    for (const vertex of this.held) this.body.pin(vertex);
  }

  /** Moves what is held towards a point, for the next `dt` seconds. */
  drag(target: THREE.Vector3, dt: number): void {
    const { body, hand } = this;
    const side = TRAY.half - CLEARANCE;
    const move = target
      .clone()
      .clamp(
        new THREE.Vector3(-side, CLEARANCE, -side),
        new THREE.Vector3(side, TRAY.height - CLEARANCE, side),
      )
      .sub(hand)
      .multiplyScalar(0.25)
      .clampLength(0, HAND_SPEED * dt);
    // A pin is infinitely strong, and would press one jelly through another.
    const pull = this.held.reduce(
      (sum, vertex) => sum.add(new THREE.Vector3(...body.forceOnPin(vertex))),
      new THREE.Vector3(),
    );
    const resistance = -pull.dot(move.clone().normalize()) / this.strength;
    move.multiplyScalar(THREE.MathUtils.clamp(1 - resistance, 0, 1));
    hand.add(move);
    for (const vertex of this.held)
      this.placeOf(vertex)
        .add(move)
        .toArray(body.position, 3 * vertex);
  }

  release(): void {
    for (const vertex of this.held) this.body.unpin(vertex);
    this.held = [];
  }

  private placeOf(vertex: number): THREE.Vector3 {
    return new THREE.Vector3().fromArray(this.body.position, 3 * vertex);
  }

  private verticesOf(piece: number): number[] {
    return [...CAGES.pieceOf.keys()].filter((vertex) => CAGES.pieceOf[vertex] === piece);
  }
}
