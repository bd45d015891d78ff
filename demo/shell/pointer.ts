export interface DragHandlers<Point> {
  /** Returns false to let this press go. */
  down(point: Point): boolean | void;
  move(point: Point): void;
  /** A drag is cancelled if the browser takes the pointer away, as for a gesture or a menu. */
  up(isCancelled: boolean): void;
}

const MAIN_BUTTON = 0;

/** Follows one finger, pen or main mouse button from press to release. */
export function onDrag<Point>(
  element: HTMLElement,
  locate: (event: PointerEvent) => Point,
  handlers: DragHandlers<Point>,
): void {
  let held: number | undefined;
  function end({ pointerId, type }: PointerEvent): void {
    if (pointerId !== held) return;
    held = undefined;
    handlers.up(type !== 'pointerup');
  }
  element.classList.add('draggable');
  element.addEventListener('pointerdown', (event) => {
    if (held !== undefined || event.button !== MAIN_BUTTON) return;
    if (handlers.down(locate(event)) === false) return;
    held = event.pointerId;
    element.setPointerCapture(held);
  });
  element.addEventListener(
    'pointermove',
    (event) => event.pointerId === held && handlers.move(locate(event)),
  );
  for (const type of ['pointerup', 'pointercancel', 'lostpointercapture'] as const)
    element.addEventListener(type, end);
}

export const clamp = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high);
