/** Lets `using` dispose of it, on hosts that have that. The class declares `[Symbol.dispose]`. */
export function makeDisposable(owner: { dispose(): void; [Symbol.dispose]: () => void }): void {
  if (Symbol.dispose) owner[Symbol.dispose] = owner.dispose;
}
