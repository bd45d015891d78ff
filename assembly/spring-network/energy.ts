import { indexAt } from '../lanes/lists';
import { springEnergy } from '../springs/law';
import { Bundle, BundleDetail, Detail, gravityAlong, Group, groupAt, Network, patchAt, ROW } from './records';

/** One component of a particle in a user's array. `lanes` is its group's address, plus 4·lane. */
function componentOf(network: Network, array: usize, lanes: usize, axis: i32): f64 {
  const particle = <i32>((lanes - network.groups) / Group.byteLength) + <i32>((lanes & 12) >> 2) * network.groupCount;
  return load<f32>(array + (<usize>(particle * network.dim + axis) << 2));
}

function elasticEnergy(network: Network, bundle: usize, lane: usize): f32 {
  const detail = load<usize>(bundle, Bundle.detail) + lane, stiffness = load<f32>(detail, BundleDetail.stiffness);
  let squared: f64 = 0;
  for (let axis = 0; axis < network.dim; axis++) {
    const span = componentOf(network, network.position, load<usize>(detail, BundleDetail.second), axis)
      - componentOf(network, network.position, load<usize>(detail, BundleDetail.first), axis);
    squared += span * span;
  }
  const stretch = <f32>(sqrt<f64>(squared) - load<f32>(bundle + lane, Bundle.restLength));
  return stiffness == 0 || stiffness == Infinity ? 0 : springEnergy<f32>(stiffness, max<f32>(stretch, load<f32>(detail, BundleDetail.least)));
}

/** Sums the energy of the user's arrays as they are now. Pins and rods have none. */
export function networkEnergy(network: Network): void {
  let kinetic: f64 = 0, potential: f64 = 0;
  for (let particle = 0; particle < 4 * network.groupCount; particle++) {
    const lanes = groupAt(network, particle >> 2) + (<usize>(particle & 3) << 2), mass = <f64>load<f32>(lanes + network.toDetail, Detail.mass);
    for (let axis = 0; load<f32>(lanes, Group.inverseMass) > 0 && axis < network.dim; axis++) {
      const velocity = componentOf(network, network.velocity, lanes, axis);
      const gravity = gravityAlong(network, <usize>axis << 2);
      kinetic += (mass * velocity * velocity) / 2;
      potential -= mass * gravity * componentOf(network, network.position, lanes, axis);
    }
  }
  const end = patchAt(network, indexAt(network.phases, network.phaseCount) - 1).end;
  for (let bundle = patchAt(network, 0).springs; bundle < end; bundle += Bundle.byteLength) {
    for (let lane: usize = 0; lane < ROW; lane += 4) potential += elasticEnergy(network, bundle, lane);
  }
  network.kinetic = kinetic;
  network.potential = potential;
}
