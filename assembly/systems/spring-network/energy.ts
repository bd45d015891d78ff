import { springEnergy } from '../../kernels/springs/law';

export function networkSpringEnergy(stiffness: f32, stretch: f32): f32 {
  return springEnergy<f32>(stiffness, stretch);
}
