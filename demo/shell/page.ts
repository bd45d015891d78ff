export const find = (selector: string): HTMLElement =>
  document.querySelector(selector) as HTMLElement;

/**
 * Writes only a text that has changed, since a screen reader repeats a status line each time it is
 * written.
 */
export function show(selector: string, text: string): void {
  const element = find(selector);
  if (element.textContent !== text) element.textContent = text;
}

const CONTROL = '#controls .lil-controller';
const labelOf = (control: Element | null | undefined): string | undefined =>
  control?.querySelector('.lil-name')?.textContent;

/**
 * Notes the keyboard's focus and the scroll position before the controls are rebuilt. Returns what
 * brings them back.
 */
export function keepPlace(): () => void {
  const label = labelOf(document.activeElement?.closest(CONTROL));
  const pageTop = scrollY;
  const panelTop = find('aside').scrollTop;
  return () => {
    const control = [...document.querySelectorAll(CONTROL)].find((each) => labelOf(each) === label);
    control?.querySelector<HTMLElement>('input, select, button')?.focus({ preventScroll: true });
    scrollTo({ top: pageTop });
    find('aside').scrollTop = panelTop;
  };
}
