// Makes lil-gui's controls safe to rebuild, and to scroll past.
import { NumberController } from 'lil-gui';
import { find } from './page';

// lil-gui tells a swipe that scrolls from one that slides only if its own panel has a scroll bar.
// Here it is the page that scrolls.
Object.defineProperty(NumberController.prototype, '_hasScrollBar', { get: () => true });

const controls = find('#controls');
let release = Promise.resolve();

// Enter commits a value by leaving its box, so the box is given the focus back.
controls.addEventListener(
  'keydown',
  (event) => {
    if (event.key !== 'Enter' || !(event.target instanceof HTMLInputElement)) return;
    event.stopPropagation();
    event.target.blur();
    event.target.focus();
  },
  { capture: true },
);

controls.addEventListener('pointerdown', ({ target }) => {
  // The list that a <select> opens swallows the release.
  if (target instanceof HTMLSelectElement) return;
  release = new Promise((resolve) => {
    const listening = new AbortController();
    function end(): void {
      listening.abort();
      // The click comes after the release.
      setTimeout(resolve);
    }
    for (const type of ['pointerup', 'pointercancel', 'contextmenu'])
      addEventListener(type, end, { signal: listening.signal });
  });
});

/**
 * Waits until no control is held. Pressing on one commits what was typed in another, which may
 * restart the scene, and the controls must not be replaced under the hand.
 */
export const controlsLetGo = (): Promise<void> => release;
