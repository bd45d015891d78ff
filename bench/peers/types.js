// The types that scenes, engines and measure.js share. Units are m, kg and s, and y is up.

/** @typedef {{ center: number[], half: number[] }} Box */
/** @typedef {{ positions: Float32Array, triangles: Uint32Array }} TriangleMesh */

/** @typedef {{ position: number[], velocity: number[] }} Motion */
/** @typedef {Motion & { radius: number, mass: number }} Ball */
/**
 * A 2D body made of boxes.
 * @typedef {Motion & { angle: number, spin: number, mass: number, inertia: number, boxes: Box[] }}
 * Compound
 */
/** @typedef {Motion & { rotation: number[], angularVelocity: number[], edge: number }} Cube */
/** @typedef {Motion & Partial<Ball & Compound & Cube>} Body */
/**
 * `spin` is signed in 2D, and a magnitude in 3D.
 * @typedef {{ velocity: number[], spin?: number }} Velocity
 */

/**
 * Each engine reads those that it knows, and adapt.js reads `split` and `scale`.
 * @typedef {object} Options
 * @property {number} [dim] For a scene that has no dimension of its own.
 * @property {number} [threads]
 * @property {number} [substeps]
 * @property {number} [iterations] Of Jolt's velocity solver.
 * @property {number} [sweeps] Of FLIP's pressure solver.
 * @property {number} [hertz] The stiffness of contacts, or of cloth in Rapier.
 * @property {number} [slop] The overlap that is let be.
 * @property {number} [margin] How far ahead contacts are made.
 * @property {number} [unit] The length that Rapier's tolerances are fractions of.
 * @property {boolean} [sleep]
 * @property {number} [tethers] How many of the nearest pins each particle is tied to.
 * @property {boolean} [fem]
 * @property {boolean} [middles] Whether the middles of edges touch faces, as vertices do.
 * @property {number} [split] Whole steps to take for each of the scene's.
 * @property {number} [scale] How much larger the engine's copy of the scene is.
 */

/**
 * One scene in one engine.
 * @typedef {object} World
 * @property {Promise<void>} [ready]
 * @property {() => void} step
 * @property {(out: Float32Array) => void} read Writes each item's position, and then its angle or
 * quaternion if the scene's stride has room.
 * @property {(out: Float32Array) => void} [readByGetters]
 * @property {() => void} [dispose]
 */
/** @typedef {World & { velocities: () => Velocity[] }} RigidWorld */
/** @typedef {World & { velocity: () => Float32Array | Float64Array }} ParticleWorld */

/**
 * @template {World} [W=World]
 * @typedef {object} Scene
 * @property {'rigid' | 'trays' | 'cloth' | 'soft' | 'jellies' | 'hammock' | 'wardrobe' | 'liquid'}
 * kind The engine's function that builds it.
 * @property {number} [dim]
 * @property {number} count
 * @property {number} stride Floats of state for each of `count`.
 * @property {number} dt
 * @property {number} steps
 * @property {number} gravity
 * @property {number} [friction]
 * @property {(state: Float32Array) => void} [sample] Called every `SAMPLE_EVERY` steps.
 * @property {(state: Float32Array, world: W, stepTimes: number[]) =>
 * Record<string, number | string>} score `stepTimes` has the ms of each timed step.
 */

/**
 * @template {Body} [B=Body]
 * @typedef {object} RigidParts
 * @property {number} dim
 * @property {number} restitution
 * @property {B[]} bodies
 * @property {Box[]} walls
 * @property {number[]} [half] The half extents of the space between the walls.
 * @property {number} [wallFriction] If it is not the scene's.
 * @property {number} [density] Of the bodies, if it is not 1000 kg/m³.
 * @property {number} [turnRate] rad/s, of the walls about the origin.
 * @property {TriangleMesh} [mesh]
 * @property {number} [mostContacts] For an engine that has to be told.
 */
/**
 * @template {Body} [B=Body]
 * @typedef {Scene<RigidWorld> & RigidParts<B>} RigidScene
 */
/** @typedef {RigidScene<Ball>} BallScene */
/** @typedef {RigidScene<Compound>} DiceScene */

/**
 * @typedef {object} TrayParts
 * @property {Cube[][]} trays
 * @property {number[]} half The inner half extents of a tray.
 * @property {number} mass Of a die.
 * @property {number} restitution
 * @property {number} mostContacts
 */
/** @typedef {Scene<RigidWorld> & TrayParts} TrayScene */

/**
 * @typedef {object} Cloth
 * @property {number} count
 * @property {Float32Array} positions
 * @property {number[][]} edges
 * @property {number[]} compliance m/N, one an edge.
 * @property {number[][]} triangles
 * @property {number[]} pinned
 * @property {number} mass Of a particle, in the mean.
 * @property {Float32Array} [masses] If they differ.
 * @property {number} thickness A particle's radius.
 */
/**
 * @typedef {object} ClothParts
 * @property {{ center: number[], radius: number }} [sphere] Without one, there is a floor at y = 0.
 * @property {boolean} [selfCollision]
 */
/** @typedef {Scene & Cloth & ClothParts} ClothScene */

/**
 * Its state is the balls, then the cloth's particles.
 * @typedef {BallScene & { half: number[], cloth: Cloth }} HammockScene
 */

/** @typedef {{ start: number[], end: number[], radius: number }} Capsule */
/**
 * A character at one moment.
 * @typedef {object} Pose
 * @property {Capsule[]} capsules
 * @property {(points: number[][], out: Float32Array | Float64Array) => void} place Writes where
 * points of the character's frame are in the world.
 */
/**
 * @typedef {object} Character
 * @property {Cloth} cloth Its pins are its first particles.
 * @property {number[][]} structural The cloth's inextensible edges.
 * @property {number} first The place of the cloth's first particle in the state.
 * @property {number[][]} pinPoints Where the pins are in the character's frame.
 * @property {(time: number) => Pose} poseAt
 */
/** @typedef {Scene & { characters: Character[] }} WardrobeScene */

/**
 * @typedef {Scene & {
 *   positions: Float32Array, masses: Float32Array, tetrahedra: number[], pinned: number[],
 *   density: number, youngsModulus: number, poissonRatio: number,
 * }} SoftScene
 */

/**
 * One soft body of several, by the scene's vertex numbers.
 * @typedef {object} Jelly
 * @property {number[][]} tetrahedra
 * @property {number[][]} surface Triangles that face out.
 * @property {number[]} surfaceVertices
 * @property {number[][]} surfaceEdges
 */
/**
 * @typedef {object} JelliesParts
 * @property {Jelly[]} jellies
 * @property {Float32Array} positions
 * @property {Float32Array} masses
 * @property {number[][]} tetrahedra Those of all the jellies.
 * @property {number} density
 * @property {number} youngsModulus
 * @property {number} poissonRatio
 * @property {number} friction
 * @property {number[]} half The half extents of the bin.
 */
/** @typedef {Scene<ParticleWorld> & JelliesParts} JelliesScene */

/**
 * @typedef {object} LiquidParts
 * @property {number} dim
 * @property {Float32Array} positions
 * @property {number} spacing Between particles at rest.
 * @property {number} density
 * @property {number[]} half The half extents of the tank.
 */
/** @typedef {Scene<ParticleWorld> & LiquidParts} LiquidScene */

export const SAMPLE_EVERY = 10;
