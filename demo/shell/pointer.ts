export interface DragHandlers<Point> {
  /** Returns false to let this press go. */
  down(point: Point): boolean | void;
  move(point: Point): void;
  up(): void;
}

/** Follows one mouse, pen or finger from press to release. */
export function onDrag<Point>(
  element: HTMLElement,
  locate: (event: PointerEvent) => Point,
  handlers: DragHandlers<Point>,
): void {
  let held: number | undefined;
  element.addEventListener('pointerdown', (event) => {
    if (held !== undefined || handlers.down(locate(event)) === false) return;
    held = event.pointerId;
    element.setPointerCapture(held);
  });
  element.addEventListener(
    'pointermove',
    (event) => event.pointerId === held && handlers.move(locate(event)),
  );
  element.addEventListener('lostpointercapture', (event) => {
    if (event.pointerId !== held) return;
    held = undefined;
    handlers.up();
  });
}

export const clamp = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high);
