// A piece's highest frequency, which limits the substep. By Gershgorin's theorem its square is at
// most the largest of a vertex's stiffness over its mass, which every substep can find cheaply. But
// that is several times too high. So the true frequency is found once, at rest, and what the bound
// has too much there is taken off from then on. What a strain adds to it counts in full.
import { mixWord } from '../../../collision/surfaces/stillness';
import { greater } from '../../../core/lanes/lanes';
import { inner, makeRow, Row, square, times, withoutW } from '../../../core/lanes/rows';
import { massAt, Piece, pieceAt, rowAt, setRowAt, Solid, Vector, VERTEX } from '../state/body';
import { startElements, sumOfSlots } from '../state/elements';

/** Of the power iteration. It comes from below, to within a few per cent. */
const ITERATIONS = 32;
/** On the frequency squared. */
const SAFETY: f32 = 1.25;
/** In slacks: a displacement so small that the forces are linear in it. */
const PROBE: f32 = 1e-4;

/** In N/m, from the w of a vertex's slots. `restRows` is `Vector.restStiffness`. */
@inline export function stiffnessAt(restRows: usize, vertex: usize, bound: f32): f32 {
  const rest = load<Row>(restRows + vertex);
  return greater(bound - rest.x, rest.y);
}

/** From −1 to 1, with no pattern that a mesh could share. */
function noiseOf(entry: usize): f32 {
  return <f32>(<i32>mixWord(mixWord(mixWord(1, <u32>entry), 1), 1)) / <f32>i32.MAX_VALUE;
}

/** Scales a piece's `Vector.shape` so that its longest row is the probe's length. */
function normalise(body: Solid, piece: Piece): void {
  let longest: f32 = 0;
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX)
    longest = max(longest, square(rowAt(body, Vector.shape, vertex)));
  const scale = (PROBE * piece.slack) / sqrt(longest);
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX)
    setRowAt(body, Vector.shape, vertex, times(rowAt(body, Vector.shape, vertex), scale));
}

/** Makes `Vector.shape` M⁻¹·K times itself, over `bound`. Returns Rayleigh's quotient over that. */
function iterate(body: Solid, piece: Piece, bound: f32): f32 {
  normalise(body, piece);
  startElements(body, piece);
  let stiff: f64 = 0;
  let heavy: f64 = 0;
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
    const mass = massAt(body, vertex);
    const shape = rowAt(body, Vector.shape, vertex);
    const next = times(withoutW(sumOfSlots(body.slotLinks, vertex)), <f32>1 / (mass * bound));
    stiff += <f64>mass * <f64>square(next);
    heavy += <f64>mass * <f64>inner(shape, next);
    setRowAt(body, Vector.shape, vertex, next);
  }
  return <f32>(stiff / heavy);
}

function calibrate(body: Solid, piece: Piece): void {
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
    const entry = vertex - piece.begin;
    const noise = makeRow(
      noiseOf(entry),
      noiseOf(entry + 1),
      body.dim == 3 ? noiseOf(entry + 2) : 0,
    );
    setRowAt(body, Vector.shape, vertex, noise);
  }
  normalise(body, piece);
  startElements(body, piece);
  let bound: f32 = 0;
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX)
    bound = max(bound, sumOfSlots(body.slotLinks, vertex).w / massAt(body, vertex));
  let share: f32 = 1;
  for (let iteration = 0; iteration < ITERATIONS; iteration++) share = iterate(body, piece, bound);
  // An overflow leaves the bound as it is.
  share = share > 0 ? min<f32>(SAFETY * share, 1) : 1;
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
    const own = sumOfSlots(body.slotLinks, vertex).w;
    const kept = share < 1 ? share * own : 0;
    setRowAt(body, Vector.restStiffness, vertex, makeRow(share < 1 ? own - kept : 0, kept, 0));
  }
}

/** Fills in `Vector.restStiffness`, once, with the masses that the body was built with. */
export function softBodyCalibrate(body: Solid): void {
  for (let index = 0; index < body.pieceCount; index++) calibrate(body, pieceAt(body, index));
}
