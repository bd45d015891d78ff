import * as THREE from 'three';
import { TEAL } from '../shell/colours';
import { LitView } from '../shell/lit-view';
import { Trace } from '../shell/plots';
import { DT, type Context, type Scene } from '../shell/scene';
import { JellyTray, TRAY } from './jelly-tray';

export const title = 'Jellies';
export const about =
  'Four drawn meshes, each in a cage of tetrahedra. Grab one, and throw it at the others.';

const RIM = { width: 0.06, height: 0.1 };
const settings = { modulus: 100, damping: 2, friction: 0.4 };

/** A low rim shows where the tray's walls are. */
function addRim(view: LitView): void {
  const material = new THREE.MeshStandardMaterial({ color: 0x5d7089, roughness: 0.5 });
  for (let side = 0; side < 4; side++) {
    const bar = new THREE.BoxGeometry(2 * (TRAY.half + RIM.width), RIM.height, RIM.width)
      .translate(0, RIM.height / 2, TRAY.half + RIM.width / 2)
      .rotateY((side * Math.PI) / 2);
    view.add(bar, material);
    const corner = new THREE.Vector3(1, 0, 1).multiplyScalar(TRAY.half + RIM.width);
    view.landmarks.push(corner.applyAxisAngle(THREE.Object3D.DEFAULT_UP, (side * Math.PI) / 2));
  }
}

export function create(context: Context): Scene {
  const { controls, restart } = context;
  const tray = new JellyTray(context.pack, settings);
  tray.toss(1);
  const material = new THREE.MeshPhysicalMaterial({
    vertexColors: true,
    roughness: 0.25,
    clearcoat: 1,
  });
  const view = new LitView(context, tray.position, tray.triangles, material);
  view.geometry.setAttribute('color', new THREE.Float32BufferAttribute(tray.colors, 3));
  addRim(view);

  controls.add(settings, 'modulus', 50, 500, 10).name('stiffness, kPa').onFinishChange(restart);
  controls.add(settings, 'damping', 0, 30, 1).name('damping, ms').onFinishChange(restart);
  controls.add(settings, 'friction', 0, 1, 0.05).onFinishChange(restart);
  controls.add({ toss: () => tray.toss(4.5) }, 'toss').name('toss them together');
  const trace = new Trace(context, {
    title: 'Iterations over time (s)',
    series: [{ stroke: TEAL }],
  });

  let time = 0;
  let grab: LitView['grab'];
  return {
    step() {
      if (view.grab !== grab) {
        grab = view.grab;
        if (grab) tray.grab(grab.vertex);
        else tray.release();
      }
      if (grab) tray.drag(grab.target, DT);
      time += DT;
      trace.add(time, tray.body.step(DT).iterations);
    },

    draw() {
      tray.follow();
      view.draw();
      trace.draw();
    },
  };
}
