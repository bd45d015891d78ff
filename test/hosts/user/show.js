/** Puts the outcome of a promise where the test looks for it. */
export function show(promise) {
  promise
    .catch((error) => ({ error: String(error) }))
    .then((outcome) => (document.querySelector('output').textContent = JSON.stringify(outcome)));
}
