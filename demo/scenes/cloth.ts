import { clothMesh, SpringNetwork, type Obstacle } from 'carom';
import * as THREE from 'three';
import { LitView } from '../shell/lit-view';
import { DT, type Context, type Scene } from '../shell/scene';
import { Knife } from './knife';

export const title = 'Cloth';
export const about =
  'A sheet of rods and springs in the wind, which never passes through itself. Grab it anywhere, or take the knife and draw across it.';

const SIZE = 1.6;
const TOP = 1.85;
const WEIGHT = 0.5;
const BALL_RADIUS = 0.4;
const FASTEST_PULL = 6;
/** Unseen walls keep what blows loose over the floor. */
const ROOM = [1.1, 1.2, 1.1];
const settings = { resolution: 40, wind: 2, pinned: true, selfCollision: true, tool: 'hand' };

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
  const spacing = SIZE / (side - 1);
  const corners = [0, side - 1];
  const center = [0, 0.75, 0];
  const { uv, ...sheet } = clothMesh({
    shape: [side, side],
    origin: [-SIZE / 2, TOP, -0.6],
    across: [SIZE, 0, 0],
    down: [0, 0, SIZE],
    shear: 10,
    bend: 1,
  });
  const radius = 0.4 * spacing;
  const obstacles: Obstacle[] = [
    // The ball is drawn as much larger as the cloth is thick, so that the two seem to touch.
    { type: 'sphere', center, radius: BALL_RADIUS - radius / 2, kinematic: true },
    { type: 'box', center: [0, ROOM[1] - radius / 2, 0], halfExtents: ROOM, inside: true },
  ];
  const cloth = new SpringNetwork(context.pack, {
    ...sheet,
    mass: WEIGHT / side ** 2,
    gravity: [0, -9.81, 0],
    airDensity: 1.2,
    selfCollision: settings.selfCollision,
    obstacles,
    radius,
    friction: 0.4,
    substeps: Math.round(side / 3),
  });

  const view = new LitView(
    context,
    cloth.position,
    sheet.triangles,
    new THREE.MeshStandardMaterial({ map: stripes(), roughness: 0.8, side: THREE.DoubleSide }),
  );
  view.geometry.setAttribute('uv', new THREE.BufferAttribute(uv, 2));
  const ball = view.add(
    new THREE.SphereGeometry(BALL_RADIUS, 40, 24),
    new THREE.MeshStandardMaterial({ color: 0xffb454, roughness: 0.35 }),
  );

  const { controls, restart } = context;
  controls.add(settings, 'tool', ['hand', 'knife']);
  controls.add(settings, 'resolution', [24, 40, 64]).name('particles a side').onChange(restart);
  controls.add(settings, 'wind', 0, 15, 0.1).name('wind, m/s');
  controls.add(settings, 'pinned').name('pin the corners');
  controls.add(settings, 'selfCollision').name('self-collision').onChange(restart);

  const cutsNote = context.plots.appendChild(document.createElement('p'));
  cutsNote.id = 'cuts';
  let cutCount = 0;
  const knife = new Knife(cloth, sheet.springs);
  view.onStroke = {
    isOn: () => settings.tool === 'knife',
    draw(from, to) {
      cutCount += knife.cut(from, to);
      cutsNote.textContent = `${cutCount} springs cut`;
      view.setTriangles(cloth.triangles);
    },
  };

  let time = 0;
  let pins: number[] = [];
  const here = new THREE.Vector3();
  const pull = new THREE.Vector3();
  const moveTowards = (particle: number, target: THREE.Vector3): THREE.Vector3 =>
    here
      .fromArray(cloth.position, 3 * particle)
      .add(pull.subVectors(target, here).clampLength(0, FASTEST_PULL * DT));
  const homes = corners.map((corner) => new THREE.Vector3().fromArray(sheet.position, 3 * corner));
  const lowest = new THREE.Vector3(-ROOM[0], 0, -ROOM[2]).addScalar(radius);
  const highest = new THREE.Vector3(ROOM[0], 2 * ROOM[1], ROOM[2]).subScalar(2 * radius);

  function updatePins(): void {
    const { grab } = view;
    const wanted = [...(settings.pinned ? corners : []), ...(grab ? [grab.vertex] : [])];
    for (const particle of pins) if (!wanted.includes(particle)) cloth.unpin(particle);
    for (const particle of wanted) if (!pins.includes(particle)) cloth.pin(particle);
    pins = wanted;
    if (!grab) {
      // Corners that are pinned again go back to where they began.
      for (const [index, corner] of pins.entries())
        moveTowards(corner, homes[index]).toArray(cloth.position, 3 * corner);
      return;
    }
    const { vertex, target } = grab;
    moveTowards(vertex, target.clamp(lowest, highest));
    // Rods cannot stretch, so the hand stays within reach of the other pins.
    for (const corner of pins.filter((particle) => particle !== vertex)) {
      const reach = spacing * Math.hypot((vertex % side) - corner, Math.floor(vertex / side));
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
      const gust = settings.wind * (1 + 0.4 * Math.sin(2.1 * time) * Math.sin(0.9 * time));
      cloth.wind = [0.3 * gust * Math.sin(0.5 * time), 0, gust];
      updatePins();
      cloth.step(DT);
    },

    draw() {
      ball.position.fromArray(center);
      view.draw();
    },
  };
}
