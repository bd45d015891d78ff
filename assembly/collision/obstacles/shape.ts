/** Only this folder may ask which one an obstacle has. Snapshots hold these numbers. */
export const enum Shape {
  sphere,
  plane,
  box,
  capsule,
  grid,
  mesh,
}
