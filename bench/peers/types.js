// The types that scenes, engines and measure.js share.

/**
 * A centre and half extents.
 * @typedef {{ c: number[], h: number[] }} Rect
 */

/** @typedef {{ p: number[], v: number[], radius: number }} Ball */
/**
 * @typedef {{ p: number[], v: number[], angle: number, w: number, mass: number, inertia: number,
 * rects: Rect[] }} Compound
 */
/** @typedef {{ p: number[], v: number[] } & Partial<Ball & Compound>} Body */
/** @typedef {{ v: number[], w?: number }} Velocity */

/**
 * Each engine reads those that it knows.
 * @typedef {object} Options
 * @property {number} [dim]
 * @property {number} [threads]
 * @property {number} [substeps]
 * @property {number} [hertz]
 * @property {number} [tethers]
 * @property {number} [fem]
 */

/**
 * One scene in one engine.
 * @typedef {object} World
 * @property {Promise<void>} [ready]
 * @property {() => void} step
 * @property {(out: Float32Array) => void} read
 * @property {(out: Float32Array) => void} [readByGetters]
 */
/** @typedef {World & { velocities: () => Velocity[] }} RigidWorld */

/**
 * @template {World} [W=World]
 * @typedef {object} Scene
 * @property {'rigid' | 'cloth' | 'soft'} kind The engine's function that builds it.
 * @property {number} [dim]
 * @property {number} count
 * @property {number} stride Floats of state for each of `count`.
 * @property {number} dt
 * @property {number} steps
 * @property {number} gravity
 * @property {(x: Float32Array) => void} [sample]
 * @property {(x: Float32Array, world: W) => Record<string, number | string>} score
 */

/**
 * @template {Body} [B=Body]
 * @typedef {Scene<RigidWorld> & { dim: number, e: number, walls: Rect[], bodies: B[] }} RigidScene
 */

/** @typedef {RigidScene<Ball> & { half: number[] }} BallScene */
/** @typedef {RigidScene<Compound>} DiceScene */

/**
 * @typedef {Scene & {
 *   positions: Float32Array, edges: number[][], rest: number[],
 *   compliance: number[], triangles: number[][],
 *   pinned: number[], mass: number, thickness: number, sphere: { c: number[], radius: number },
 * }} ClothScene
 */

/**
 * @typedef {Scene & {
 *   positions: Float32Array, masses: Float32Array, tetrahedra: number[], pinned: number[],
 *   density: number, youngsModulus: number, poissonRatio: number,
 * }} SoftScene
 */

export {};
