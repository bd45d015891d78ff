import { DiceTrays, type TrayDie } from 'carom';
import * as THREE from 'three';
import { dieMesh, placeMeshes } from '../../examples/dice-mesh.js';
import { AMBER, BLUE, ROSE, TEAL, TEXT } from '../shell/colours';
import { createRenderer } from '../shell/lit-view';
import { show } from '../shell/page';
import { clamp, onDrag } from '../shell/pointer';
import { DT, type Context, type Scene } from '../shell/scene';

export const title = 'Dice tray';
export const about =
  'Type a seed: it gives the same roll on every device. A chosen result tumbles along the same path. Drag to shake and tilt the tray.';

const HALF = [0.11, 0.05, 0.075];
/** The tray is closed, but only this much of its walls is drawn, in m. */
const RIM = 0.016;
const EDGES = { d4: 0.02, d6: 0.016, d8: 0.016, d10: 0.015, d12: 0.008, d20: 0.012 };
const SHAPES = Object.keys(EDGES) as (keyof typeof EDGES)[];
const COLOURS = [ROSE, TEXT, BLUE, '#c9a7ff', TEAL, AMBER];
/** In m, and in radians for each m. */
const FARTHEST_DRAG = 0.06;
const TILT = 10;
const settings = { seed: 'carom', count: 6, result: 'chance', restitution: 0.5, friction: 0.5 };

const tiltAt = ({ x, z }: THREE.Vector3): THREE.Quaternion =>
  new THREE.Quaternion().setFromEuler(new THREE.Euler(TILT * z, 0, -TILT * x));

function trayModel(): THREE.Group {
  const [x, y, z] = HALF;
  const thickness = 0.006;
  const part = (color: number, sides: number[], centre: number[]): THREE.Mesh => {
    const material = new THREE.MeshLambertMaterial({ color });
    const mesh = new THREE.Mesh(new THREE.BoxGeometry(...sides), material);
    mesh.position.fromArray(centre);
    return Object.assign(mesh, { receiveShadow: true });
  };
  const rims = [-1, 1].flatMap((side) => [
    part(0x6b4a32, [thickness, RIM, 2 * z], [side * (x + thickness / 2), RIM / 2 - y, 0]),
    part(
      0x6b4a32,
      [2 * (x + thickness), RIM, thickness],
      [0, RIM / 2 - y, side * (z + thickness / 2)],
    ),
  ]);
  const felt = part(0x14504a, [2 * x, thickness, 2 * z], [0, -y - thickness / 2, 0]);
  return new THREE.Group().add(felt, ...rims);
}

function lights(): THREE.Light[] {
  const sun = Object.assign(new THREE.DirectionalLight(0xfff1dd, 1.9), { castShadow: true });
  sun.position.set(-0.2, 0.5, 0.15);
  Object.assign(sun.shadow.camera, { left: -0.2, right: 0.2, top: 0.2, bottom: -0.2, near: 0.1 });
  Object.assign(sun.shadow, { radius: 2 }).mapSize.set(1024, 1024);
  return [sun, new THREE.HemisphereLight(0xdde8ff, 0x2a3442, 1.3)];
}

export function create(context: Context): Scene {
  const { controls, plots, restart } = context;
  const shapes = Array.from({ length: settings.count }, (_, die) => SHAPES[5 - (die % 6)]);
  const dice = shapes.map((shape): TrayDie => ({ shape, size: EDGES[shape], mass: 0.004 }));
  const system = new DiceTrays(context.pack, {
    trays: [{ halfExtents: HALF, dice }],
    gravity: [0, -9.81, 0],
    restitution: settings.restitution,
    friction: settings.friction,
  });

  const { renderer, fit } = createRenderer(context, true);
  renderer.shadowMap.enabled = true;
  const camera = new THREE.PerspectiveCamera(35, 1, 0.01, 2);
  camera.position.set(0, 0.3, 0.13);
  camera.lookAt(0, -HALF[1], 0);
  const tray = trayModel();
  const models = SHAPES.map((shape, kind) => dieMesh({ shape, size: EDGES[shape] }, COLOURS[kind]));
  const meshes = shapes.map((shape) =>
    Object.assign(models[SHAPES.indexOf(shape)].clone(), { castShadow: true }),
  );
  const scene = new THREE.Scene().add(tray, ...meshes, ...lights());
  plots.append(Object.assign(document.createElement('p'), { id: 'result', role: 'status' }));

  /** Of the tray, after the last step and before it. */
  const place = new THREE.Vector3();
  const lastPlace = new THREE.Vector3();
  function poseTray(): void {
    place.toArray(system.trayPosition);
    tiltAt(place).toArray(system.trayRotation);
  }

  function roll(): void {
    const faces = shapes.map(
      (shape) => ({ highest: Number(shape.slice(1)), ones: 1 })[settings.result],
    );
    lastPlace.copy(place.set(0, 0, 0));
    poseTray();
    system.roll(0, settings.seed, { faces, dt: DT });
  }

  const seedControl = controls.add(settings, 'seed').onChange(roll);
  const newSeed = (): void => void seedControl.setValue(Math.random().toString(36).slice(2, 8));
  controls.add({ newSeed }, 'newSeed').name('roll a new seed');
  controls.add(settings, 'result', ['chance', 'highest', 'ones']).onChange(roll);
  controls.add(settings, 'count', [1, 6, 12, 32]).name('dice').onChange(restart);
  controls.add(settings, 'restitution', 0, 0.8, 0.05).onFinishChange(restart);
  controls.add(settings, 'friction', 0.1, 1, 0.05).onFinishChange(restart);
  roll();

  const target = new THREE.Vector3();
  const move = new THREE.Vector3();
  let pressed = new THREE.Vector2();
  const canvas = renderer.domElement;
  onDrag(canvas, ({ offsetX, offsetY }) => new THREE.Vector2(offsetX, offsetY), {
    down: (point) => void (pressed = point),
    move(point) {
      const { x, y } = point.sub(pressed).multiplyScalar(0.25 / canvas.clientHeight);
      target.set(x, 0, y).clampLength(0, FARTHEST_DRAG);
    },
    up: () => void target.set(0, 0, 0),
  });

  function describe(): string {
    if (!dice.every((_, die) => system.isResting(die))) return 'Rolling…';
    const faces = dice.map((_, die) => system.faceUp(die));
    return `${faces.join(' + ')} = ${faces.reduce((sum, face) => sum + face)}`;
  }

  return {
    step() {
      lastPlace.copy(place);
      // The last of the way is taken at once, so that the tray stops and its dice can sleep.
      move.subVectors(target, place);
      if (move.length() < 1e-5) place.copy(target);
      else place.addScaledVector(move, 0.25);
      poseTray();
      system.step(DT);
    },

    draw(alpha) {
      tray.position.lerpVectors(lastPlace, place, alpha);
      tray.quaternion.copy(tiltAt(tray.position));
      placeMeshes(meshes, system, alpha);
      show('#result', describe());
      camera.aspect = fit();
      camera.zoom = clamp(camera.aspect / 1.25, 0.1, 1);
      camera.updateProjectionMatrix();
      renderer.render(scene, camera);
    },
  };
}
