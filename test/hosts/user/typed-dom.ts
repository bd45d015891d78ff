import { Balls, createPack, DiceBoxes, SoftBody, SpringNetwork } from 'carom';

declare const gl: WebGL2RenderingContext;
declare const device: GPUDevice;
declare const target: GPUBuffer;
declare const ordinary: Float32Array;
declare function takeBytes(bytes: BufferSource): void;

using pack = createPack({ threads: undefined, maxBytes: undefined });
using balls = new Balls(pack, {
  dim: 2,
  position: [],
  radius: 1,
  mass: 1,
  restitution: 1,
  gravity: undefined,
});
using network = null as unknown as SpringNetwork;
using body = null as unknown as SoftBody;
using dice = null as unknown as DiceBoxes;
dice.step(0);
balls.gravity = [0, -9.81];

for (const array of [
  pack.f32(3),
  pack.u32(3),
  balls.position.subarray(0, 2),
  network.position,
  body.position,
]) {
  gl.bufferData(gl.ARRAY_BUFFER, array, gl.DYNAMIC_DRAW);
  device.queue.writeBuffer(target, 0, array);
  takeBytes(array);
}

// A variable that began with a pack's array still takes any other.
let either = pack.f32(3);
takeBytes(either);
either = ordinary;
takeBytes(either);
