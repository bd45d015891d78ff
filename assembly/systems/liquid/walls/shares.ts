// How much of a node's surroundings, or of one of its faces, lies in front of a plane. Distances
// are in cells.

/**
 * Of the weights that particles have at a node. Those that would be nearer to the plane than `gap`
 * lie at that distance. It is exact for a plane that is square to an axis.
 */
export function roomBefore(distance: f32, gap: f32): f32 {
  const weight = <f32>1 - min<f32>(abs(distance - gap), 1);
  const tail = weight * weight * 0.5;
  return (distance < gap ? tail : <f32>1 - tail) + gap * weight;
}

/** Of a square face, along whose two axes the distance from the plane grows at these rates. */
export function areaBefore(distance: f32, first: f32, second: f32): f32 {
  const steep = max(abs(first), abs(second));
  const gentle = min(abs(first), abs(second));
  const toCorner = (steep + gentle) * 0.5 - abs(distance);
  let cut: f32 = 0;
  if (toCorner > gentle) cut = (toCorner - gentle * 0.5) / steep;
  else if (toCorner > 0) cut = (toCorner * toCorner) / (steep * gentle * 2);
  return distance < 0 ? cut : <f32>1 - cut;
}

/**
 * The share in front of two planes, whose normals have this cosine. It is exact if they are
 * parallel, square to each other or opposed.
 */
export function combineShares(first: f32, second: f32, cosine: f32): f32 {
  const product = first * second;
  const extreme = cosine > 0 ? min(first, second) : max<f32>(first + second - 1, 0);
  return product + (extreme - product) * abs(cosine);
}
