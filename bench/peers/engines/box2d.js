// Box2D v3, SIMD ("deluxe") build, one thread.

/** @import { Options, Rect, RigidScene, RigidWorld } from '../types.js' */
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
  shape.material.friction = 0;
  shape.material.restitution = scene.e;
  /** @type {(id: BodyId, rect: Rect) => ReturnType<Box2D['b2CreatePolygonShape']>} */
  const addRect = (id, { c, h }) =>
    box2d.b2CreatePolygonShape(
      id,
      shape,
      box2d.b2MakeOffsetBox(h[0], h[1], vec(c), box2d.b2MakeRot(0)),
    );
  const def = Object.assign(box2d.b2DefaultBodyDef(), {
    type: box2d.b2BodyType.b2_dynamicBody,
    allowFastRotation: true,
  });
  const ids = scene.bodies.map(({ p, v, angle = 0, w = 0, radius, rects }) => {
    const rotation = Object.assign(box2d.b2MakeRot(0), { c: Math.cos(angle), s: Math.sin(angle) });
    const id = box2d.b2CreateBody(
      world,
      Object.assign(def, {
        position: vec(p),
        linearVelocity: vec(v),
        rotation,
        angularVelocity: w,
      }),
    );
    if (radius)
      box2d.b2CreateCircleShape(
        id,
        shape,
        Object.assign(new box2d.b2Circle(), { center: vec([0, 0]), radius }),
      );
    rects?.forEach((rect) => addRect(id, rect));
    // Adding off-centre shapes moves the centre of mass, so set the velocity last.
    box2d.b2Body_SetLinearVelocity(id, vec(v));
    return id;
  });
  const ground = box2d.b2CreateBody(world, box2d.b2DefaultBodyDef());
  for (const wall of scene.walls) addRect(ground, wall);

  const { stride } = scene;
  return {
    step: () => box2d.b2World_Step(world, scene.dt, substeps),
    // Undocumented: the events struct points at an array of 8-word records, [userData, x, y, cos,
    // sin, body index + 1, ...].
    read(out) {
      const events = box2d.b2World_GetBodyEvents(world);
      const f = new Float32Array(box2d.HEAPU8.buffer);
      const u = box2d.HEAPU32;
      for (let n = events.moveCount, at = u[events.$$.ptr >> 2] >> 2; n > 0; n--, at += 8) {
        const o = (u[at + 5] - 1) * stride;
        out[o] = f[at + 1];
        out[o + 1] = f[at + 2];
        if (stride === 3) out[o + 2] = Math.atan2(f[at + 4], f[at + 3]);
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
        return { v: [x, y], w: box2d.b2Body_GetAngularVelocity(id) };
      }),
  };
}
