import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { FAINT, LINE } from './colours';
import type { Context } from './scene';

export interface PlotOptions {
  title: string;
  /** Each has a `label` and a `stroke`. */
  series: uPlot.Series[];
  parent?: HTMLElement;
  height?: number;
  /** By default, from 0 to a little over the largest value. */
  yRange?: uPlot.Range.MinMax;
  xAxis?: uPlot.Axis;
  xRange?: uPlot.Range.MinMax;
}

export function createPlot(
  { plots, signal }: Context,
  { title, series, parent = plots, height = 120, yRange, xAxis, xRange }: PlotOptions,
): uPlot {
  const figure = parent.appendChild(document.createElement('figure'));
  const caption = figure.appendChild(document.createElement('figcaption'));
  for (const { label, stroke } of [
    { label: title, stroke: '' },
    ...(series.length > 1 ? series : []),
  ]) {
    Object.assign(caption.appendChild(document.createElement('span')), {
      textContent: label,
    }).style.color = stroke as string;
  }
  const axis: uPlot.Axis = {
    stroke: FAINT,
    font: '11px system-ui, sans-serif',
    grid: { stroke: LINE, width: 1 },
    ticks: { show: false },
  };
  const plot = new uPlot(
    {
      width: figure.clientWidth,
      height,
      padding: [10, 8, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: xRange },
        y: { range: yRange ?? ((_, __, most) => [0, 1.1 * most || 1]) },
      },
      axes: [
        { ...axis, size: 22, ...xAxis },
        { ...axis, size: 46, space: 24 },
      ],
      series: [{}, ...series.map((each) => ({ width: 1.5, points: { show: false }, ...each }))],
    },
    [[], ...series.map(() => [])],
    figure,
  );
  const watcher = new ResizeObserver(
    () => plot.width !== figure.clientWidth && plot.setSize({ width: figure.clientWidth, height }),
  );
  watcher.observe(figure);
  signal.addEventListener('abort', () => {
    watcher.disconnect();
    plot.destroy();
  });
  return plot;
}

/** A plot of the last few hundred steps against time. */
export class Trace {
  private readonly plot: uPlot;
  private readonly columns: number[][];

  constructor(
    context: Context,
    options: PlotOptions,
    private readonly length = 360,
  ) {
    this.plot = createPlot(context, options);
    this.columns = [[], ...options.series.map(() => [])];
  }

  add(time: number, ...values: number[]): void {
    [time, ...values].forEach(
      (value, column) =>
        this.columns[column].push(value) > this.length && this.columns[column].shift(),
    );
  }

  draw(): void {
    this.plot.setData(this.columns as uPlot.AlignedData);
  }
}
