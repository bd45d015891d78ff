import { boxMesh, meshSurface, SoftBody, type Mesh, type Obstacle } from 'carom';
import * as THREE from 'three';
import { TEAL } from '../shell/colours';
import { LitView } from '../shell/lit-view';
import { Trace } from '../shell/plots';
import { DT, type Context, type Scene } from '../shell/scene';

export const title = 'Jelly';
export const about =
  "A Neo-Hookean solid of tetrahedra on a shaken plate. Grab it and pull. The body's position array is the geometry's own.";

const PLATE = 0.06;
const HEIGHT = 1.25;
const GRIP_RADIUS = 0.3;
const GRIP_STRENGTH = 1500;
const settings = { resolution: 9, modulus: 60, shake: 0.06 };

/** A box of tetrahedra, pressed into the shape of a fluted mould. */
function mould(side: number): Mesh {
  const mesh = boxMesh({ shape: [side, side - 1, side], min: [-1, 0, -1], max: [1, 1, 1] });
  const { position } = mesh;
  for (let at = 0; at < position.length; at += 3) {
    const [x, y, z] = position.subarray(at, at + 3);
    const radius = 0.72 - 0.25 * y * y;
    position.set(
      [
        radius * x * Math.sqrt(1 - 0.3 * z * z),
        PLATE + HEIGHT * y * (1 - 0.07 * (x * x + z * z)),
        radius * z * Math.sqrt(1 - 0.3 * x * x),
      ],
      at,
    );
  }
  return mesh;
}

export function create(context: Context): Scene {
  const mesh = mould(settings.resolution);
  const vertices = Array.from({ length: mesh.position.length / 3 }, (_, vertex) => vertex);
  const pinned = vertices.filter((vertex) => mesh.position[3 * vertex + 1] < PLATE + 1e-4);
  const obstacles: Obstacle[] = [{ type: 'plane', point: [0, 0, 0], normal: [0, 1, 0] }];
  const jelly = new SoftBody(context.pack, {
    ...mesh,
    youngsModulus: 1000 * settings.modulus,
    poissonRatio: 0.4,
    density: 1000,
    gravity: [0, -9.81, 0],
    pinned,
    obstacles,
  });

  const view = new LitView(
    context,
    jelly.position,
    meshSurface(mesh),
    new THREE.MeshPhysicalMaterial({
      color: 0xf2456f,
      emissive: 0x3a0614,
      roughness: 0.25,
      clearcoat: 1,
    }),
  );
  const plate = view.add(
    new THREE.CylinderGeometry(1.1, 0.95, PLATE, 48).translate(0, PLATE / 2, 0),
    new THREE.MeshStandardMaterial({ color: 0xdfe7ef, roughness: 0.4 }),
  );
  context.controls
    .add(settings, 'resolution', [7, 9, 13])
    .name('vertices a side')
    .onChange(context.restart);
  context.controls
    .add(settings, 'modulus', 30, 300, 5)
    .name('stiffness, kPa')
    .onFinishChange(context.restart);
  context.controls.add(settings, 'shake', 0, 0.15, 0.01).name('shake, m');
  const trace = new Trace(context, {
    title: 'Newton iterations over time (s)',
    series: [{ stroke: TEAL }],
  });

  const pull = new THREE.Vector3();
  const rest = (vertex: number): THREE.Vector3 =>
    new THREE.Vector3().fromArray(mesh.position, 3 * vertex);
  /** A spring from the pointer, spread over the vertices near the one that it holds. */
  function grip(): void {
    jelly.force.fill(0);
    if (!view.grab) return;
    const { vertex: held, target } = view.grab;
    const middle = rest(held);
    pull
      .fromArray(jelly.position, 3 * held)
      .subVectors(target, pull)
      .clampLength(0, 0.25);
    for (const vertex of vertices) {
      const weight = Math.max(0, 1 - rest(vertex).distanceTo(middle) / GRIP_RADIUS);
      if (weight > 0)
        pull
          .clone()
          .multiplyScalar(GRIP_STRENGTH * weight * jelly.mass[vertex])
          .toArray(jelly.force, 3 * vertex);
    }
  }

  let time = 0;
  return {
    step() {
      time += DT;
      const reach = settings.shake * Math.min(time, 1);
      plate.position.set(reach * Math.sin(5.2 * time), 0, reach * Math.sin(3.9 * time));
      pinned.forEach((vertex, pin) =>
        rest(vertex)
          .add(plate.position)
          .toArray(jelly.pinTargets, 3 * pin),
      );
      grip();
      trace.add(time, jelly.step(DT).iterations);
    },

    draw() {
      view.draw();
      trace.draw();
    },
  };
}
