import { clothMesh, SpringNetwork, type Obstacle } from 'carom';
import * as THREE from 'three';
import { LitView } from '../shell/lit-view';
import { DT, type Context, type Scene } from '../shell/scene';

export const title = 'Cloth';
export const about =
  "A sheet of rods and springs in the wind. Grab it anywhere. The network's position array is the geometry's own, so nothing is copied.";

const SIZE = 1.6;
const TOP = 1.85;
const WEIGHT = 0.5;
const BALL_RADIUS = 0.4;
const FASTEST_PULL = 6;
const settings = { resolution: 60, wind: 3, pinned: true };

function stripes(): THREE.Texture {
  const colours = [
    [55, 213, 189],
    [232, 240, 244],
    [55, 213, 189],
    [20, 120, 128],
  ];
  const texture = new THREE.DataTexture(
    Uint8Array.from(colours.flatMap((colour) => [...colour, 255])),
    colours.length,
    1,
  );
  texture.repeat.set(4, 1);
  return Object.assign(texture, {
    wrapS: THREE.RepeatWrapping,
    colorSpace: THREE.SRGBColorSpace,
    needsUpdate: true,
  });
}

export function create(context: Context): Scene {
  const side = settings.resolution;
  const mass = WEIGHT / side ** 2;
  const corners = [0, side - 1];
  const center = [0, 0.75, 0];
  const { triangles, uv, ...sheet } = clothMesh({
    shape: [side, side],
    origin: [-SIZE / 2, TOP, -0.6],
    across: [SIZE, 0, 0],
    down: [0, 0, SIZE],
    shear: 10,
    bend: 1,
  });
  const obstacles: Obstacle[] = [
    { type: 'sphere', center, radius: BALL_RADIUS },
    { type: 'plane', point: [0, 0, 0], normal: [0, 1, 0] },
  ];
  const cloth = new SpringNetwork(context.pack, {
    ...sheet,
    mass,
    drag: 0.6 * mass,
    gravity: [0, -9.81, 0],
    obstacles,
    radius: 0.012,
    friction: 0.4,
  });

  const view = new LitView(
    context,
    cloth.position,
    triangles,
    new THREE.MeshStandardMaterial({ map: stripes(), roughness: 0.8, side: THREE.DoubleSide }),
  );
  view.geometry.setAttribute('uv', new THREE.BufferAttribute(uv, 2));
  const ball = view.add(
    new THREE.SphereGeometry(BALL_RADIUS, 40, 24),
    new THREE.MeshStandardMaterial({ color: 0xffb454, roughness: 0.35 }),
  );

  context.controls
    .add(settings, 'resolution', [30, 60, 100])
    .name('particles a side')
    .onChange(context.restart);
  context.controls.add(settings, 'wind', 0, 12, 0.1).name('wind, m/s²');
  context.controls.add(settings, 'pinned').name('pin the corners');

  let time = 0;
  let pins: number[] = [];
  const here = new THREE.Vector3();
  const pull = new THREE.Vector3();
  function updatePins(): void {
    const wanted = [...(settings.pinned ? corners : []), ...(view.grab ? [view.grab.vertex] : [])];
    for (const particle of pins) if (!wanted.includes(particle)) cloth.unpin(particle);
    for (const particle of wanted) if (!pins.includes(particle)) cloth.pin(particle);
    pins = wanted;
    if (!view.grab) return;
    const { vertex, target } = view.grab;
    here
      .fromArray(cloth.position, 3 * vertex)
      .add(pull.subVectors(target, here).clampLength(0, FASTEST_PULL * DT));
    // Rods cannot stretch, so the hand stays within reach of the other pins.
    for (const corner of pins.filter((particle) => particle !== vertex)) {
      const reach =
        (SIZE / (side - 1)) * Math.hypot((vertex % side) - corner, Math.floor(vertex / side));
      here
        .sub(pull.fromArray(cloth.position, 3 * corner))
        .clampLength(0, reach)
        .add(pull);
    }
    here.toArray(cloth.position, 3 * vertex);
  }

  return {
    step() {
      time += DT;
      center[2] = 0.1 + 0.45 * Math.sin(0.7 * time);
      for (let column = 0; column < side; column++) {
        const gust =
          mass *
          settings.wind *
          (0.5 + Math.sin(2.1 * time + (5 * column) / side) * Math.sin(0.9 * time));
        for (let particle = column; particle < cloth.count; particle += side)
          cloth.force[3 * particle + 2] = gust;
      }
      updatePins();
      cloth.step(DT);
    },

    draw() {
      ball.position.fromArray(center);
      view.draw();
    },
  };
}
