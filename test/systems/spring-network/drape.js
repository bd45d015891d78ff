// The scene of the stored snapshot, which must never change.
import { clothMesh, SpringNetwork } from 'carom';

export function buildDrape(
  pack,
  friction,
  obstacles = [{ type: 'sphere', center: [0.5, -0.4, 0.6], radius: 0.3 }],
) {
  const { dim, position, springs, stiffness } = clothMesh({
    shape: [7, 6],
    stretch: Infinity,
    shear: 10,
    bend: 1,
  });
  return new SpringNetwork(pack, {
    dim,
    position,
    springs,
    stiffness,
    mass: 0.01,
    pinned: [0, 6],
    damping: 0.01,
    gravity: [0, -9.81, 0],
    radius: 0.01,
    friction,
    obstacles,
  });
}
