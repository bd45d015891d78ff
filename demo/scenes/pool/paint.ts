// The table and its balls, seen from above.
import { Quaternion, Vector3 } from 'three';
import type { FlatView } from '../../shell/flat-view';
import { CUSHION_RADIUS, CUSHIONS, HALF, POCKETS, RADIUS, type Place } from './table';

const IVORY = '#f7f4ea';
/** Of the balls 1 to 8. The stripes, 9 to 15, repeat them. */
const COLOURS = [
  '#f5c211',
  '#2f6fe0',
  '#e5383b',
  '#8e44c9',
  '#ff7f27',
  '#2aa85a',
  '#a3322b',
  '#15181d',
];
const CAP_CORNERS = 24;

export function paintTable(view: FlatView): void {
  function frame(margin: number, corner: number, fill: string): void {
    const [x, y] = HALF.map((half) => half + margin);
    view.paint((pen) => pen.roundRect(-x, -y, 2 * x, 2 * y, corner), fill);
  }
  frame(0.13, 0.08, '#4a3226');
  frame(2 * CUSHION_RADIUS, 0.02, '#11796a');
  for (const { center, radius } of POCKETS) view.disc(...center, radius, '#090d12');
  for (const { start, end } of CUSHIONS) {
    const ends = [start, end].map((at): Place => [at[0], at[1]]);
    view.line(ends, '#0c5b50', (2 * CUSHION_RADIUS) / view.pixel);
  }
}

/** The visible part of a round patch on a ball, `angle` wide on each side of `axis`. */
function paintCap(view: FlatView, at: Place, axis: Vector3, angle: number, fill: string): void {
  if (axis.z < -Math.min(Math.sin(angle), Math.cos(angle))) return;
  const across = new Vector3(axis.y, -axis.x, 0);
  if (across.lengthSq() < 1e-9) across.x = 1;
  const rim = axis.clone().applyAxisAngle(across.normalize(), angle);
  view.paint((pen) => {
    for (let corner = 0; corner < CAP_CORNERS; corner++) {
      const { x, y, z } = rim.applyAxisAngle(axis, (2 * Math.PI) / CAP_CORNERS);
      // What lies behind the ball is pressed onto its outline.
      const scale = z < 0 ? RADIUS / Math.hypot(x, y) : RADIUS;
      pen.lineTo(at[0] + scale * x, at[1] + scale * y);
    }
  }, fill);
}

function paintNumber(view: FlatView, at: Place, number: number, axes: Vector3[]): void {
  const [right, up, out] = axes;
  const { pen } = view;
  const unit = RADIUS / 20;
  pen.save();
  pen.translate(at[0] + 0.85 * RADIUS * out.x, at[1] + 0.85 * RADIUS * out.y);
  pen.transform(unit * right.x, unit * right.y, -unit * up.x, -unit * up.y, 0, 0);
  pen.font = 'bold 17px system-ui, sans-serif';
  pen.textAlign = 'center';
  pen.fillStyle = COLOURS[7];
  pen.fillText(String(number), 0, 6);
  pen.restore();
}

/** Ball 0 is the white, whose spots show its spin. */
export function paintBall(
  view: FlatView,
  at: Place,
  number: number,
  rotation: ArrayLike<number> = [0, 0, 0, 1],
): void {
  const turn = new Quaternion().fromArray(Array.from(rotation));
  const axes = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
  const [right, up, out] = axes.map((axis) => axis.applyQuaternion(turn));
  // The number is on both sides, so one of them always faces up.
  if (out.z < 0) [right, out].forEach((axis) => axis.negate());
  const bothEnds = (axis: Vector3): Vector3[] => [axis, axis.clone().negate()];

  view.disc(...at, RADIUS, number === 0 ? IVORY : COLOURS[(number - 1) % COLOURS.length]);
  if (number === 0) {
    for (const axis of axes.flatMap(bothEnds)) paintCap(view, at, axis, 0.18, COLOURS[2]);
  } else {
    if (number > 8) for (const axis of bothEnds(up)) paintCap(view, at, axis, 0.85, IVORY);
    paintCap(view, at, out, 0.6, IVORY);
    paintNumber(view, at, number, [right, up, out]);
  }
  view.ball(...at, RADIUS, 'transparent');
}
