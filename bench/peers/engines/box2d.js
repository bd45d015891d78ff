// Box2D v3, SIMD ("deluxe") build, one thread.

/** @import { Options, Box, RigidScene, RigidWorld } from '../types.js' */
/** @typedef {Awaited<ReturnType<typeof import('box2d3-wasm')>>} Box2D */
/** @typedef {ReturnType<Box2D['b2CreateBody']>} BodyId */

/** @returns {Promise<Box2D>} */
export const load = async () => (await import('box2d3-wasm')).default({ pthreadCount: 0 });

/** @type {(box2d: Box2D, scene: RigidScene, options: Options) => RigidWorld} */
export function rigid(box2d, scene, { substeps = 4, hertz = 30 }) {
  /** @type {(xy: number[]) => InstanceType<Box2D['b2Vec2']>} */
  const vec = ([x, y]) => new box2d.b2Vec2(x, y);
  const world = box2d.b2CreateWorld(
    Object.assign(box2d.b2DefaultWorldDef(), {
      gravity: vec([0, scene.gravity]),
      enableSleep: false,
      restitutionThreshold: 0,
      contactHertz: hertz,
    }),
  );
  const shape = Object.assign(box2d.b2DefaultShapeDef(), { density: 1 });
  shape.material.friction = scene.friction ?? 0;
  shape.material.restitution = scene.restitution;
  /** @type {(id: BodyId, box: Box) => ReturnType<Box2D['b2CreatePolygonShape']>} */
  const addBox = (id, { center, half }) =>
    box2d.b2CreatePolygonShape(
      id,
      shape,
      box2d.b2MakeOffsetBox(half[0], half[1], vec(center), box2d.b2MakeRot(0)),
    );
  const def = Object.assign(box2d.b2DefaultBodyDef(), {
    type: box2d.b2BodyType.b2_dynamicBody,
    allowFastRotation: true,
  });
  const ids = scene.bodies.map(({ position, velocity, angle = 0, spin = 0, radius, boxes }) => {
    const rotation = Object.assign(box2d.b2MakeRot(0), { c: Math.cos(angle), s: Math.sin(angle) });
    const id = box2d.b2CreateBody(
      world,
      Object.assign(def, {
        position: vec(position),
        linearVelocity: vec(velocity),
        rotation,
        angularVelocity: spin,
      }),
    );
    if (radius)
      box2d.b2CreateCircleShape(
        id,
        shape,
        Object.assign(new box2d.b2Circle(), { center: vec([0, 0]), radius }),
      );
    boxes?.forEach((box) => addBox(id, box));
    // Adding off-centre shapes moves the centre of mass, so set the velocity last.
    box2d.b2Body_SetLinearVelocity(id, vec(velocity));
    return id;
  });
  const turning = scene.turnRate && {
    type: box2d.b2BodyType.b2_kinematicBody,
    angularVelocity: scene.turnRate,
  };
  const ground = box2d.b2CreateBody(world, Object.assign(box2d.b2DefaultBodyDef(), turning));
  for (const wall of scene.walls) addBox(ground, wall);

  const { stride } = scene;
  return {
    step: () => box2d.b2World_Step(world, scene.dt, substeps),
    // Undocumented: the events struct points at an array of 8-word records, [userData, x, y, cos,
    // sin, body index + 1, ...].
    read(out) {
      const events = box2d.b2World_GetBodyEvents(world);
      const floats = new Float32Array(box2d.HEAPU8.buffer);
      const words = box2d.HEAPU32;
      const first = words[Reflect.get(events, '$$').ptr / 4] / 4;
      const end = first + 8 * events.moveCount;
      for (let record = first; record < end; record += 8) {
        const body = words[record + 5] - 1;
        // Walls that turn are a body too.
        if (body === ids.length) continue;
        out[stride * body] = floats[record + 1];
        out[stride * body + 1] = floats[record + 2];
        if (stride === 3)
          out[stride * body + 2] = Math.atan2(floats[record + 4], floats[record + 3]);
      }
      events.delete();
    },
    readByGetters(out) {
      ids.forEach((id, i) => {
        const p = box2d.b2Body_GetPosition(id);
        out[i * stride] = p.x;
        out[i * stride + 1] = p.y;
        p.delete();
        if (stride === 3) {
          const q = box2d.b2Body_GetRotation(id);
          out[i * stride + 2] = Math.atan2(q.s, q.c);
          q.delete();
        }
      });
    },
    velocities: () =>
      ids.map((id) => {
        const { x, y } = box2d.b2Body_GetLinearVelocity(id);
        return { velocity: [x, y], spin: box2d.b2Body_GetAngularVelocity(id) };
      }),
  };
}
