// Lengths, as shares of a die's gauge (about its radius), so that none has a unit.

/** A corner strikes once it is this near. */
export const TOUCH: f32 = 2e-3;
/** A corner this near is a point of a manifold, and joins its dice in one island. */
export const MARGIN: f32 = 0.02;
/** A near corner is given this much further to go, so that a held one does not stop the clock. */
export const HELD_ALLOWANCE: f32 = 0.03;
/** The same for a die that nothing supports. */
export const FREE_ALLOWANCE: f32 = 0.006;
/** A die that is deeper than this is moved back. Less is left for the contact's force to undo. */
export const DEEPEST: f32 = 0.018;
/** Several allowances together. Only what the user writes can put a die this much deeper still. */
export const MISSED_LANDING: f32 = 0.25;
/** In radians: the most that a body turns between two looks at a surface that is near it. */
export const LARGEST_TURN: f32 = 0.8;
