import * as THREE from 'three';
import uPlot from 'uplot';
import { AMBER, TEAL } from '../../shell/colours';
import { createRenderer } from '../../shell/lit-view';
import { createPlot, Trace } from '../../shell/plots';
import { DT, type Context, type Scene } from '../../shell/scene';
import { Gas, RADIUS, SPEED } from './gas';

export const title = 'Gas';
export const about =
  'The discs start at one speed and relax to the Maxwell distribution, while the energy stays put. Under gravity they warm up as they fall, and settle into an atmosphere.';

const STEPS_BETWEEN_PLOTS = 5;
const settings = { count: 10_000, gravity: false };

/** Round points, coloured by speed, drawn straight from the system's arrays. */
const discMaterial = (): THREE.ShaderMaterial =>
  new THREE.ShaderMaterial({
    uniforms: { scale: { value: new THREE.Vector2() }, size: { value: 1 } },
    vertexShader: `
      attribute vec2 velocity;
      uniform vec2 scale;
      uniform float size;
      varying vec3 colour;
      void main() {
        float heat = length(velocity) / ${SPEED.toFixed(1)};
        colour = mix(vec3(.2, .36, .66), vec3(.22, .84, .74), smoothstep(0., .9, heat));
        colour = mix(colour, vec3(1., .84, .4), smoothstep(.9, 1.5, heat));
        colour = mix(colour, vec3(1., .35, .47), smoothstep(1.5, 2.1, heat));
        gl_Position = vec4(position.xy * scale, 0., 1.);
        gl_PointSize = max(size, 1.);
      }`,
    fragmentShader: `
      uniform float size;
      varying vec3 colour;
      void main() {
        if (size > 2.5 && length(gl_PointCoord - .5) > .5) discard;
        gl_FragColor = vec4(colour, 1.);
      }`,
  });

/** Returns what draws the discs. */
function createPainter(context: Context, { balls, half }: Gas): () => void {
  const { renderer, fit } = createRenderer(context, false);
  const geometry = new THREE.BufferGeometry();
  geometry.boundingSphere = new THREE.Sphere();
  for (const name of ['position', 'velocity'] as const) {
    const attribute = new THREE.BufferAttribute(balls[name], 2);
    geometry.setAttribute(name, attribute.setUsage(THREE.DynamicDrawUsage));
  }
  const material = discMaterial();
  const points = new THREE.Points(geometry, material);
  points.frustumCulled = false;
  const camera = new THREE.Camera();

  return () => {
    const aspect = fit();
    const scale = (0.96 / half) * Math.min(1, aspect);
    material.uniforms.scale.value.set(scale / aspect, scale);
    material.uniforms.size.value = RADIUS * scale * renderer.domElement.height;
    geometry.attributes.position.needsUpdate = true;
    geometry.attributes.velocity.needsUpdate = true;
    renderer.render(points, camera);
  };
}

/** Returns what brings the plots up to a time. */
function createPlotter(context: Context, gas: Gas): (time: number) => void {
  const bars = uPlot.paths.bars?.({ size: [0.85] });
  const histogram = createPlot(context, {
    title: 'Share of discs by speed (m/s)',
    series: [
      { label: 'now', stroke: TEAL, fill: `${TEAL}66`, width: 0, paths: bars },
      { label: 'Maxwell', stroke: AMBER },
    ],
    height: 150,
  });
  const series = [
    { label: 'kinetic', stroke: TEAL },
    { label: 'total', stroke: AMBER },
  ];
  const energy = new Trace(context, { title: 'Energy a disc (J) over time (s)', series }, 200);

  return (time) => {
    const { speeds, shares, expected } = gas.histogram();
    histogram.setData([speeds, shares, expected]);
    const { kinetic, total } = gas.energy();
    energy.add(time, kinetic, total);
    energy.draw();
  };
}

export function create(context: Context): Scene {
  const gas = new Gas(context.pack, settings.count);
  gas.setGravity(settings.gravity);
  context.controls
    .add(settings, 'count', [1000, 3000, 10_000, 30_000, 100_000])
    .name('discs')
    .onChange(context.restart);

  const paint = createPainter(context, gas);
  const plot = createPlotter(context, gas);
  const note = Object.assign(document.createElement('p'), { id: 'jump', role: 'status' });
  context.plots.append(note);
  context.controls.add(settings, 'gravity').onChange((isOn: boolean) => {
    const jump = gas.setGravity(isOn).toFixed(1);
    note.textContent = `The total includes potential energy, from the middle of the box. Switching gravity ${isOn ? 'on' : 'off'} changed that by ${jump} J a disc.`;
  });
  let steps = 0;
  let plottedAt = -Infinity;

  return {
    step() {
      gas.balls.step(DT);
      steps++;
    },

    draw() {
      paint();
      if (steps - plottedAt < STEPS_BETWEEN_PLOTS) return;
      plot(steps * DT);
      plottedAt = steps;
    },
  };
}
