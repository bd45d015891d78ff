/** A run of bytes. */
export interface Span {
  begin: number;
  end: number;
}

/** A cache line, so that no two arrays share one. */
const ALIGNMENT = 64;

export const aligned = (bytes: number): number => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;

/** The place of the first span that begins after `address`. */
function placeAfter(spans: readonly Span[], address: number): number {
  let low = 0;
  let high = spans.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (spans[middle].begin <= address) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Hands out parts of a fixed range of memory, lowest fit first. Its books are kept outside that
 * memory.
 */
export class Arena {
  bytesInUse = 0;
  private readonly used: Span[] = [];
  private readonly gaps: Span[];
  /**
   * Memory from here on is still zero. Leaving it untouched keeps the host from committing its
   * pages.
   */
  private fresh: number;

  constructor(
    private readonly bytes: Uint8Array,
    begin: number,
    capacity: number,
  ) {
    this.gaps = [{ begin, end: begin + aligned(capacity) }];
    this.fresh = begin;
  }

  /** Zeroed memory, or undefined if no gap is wide enough. */
  allocate(byteLength: number): Span | undefined {
    const size = aligned(byteLength || 1);
    const place = this.gaps.findIndex(({ begin, end }) => end - begin >= size);
    if (place < 0) return undefined;
    const gap = this.gaps[place];
    const span = { begin: gap.begin, end: gap.begin + size };
    gap.begin = span.end;
    if (gap.begin === gap.end) this.gaps.splice(place, 1);
    this.used.splice(placeAfter(this.used, span.begin), 0, span);
    this.bytes.fill(0, span.begin, Math.min(span.end, this.fresh));
    this.fresh = Math.max(this.fresh, span.end);
    this.bytesInUse += size;
    return span;
  }

  release({ begin, end }: Span): void {
    this.used.splice(placeAfter(this.used, begin) - 1, 1);
    this.bytesInUse -= end - begin;
    let place = placeAfter(this.gaps, begin);
    let merged = 0;
    if (this.gaps[place]?.begin === end) {
      end = this.gaps[place].end;
      merged++;
    }
    if (place > 0 && this.gaps[place - 1].end === begin) {
      begin = this.gaps[--place].begin;
      merged++;
    }
    this.gaps.splice(place, merged, { begin, end });
  }

  /** Whether the bytes [begin, end) lie inside one allocation. */
  holds(begin: number, end: number): boolean {
    const place = placeAfter(this.used, begin);
    return place > 0 && end <= this.used[place - 1].end;
  }
}
