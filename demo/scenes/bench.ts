import * as carom from 'carom';
import uPlot from 'uplot';
import { buildRace, HEADLINE_KERNELS, timeRound } from '../../bench/support/cases.js';
import { FAINT, TEAL } from '../shell/colours';
import { createPlot } from '../shell/plots';
import type { Context, Scene } from '../shell/scene';

export const title = 'Benchmark';
export const about =
  'The three hot kernels race the loops that one would write by hand, here in your browser. They take turns, and the best round of each counts.';

const ROUNDS = 20;
const ITEMS_A_ROUND = 2e6;
const settings = { count: 16_000 };

export function create(context: Context): Scene {
  const { count } = settings;
  const races = HEADLINE_KERNELS.map((kernel) => buildRace(carom, kernel, context.pack, count));
  const best = races.map(() => [Infinity, Infinity]);
  context.controls
    .add(settings, 'count', [100, 16_000, 131_072, 1_000_000])
    .name('items')
    .onChange(context.restart);

  const element = <Tag extends keyof HTMLElementTagNameMap>(
    parent: HTMLElement,
    tag: Tag,
    fields: Partial<HTMLElementTagNameMap[Tag]> = {},
  ): HTMLElementTagNameMap[Tag] =>
    parent.appendChild(Object.assign(document.createElement(tag), fields));
  const panel = element(context.stage, 'div', { className: 'race' });
  const verdicts = element(panel, 'div', { className: 'verdicts' });
  const ratios = HEADLINE_KERNELS.map((kernel) => {
    const verdict = element(verdicts, 'span');
    const ratio = element(verdict, 'b', { textContent: '–' });
    verdict.append(kernel);
    return ratio;
  });
  const bars = (label: string, colour: string, align: -1 | 1): uPlot.Series => ({
    label,
    stroke: colour,
    fill: colour,
    paths: uPlot.paths.bars?.({ align, size: [0.33] }),
  });
  const chart = createPlot(context, {
    title: 'ns an item (shorter is better)',
    parent: panel,
    height: Math.max(110, 0.4 * context.stage.clientHeight),
    series: [bars('carom', TEAL, -1), bars('plain JS', FAINT, 1)],
    xRange: [-0.5, races.length - 0.5],
    xAxis: {
      splits: () => races.map((_, index) => index),
      values: () => HEADLINE_KERNELS,
      grid: { show: false },
    },
  });
  const progress = element(panel, 'progress', {
    max: ROUNDS * races.length,
    value: 0,
    ariaLabel: 'Rounds done',
  });

  return {
    isFinished: () => progress.value === progress.max,

    step() {
      const index = progress.value++ % races.length;
      timeRound([races[index].carom, races[index].plain], count, ITEMS_A_ROUND).forEach(
        (time: number, side: number) => (best[index][side] = Math.min(best[index][side], time)),
      );
      ratios[index].textContent = `${(best[index][1] / best[index][0]).toFixed(1)}×`;
    },

    draw() {
      const times = (side: number): (number | null)[] =>
        best.map((pair) => (pair[side] < Infinity ? pair[side] : null));
      chart.setData([races.map((_, index) => index), times(0), times(1)]);
    },
  };
}
