/** A run of bytes. */
export interface Span {
  begin: number;
  end: number;
}

/** Adding to a page or taking from it moves at most this many entries. */
const MOST_IN_PAGE = 256;

/** The place of the last entry that begins at or before `address`, or -1. */
function placeOf<T>(entries: readonly T[], address: number, beginOf: (entry: T) => number): number {
  let low = 0;
  let high = entries.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (beginOf(entries[middle]) <= address) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

const beginOfSpan = (span: Span): number => span.begin;
const beginOfPage = (page: Span[]): number => page[0].begin;

/**
 * Spans that do not overlap, in order of address. They are kept in pages, so that a change costs
 * the same however many there are.
 */
export class Spans {
  /** None is empty. */
  private readonly pages: Span[][] = [];

  add(span: Span): void {
    const place = Math.max(0, placeOf(this.pages, span.begin, beginOfPage));
    const page = (this.pages[place] ??= []);
    page.splice(placeOf(page, span.begin, beginOfSpan) + 1, 0, span);
    if (page.length > MOST_IN_PAGE) this.pages.splice(place + 1, 0, page.splice(MOST_IN_PAGE / 2));
  }

  remove(span: Span): void {
    const place = placeOf(this.pages, span.begin, beginOfPage);
    const page = this.pages[place];
    page.splice(placeOf(page, span.begin, beginOfSpan), 1);
    if (page.length === 0) this.pages.splice(place, 1);
  }

  /** The last span that begins at or before `address`. */
  before(address: number): Span | undefined {
    const place = placeOf(this.pages, address, beginOfPage);
    if (place < 0) return undefined;
    const page = this.pages[place];
    return page[placeOf(page, address, beginOfSpan)];
  }

  /** The first span of at least `size` bytes. */
  firstFit(size: number): Span | undefined {
    for (const page of this.pages) {
      for (const span of page) if (span.end - span.begin >= size) return span;
    }
    return undefined;
  }
}
