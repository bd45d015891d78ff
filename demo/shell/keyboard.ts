/** What each key does, by its `KeyboardEvent.key`. The space bar does what Enter does. */
export type KeyHandlers = Record<string, (event: KeyboardEvent) => void>;

/** Lets a picture take the focus, and be played by keyboard. `label` is for a screen reader. */
export function onKeys(element: HTMLElement, label: string, handlers: KeyHandlers): void {
  Object.assign(element, { tabIndex: 0, role: 'application', ariaLabel: label });
  element.addEventListener('keydown', (event) => {
    const handler = handlers[event.key === ' ' ? 'Enter' : event.key];
    if (!handler || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    handler(event);
  });
}
