// When a frame is as long as a step, every frame ends on the edge of one, and the timer's jitter
// would decide between no step and two. So such frames count as exactly one step, and the
// difference is held back. Jitter cancels in what is held; real drift adds up, and is passed on. No
// time is lost.

/** The most time that is held back, or counted early, as a share of a frame or a shorter step. */
const SLACK = 0.4;
/** The mean frame is that of about so many. */
const REMEMBERED_FRAMES = 16;
/** How far a mean of few frames may be from the beat, as a share of the slack. */
const FIRST_TOLERANCE = 0.25;

/** The nearest of …, ⅓, ½, 1, 2, 3, … */
function nearestBeat(frame: number): number {
  return frame >= 1 ? Math.round(frame) : 1 / Math.round(1 / frame);
}

/** Takes the jitter out of frames that keep pace with the steps. Its times are in steps. */
export class Steadier {
  private meanFrame = 0;
  /** How many frames of like length the mean stands on. */
  private likeFrames = 0;
  private held = 0;

  /** The time that a frame should count for. */
  steady(frame: number): number {
    if (frame === 0) return 0;
    this.note(frame);
    const beat = nearestBeat(this.meanFrame);
    const slack = SLACK * Math.min(beat, 1);
    const tolerance = slack * Math.min(FIRST_TOLERANCE, 1 / this.likeFrames);
    const keepsPace = Math.abs(this.meanFrame - beat) < tolerance;
    const total = this.held + frame;
    this.held = keepsPace ? Math.max(-slack, Math.min(total - beat, slack)) : Math.min(total, 0);
    return total - this.held;
  }

  /**
   * A frame that is far from the mean, as after a stall or on another display, starts a new one.
   */
  private note(frame: number): void {
    const ratio = frame / this.meanFrame;
    const isLike = ratio > 0.6 && ratio < 1 / 0.6;
    this.likeFrames = isLike ? Math.min(this.likeFrames + 1, REMEMBERED_FRAMES) : 1;
    this.meanFrame += (frame - this.meanFrame) / this.likeFrames;
  }
}
