// A paddle stirs balls in a bowl. React owns the meshes, and carom the balls' state, which changes
// in every frame and so is never put in React's.
import { Canvas, useFrame } from '@react-three/fiber';
import { Balls, createPack, FixedClock, writeInstanceMatrices } from 'carom';
import { StrictMode, useEffect, useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';

/** @import { InstancedMesh, Mesh } from 'three' */

const pack = createPack();
const RADIUS = 0.15;
/** In rad/s. */
const STIRRING = 1.5;
/** @type {[number, number, number]} */
const PADDLE = [3, 0.8, 0.2];
const PADDLE_HEIGHT = -2.2;

/** @param {number} count */
function createPit(count) {
  /** @satisfies {import('carom').BoxObstacle} */
  const paddle = {
    type: 'box',
    center: [0, PADDLE_HEIGHT, 0],
    halfExtents: PADDLE.map((side) => side / 2),
    rotation: [0, 0, 0, 1],
  };
  const position = Array.from({ length: count }, (_, ball) => [
    0.35 * (ball % 8) - 1.2 + 0.04 * Math.random(),
    0.35 * Math.floor(ball / 64),
    0.35 * (Math.floor(ball / 8) % 8) - 1.2,
  ]).flat();
  const balls = new Balls(pack, {
    dim: 3,
    position,
    radius: RADIUS,
    mass: 0.1,
    restitution: 0.5,
    gravity: [0, -9.81, 0],
    obstacles: [{ type: 'sphere', center: [0, 0, 0], radius: 3.2, inside: true }, paddle],
  });
  return { balls, paddle, angle: 0, clock: new FixedClock(), drawn: new Float32Array(3 * count) };
}

/** @param {{ count: number }} props */
function Pit({ count }) {
  const pit = useRef(/** @type {ReturnType<typeof createPit> | null} */ (null));
  const ballMesh = useRef(/** @type {InstancedMesh | null} */ (null));
  const paddleMesh = useRef(/** @type {Mesh | null} */ (null));

  // A system holds memory in the pack, so it is made in an effect, whose clean-up gives that back.
  useEffect(() => {
    const { balls } = (pit.current = createPit(count));
    return () => {
      pit.current = null;
      balls.dispose();
    };
  }, [count]);

  useFrame((_, elapsed) => {
    if (!pit.current || !ballMesh.current || !paddleMesh.current) return;
    const { balls, paddle, clock, drawn } = pit.current;
    for (let steps = clock.advance(elapsed); steps > 0; steps--) {
      const angle = (pit.current.angle += STIRRING * clock.dt);
      paddle.rotation = [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
      balls.step(clock.dt);
    }
    // The paddle is drawn as far between the last two steps as the balls are.
    paddleMesh.current.rotation.y = pit.current.angle - (1 - clock.alpha) * STIRRING * clock.dt;
    balls.interpolate(clock.alpha, { position: drawn });
    const { instanceMatrix } = ballMesh.current;
    writeInstanceMatrices({ dim: 3, position: drawn, out: instanceMatrix.array });
    instanceMatrix.needsUpdate = true;
  });

  return (
    <group position-y={1.6}>
      <instancedMesh ref={ballMesh} args={[undefined, undefined, count]} frustumCulled={false}>
        <icosahedronGeometry args={[RADIUS, 1]} />
        <meshNormalMaterial />
      </instancedMesh>
      <mesh ref={paddleMesh} position-y={PADDLE_HEIGHT}>
        <boxGeometry args={PADDLE} />
        <meshBasicMaterial color="#ffb454" />
      </mesh>
    </group>
  );
}

function App() {
  const [count, setCount] = useState(100);
  return (
    <>
      <Canvas camera={{ position: [0, 3, 6], fov: 60 }}>
        <Pit key={count} count={count} />
      </Canvas>
      <button
        style={{ position: 'absolute', top: 16, left: 16 }}
        onClick={() => setCount((count % 400) + 100)}
      >
        {count} balls
      </button>
    </>
  );
}

createRoot(/** @type {HTMLElement} */ (document.querySelector('#root'))).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
