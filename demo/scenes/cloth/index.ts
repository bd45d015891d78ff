import * as THREE from 'three';
import { LitView } from '../../shell/lit-view';
import type { Context, Scene } from '../../shell/scene';
import { Knife } from './knife';
import { BALL_RADIUS, Sheet } from './sheet';

export const title = 'Cloth';
export const about =
  'A sheet of rods and springs in the wind, which never passes through itself. Grab it anywhere, or take the knife and draw across it.';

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
  const sheet = new Sheet(context.pack, settings);
  const { cloth, mesh } = sheet;

  const view = new LitView(
    context,
    cloth.position,
    mesh.triangles,
    new THREE.MeshStandardMaterial({ map: stripes(), roughness: 0.8, side: THREE.DoubleSide }),
  );
  view.geometry.setAttribute('uv', new THREE.BufferAttribute(mesh.uv, 2));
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
  const knife = new Knife(cloth, mesh.springs, view.camera);
  function cut(): void {
    if (!knife.follow(view.stroke)) return;
    cutsNote.textContent = `${knife.cutCount} springs cut`;
    view.setTriangles(cloth.triangles);
  }
  view.onStroke = { isOn: () => settings.tool === 'knife', draw: cut };

  return {
    step() {
      sheet.step(view.grab);
      cut();
    },

    draw() {
      ball.position.copy(sheet.ball.center);
      view.draw();
    },
  };
}
