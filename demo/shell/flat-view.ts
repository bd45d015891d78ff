import { FAINT } from './colours';
import { onDrag, type DragHandlers } from './pointer';
import type { Context } from './scene';

export type Point = [x: number, y: number];

/** A 2D canvas in metres, y up, that keeps a rectangle of the world in view. */
export class FlatView {
  readonly pen: CanvasRenderingContext2D;
  /** Metres in a CSS pixel. */
  pixel = 1;
  readonly canvas: HTMLCanvasElement;

  constructor(
    { stage }: Context,
    private readonly center: Point,
    private readonly size: Point,
  ) {
    this.canvas = stage.appendChild(document.createElement('canvas'));
    this.pen = this.canvas.getContext('2d') as CanvasRenderingContext2D;
  }

  /** Begins a frame. */
  clear(): void {
    const { canvas, pen } = this;
    const ratio = Math.min(devicePixelRatio, 2);
    const width = Math.round(canvas.clientWidth * ratio);
    const height = Math.round(canvas.clientHeight * ratio);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.pixel = Math.max(this.size[0] / canvas.clientWidth, this.size[1] / canvas.clientHeight);
    const scale = ratio / this.pixel;
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    pen.setTransform(
      scale,
      0,
      0,
      -scale,
      width / 2 - scale * this.center[0],
      height / 2 + scale * this.center[1],
    );
    pen.lineCap = pen.lineJoin = 'round';
  }

  onDrag(handlers: DragHandlers<Point>): void {
    onDrag(
      this.canvas,
      ({ offsetX, offsetY }): Point => [
        this.center[0] + (offsetX - this.canvas.clientWidth / 2) * this.pixel,
        this.center[1] - (offsetY - this.canvas.clientHeight / 2) * this.pixel,
      ],
      handlers,
    );
  }

  /** Fills and strokes the path that `trace` makes. `width` is in pixels. */
  paint(
    trace: (pen: CanvasRenderingContext2D) => void,
    fill?: string | CanvasGradient,
    stroke?: string,
    width = 1.5,
  ): void {
    const { pen } = this;
    pen.beginPath();
    trace(pen);
    if (fill) Object.assign(pen, { fillStyle: fill }).fill();
    if (stroke) Object.assign(pen, { strokeStyle: stroke, lineWidth: width * this.pixel }).stroke();
  }

  line(points: Point[], stroke: string, width?: number): void {
    this.paint((pen) => points.forEach(([x, y]) => pen.lineTo(x, y)), undefined, stroke, width);
  }

  disc(
    x: number,
    y: number,
    radius: number,
    fill?: string | CanvasGradient,
    stroke?: string,
  ): void {
    this.paint((pen) => pen.arc(x, y, radius, 0, 2 * Math.PI), fill, stroke);
  }

  /** A disc with a highlight. */
  ball(x: number, y: number, radius: number, colour: string): void {
    const shine = this.pen.createRadialGradient(x - radius / 3, y + radius / 3, 0, x, y, radius);
    shine.addColorStop(0, '#ffffff99');
    shine.addColorStop(0.45, '#ffffff00');
    shine.addColorStop(1, '#00000055');
    this.disc(x, y, radius, colour);
    this.disc(x, y, radius, shine);
  }

  label(text: string, x: number, y: number, colour = FAINT): void {
    const { pen } = this;
    pen.save();
    pen.transform(this.pixel, 0, 0, -this.pixel, x, y);
    Object.assign(pen, {
      font: `${this.canvas.clientWidth < 500 ? 11 : 14}px system-ui, sans-serif`,
      fillStyle: colour,
      textAlign: 'center',
    }).fillText(text, 0, 0);
    pen.restore();
  }
}
