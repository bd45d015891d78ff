import { expect } from 'vitest';

export const BACKENDS = ['wasm', 'js'];

/** Numbers or arrays agree to `absolute` + `relative`·|expected|. NaN never agrees. */
export function expectClose(actual, expected, absolute, relative = 0) {
  const [got, wanted] = [actual, expected].map((value) =>
    typeof value === 'number' ? [value] : value,
  );
  expect(got.length).toBe(wanted.length);
  for (let index = 0; index < wanted.length; index++) {
    const tolerance = absolute + relative * Math.abs(wanted[index]);
    if (got[index] !== wanted[index] && !(Math.abs(got[index] - wanted[index]) <= tolerance)) {
      expect.fail(`entry ${index} is ${got[index]}, not ${wanted[index]} ± ${tolerance}`);
    }
  }
}

/** The action throws an error of this class whose message matches. */
export function expectRefusal(action, Type, message) {
  let thrown;
  try {
    action();
  } catch (error) {
    thrown = error;
  }
  expect(thrown).toBeInstanceOf(Type);
  expect(thrown.message).toMatch(message);
}
