import { Spans, type Span } from './spans.js';

export type { Span };

/** A cache line, so that no two arrays share one. */
const ALIGNMENT = 64;

export const aligned = (bytes: number): number => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;

/**
 * Hands out parts of a fixed range of memory, lowest fit first. Its books are kept outside that
 * memory.
 */
export class Arena {
  bytesInUse = 0;
  private readonly used = new Spans();
  private readonly gaps = new Spans();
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
    this.gaps.add({ begin, end: begin + aligned(capacity) });
    this.fresh = begin;
  }

  /** Undefined if no gap is wide enough. */
  allocate(byteLength: number, isZeroed = true): Span | undefined {
    const size = aligned(byteLength || 1);
    const gap = this.gaps.firstFit(size);
    if (!gap) return undefined;
    const span = { begin: gap.begin, end: gap.begin + size };
    if (span.end === gap.end) this.gaps.remove(gap);
    else gap.begin = span.end;
    this.used.add(span);
    if (isZeroed) this.bytes.fill(0, span.begin, Math.min(span.end, this.fresh));
    this.fresh = Math.max(this.fresh, span.end);
    this.bytesInUse += size;
    return span;
  }

  release(span: Span): void {
    const { gaps } = this;
    this.used.remove(span);
    this.bytesInUse -= span.end - span.begin;
    const earlier = gaps.before(span.begin);
    const later = gaps.before(span.end);
    let { end } = span;
    if (later?.begin === end) {
      gaps.remove(later);
      end = later.end;
    }
    if (earlier?.end === span.begin) earlier.end = end;
    else gaps.add({ begin: span.begin, end });
  }

  /** Whether the bytes [begin, end) lie inside one allocation. */
  holds(begin: number, end: number): boolean {
    const span = this.used.before(begin);
    return span !== undefined && end <= span.end;
  }
}
