import * as carom from 'carom';
import uPlot from 'uplot';
import { buildRace, HEADLINE_KERNELS } from '../../../bench/support/cases.js';
import { FAINT, TEAL } from '../../shell/colours';
import { createPlot } from '../../shell/plots';
import type { Context, Scene } from '../../shell/scene';
import { Race } from './race';

export const title = 'Benchmark';
export const about =
  'The three hot kernels race the loops that one would write by hand, here in your browser. They take turns in short rounds of equal length, and the best round of each counts.';

const ROUNDS = 60;
const settings = { count: 16_000 };

export function create(context: Context): Scene {
  const { count } = settings;
  const races: Race[] = [];
  const places = HEADLINE_KERNELS.map((_, index) => index);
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
  const caption = element(panel, 'p', {
    role: 'status',
    textContent: `Making ${count.toLocaleString('en')} items for each kernel…`,
  });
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
    xRange: [-0.5, places.length - 0.5],
    xAxis: {
      splits: () => places,
      values: () => HEADLINE_KERNELS,
      grid: { show: false },
    },
  });
  const progress = element(panel, 'progress', {
    max: ROUNDS * places.length,
    value: 0,
    ariaLabel: 'Rounds done',
  });

  /** A million items take a while to make, so one kernel's are made at a time. */
  function addRace(): void {
    const jobs = buildRace(carom, HEADLINE_KERNELS[races.length], context.pack, count);
    races.push(new Race([jobs.carom, jobs.plain], count));
    if (races.length === places.length)
      caption.textContent = "carom's speed, as a multiple of plain JS's";
  }

  /** The caption is on the screen before anything is made. */
  let isShown = false;
  return {
    isFinished: () => progress.value === progress.max,

    step() {
      if (!isShown) return;
      if (races.length < places.length) return addRace();
      const index = progress.value++ % races.length;
      races[index].run();
      const [ours, plain] = races[index].best;
      ratios[index].textContent = `${(plain / ours).toFixed(1)}×`;
    },

    draw() {
      const times = (side: number): (number | null)[] =>
        places.map((index) =>
          races[index]?.best[side] < Infinity ? races[index].best[side] : null,
        );
      chart.setData([places, times(0), times(1)]);
      isShown = true;
    },
  };
}
