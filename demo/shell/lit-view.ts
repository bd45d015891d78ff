import { vertexNormals } from 'carom';
import * as THREE from 'three';
import { onDrag } from './pointer';
import type { Context } from './scene';

/** The share of the view, from its middle to its edge, that a landmark may use. */
const LANDMARK_ROOM = 0.96;

/** A renderer that fills the stage and ends with the scene. */
export function createRenderer(
  { stage, signal }: Context,
  antialias: boolean,
): { renderer: THREE.WebGLRenderer; fit(): number } {
  const renderer = new THREE.WebGLRenderer({ antialias, alpha: true });
  const size = new THREE.Vector2();
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  stage.append(renderer.domElement);
  signal.addEventListener('abort', () => {
    renderer.dispose();
    renderer.forceContextLoss();
  });
  /** Follows the stage's size, and returns its aspect. */
  function fit(): number {
    renderer.getSize(size);
    if (size.x !== stage.clientWidth || size.y !== stage.clientHeight)
      renderer.setSize(stage.clientWidth, stage.clientHeight, false);
    return stage.clientWidth / stage.clientHeight;
  }
  return { renderer, fit };
}

/** A lit three.js scene with a floor at y = 0 and one deforming surface that can be grabbed. */
export class LitView {
  readonly scene = new THREE.Scene();
  /** The vertex that the pointer holds, and where it wants it. */
  grab: { vertex: number; target: THREE.Vector3 } | undefined;
  /** While it is on, a drag draws a stroke and grabs nothing. `draw` is told of each change. */
  onStroke: { isOn(): boolean; draw(): void } | undefined;
  /** The tip of the stroke that is being drawn, from −1 to 1 across the view. */
  stroke: THREE.Vector2 | undefined;
  /** The camera zooms out until these points are in view. */
  readonly landmarks: THREE.Vector3[] = [];
  readonly camera = new THREE.PerspectiveCamera(35, 1, 0.1, 50);
  private readonly output: ReturnType<typeof createRenderer>;
  private readonly surface: THREE.Mesh;
  private readonly normal: Float32Array;

  /** `position` is the system's live array, and becomes the attribute's own. */
  constructor(
    context: Context,
    private readonly position: Float32Array,
    private triangles: Uint32Array,
    material: THREE.Material,
  ) {
    this.output = createRenderer(context, true);
    this.output.renderer.shadowMap.enabled = true;
    this.camera.position.set(2, 2.2, 3.9);
    this.camera.lookAt(0, 0.9, 0);
    this.camera.updateMatrixWorld();
    this.light();

    this.normal = new Float32Array(position.length);
    const geometry = new THREE.BufferGeometry().setIndex(new THREE.BufferAttribute(triangles, 1));
    geometry.setAttribute(
      'position',
      new THREE.BufferAttribute(position, 3).setUsage(THREE.DynamicDrawUsage),
    );
    geometry.setAttribute(
      'normal',
      new THREE.BufferAttribute(this.normal, 3).setUsage(THREE.DynamicDrawUsage),
    );
    this.surface = this.add(geometry, material);
    Object.assign(this.surface, { frustumCulled: false, receiveShadow: false });
    this.allowGrabbing();
  }

  get geometry(): THREE.BufferGeometry {
    return this.surface.geometry;
  }

  /** Draws only these triangles, which are no more than there were at first. */
  setTriangles(triangles: Uint32Array): void {
    this.triangles = triangles;
    this.geometry.index!.set(triangles).needsUpdate = true;
    this.geometry.setDrawRange(0, triangles.length);
  }

  add(geometry: THREE.BufferGeometry, material: THREE.Material): THREE.Mesh {
    const mesh = Object.assign(new THREE.Mesh(geometry, material), {
      castShadow: true,
      receiveShadow: true,
    });
    this.scene.add(mesh);
    return mesh;
  }

  draw(): void {
    vertexNormals({ position: this.position, triangles: this.triangles, out: this.normal });
    this.geometry.attributes.position.needsUpdate =
      this.geometry.attributes.normal.needsUpdate = true;
    this.fitCamera();
    this.output.renderer.render(this.scene, this.camera);
  }

  private fitCamera(): void {
    const { camera } = this;
    camera.aspect = this.output.fit();
    camera.zoom = Math.min(1, camera.aspect);
    camera.updateProjectionMatrix();
    const seen = this.landmarks.map((point) => point.clone().project(camera));
    const farthest = Math.max(0, ...seen.flatMap(({ x, y }) => [Math.abs(x), Math.abs(y)]));
    camera.zoom *= Math.min(1, LANDMARK_ROOM / farthest);
    camera.updateProjectionMatrix();
  }

  private light(): void {
    const sun = Object.assign(new THREE.DirectionalLight(0xfff1dd, 2.6), { castShadow: true });
    sun.position.set(-1, 3.5, 5);
    Object.assign(sun.shadow, { normalBias: 0.03, radius: 3 }).mapSize.set(1024, 1024);
    Object.assign(sun.shadow.camera, { left: -2.6, right: 2.6, top: 2.6, bottom: -2.6, far: 12 });
    this.scene.add(sun, new THREE.HemisphereLight(0xbcd7ff, 0x2a3442, 1.3));
    this.add(
      new THREE.CircleGeometry(2.2, 64).rotateX(-Math.PI / 2),
      new THREE.MeshLambertMaterial({ color: 0x27364a }),
    ).castShadow = false;
  }

  private allowGrabbing(): void {
    const caster = new THREE.Raycaster();
    const plane = new THREE.Plane();
    const canvas = this.output.renderer.domElement;
    const locate = ({ offsetX, offsetY }: PointerEvent): THREE.Vector2 =>
      new THREE.Vector2(
        (2 * offsetX) / canvas.clientWidth - 1,
        1 - (2 * offsetY) / canvas.clientHeight,
      );
    const drawTo = (tip: THREE.Vector2 | undefined): void => {
      this.stroke = tip;
      this.onStroke?.draw();
    };
    onDrag(canvas, locate, {
      down: (point) => {
        if (this.onStroke?.isOn()) return drawTo(point);
        caster.setFromCamera(point, this.camera);
        this.geometry.computeBoundingSphere();
        const vertex = caster.intersectObject(this.surface)[0]?.face?.a;
        if (vertex === undefined) return false;
        this.grab = { vertex, target: new THREE.Vector3().fromArray(this.position, 3 * vertex) };
        plane.setFromNormalAndCoplanarPoint(
          this.camera.getWorldDirection(new THREE.Vector3()),
          this.grab.target,
        );
      },
      move: (point) => {
        if (!this.grab) return drawTo(point);
        caster.setFromCamera(point, this.camera);
        caster.ray
          .intersectPlane(plane, this.grab.target)
          ?.clamp(new THREE.Vector3(-2, 0.05, -2), new THREE.Vector3(2, 3, 2));
      },
      up: () => {
        this.grab = undefined;
        drawTo(undefined);
      },
    });
  }
}
