import { Balls } from 'carom';
import * as THREE from 'three';
import uPlot from 'uplot';
import { AMBER, TEAL } from '../shell/colours';
import { createRenderer } from '../shell/lit-view';
import { createPlot, Trace } from '../shell/plots';
import { DT, type Context, type Scene } from '../shell/scene';

export const title = 'Gas';
export const about =
  'The discs start at one speed and relax to the Maxwell distribution, while the energy stays put. Gravity, with lossy impacts, turns them into a pile.';

const RADIUS = 0.5;
const SPEED = 6;
const AREA_SHARE = 0.25;
const BINS = 30;
const TOP_SPEED = 3 * SPEED;
const settings = { count: 10_000, gravity: false };

/** Round points, coloured by speed, drawn straight from the system's arrays. */
const discMaterial = (): THREE.ShaderMaterial =>
  new THREE.ShaderMaterial({
    uniforms: { scale: { value: new THREE.Vector2() }, size: { value: 1 } },
    vertexShader: `attribute vec2 velocity; uniform vec2 scale; uniform float size; varying vec3 colour;
    void main() {
      float heat = length(velocity) / ${SPEED.toFixed(1)};
      colour = mix(mix(mix(vec3(.2, .36, .66), vec3(.22, .84, .74), smoothstep(0., .9, heat)), vec3(1., .84, .4), smoothstep(.9, 1.5, heat)), vec3(1., .35, .47), smoothstep(1.5, 2.1, heat));
      gl_Position = vec4(position.xy * scale, 0., 1.);
      gl_PointSize = max(size, 1.);
    }`,
    fragmentShader: `uniform float size; varying vec3 colour;
    void main() { if (size > 2.5 && length(gl_PointCoord - .5) > .5) discard; gl_FragColor = vec4(colour, 1.); }`,
  });

export function create(context: Context): Scene {
  const { count } = settings;
  const side = Math.ceil(Math.sqrt(count));
  const pitch = RADIUS * Math.sqrt(Math.PI / AREA_SHARE);
  const half = (side * pitch) / 2;
  const geometry = new THREE.BufferGeometry();
  const material = discMaterial();
  geometry.boundingSphere = new THREE.Sphere();

  function build(position: Float32Array, velocity: Float32Array): Balls {
    const built = new Balls(context.pack, {
      dim: 2,
      position,
      velocity,
      radius: RADIUS,
      mass: 1,
      restitution: settings.gravity ? 0.3 : 1,
      gravity: [0, settings.gravity ? -9.81 : 0],
      bounds: { min: [-half, -half], max: [half, half] },
    });
    geometry.dispose();
    for (const name of ['position', 'velocity'] as const)
      geometry.setAttribute(
        name,
        new THREE.BufferAttribute(built[name], 2).setUsage(THREE.DynamicDrawUsage),
      );
    return built;
  }
  const position = new Float32Array(2 * count);
  const velocity = new Float32Array(2 * count);
  for (let ball = 0; ball < count; ball++) {
    const heading = 2 * Math.PI * Math.random();
    position.set(
      [((ball % side) + 0.5) * pitch - half, (Math.floor(ball / side) + 0.5) * pitch - half],
      2 * ball,
    );
    velocity.set([SPEED * Math.cos(heading), SPEED * Math.sin(heading)], 2 * ball);
  }
  let balls = build(position, velocity);
  let steps = 0;

  context.controls
    .add(settings, 'count', [1000, 3000, 10_000, 30_000, 100_000])
    .name('discs')
    .onChange(context.restart);
  context.controls.add(settings, 'gravity').onChange(() => {
    const state = [balls.position.slice(), balls.velocity.slice()] as const;
    balls.dispose();
    balls = build(...state);
  });

  const { renderer, fit } = createRenderer(context, false);
  const camera = new THREE.Camera();
  const points = Object.assign(new THREE.Points(geometry, material), { frustumCulled: false });
  const histogram = createPlot(context, {
    title: 'Share of discs by speed (m/s)',
    series: [
      {
        label: 'now',
        stroke: TEAL,
        fill: `${TEAL}66`,
        width: 0,
        paths: uPlot.paths.bars?.({ size: [0.85] }),
      },
      { label: 'Maxwell', stroke: AMBER },
    ],
    height: 150,
  });
  const energy = new Trace(
    context,
    { title: 'Kinetic energy a disc (J) over time (s)', series: [{ stroke: TEAL }] },
    200,
  );
  const speeds = Array.from({ length: BINS }, (_, bin) => ((bin + 0.5) * TOP_SPEED) / BINS);
  let plottedAt = -Infinity;

  function plot(): void {
    const shares = speeds.map(() => 0);
    const kinetic = balls.energy().kinetic / count;
    const { velocity: live } = balls;
    for (let at = 0; at < 2 * count; at += 2) {
      const bin = Math.floor(
        (Math.sqrt(live[at] * live[at] + live[at + 1] * live[at + 1]) * BINS) / TOP_SPEED,
      );
      if (bin < BINS) shares[bin] += 1 / count;
    }
    const below = (speed: number): number => 1 - Math.exp((-speed * speed) / (2 * kinetic + 1e-12));
    const reach = TOP_SPEED / BINS / 2;
    histogram.setData([
      speeds,
      shares,
      speeds.map((speed) => below(speed + reach) - below(speed - reach)),
    ]);
    energy.add(steps * DT, kinetic);
    energy.draw();
    plottedAt = steps;
  }

  return {
    step() {
      balls.step(DT);
      steps++;
    },

    draw() {
      const aspect = fit();
      const scale = (0.96 / half) * Math.min(1, aspect);
      material.uniforms.scale.value.set(scale / aspect, scale);
      material.uniforms.size.value = RADIUS * scale * renderer.domElement.height;
      geometry.attributes.position.needsUpdate = geometry.attributes.velocity.needsUpdate = true;
      renderer.render(points, camera);
      if (steps - plottedAt >= 5) plot();
    },
  };
}
