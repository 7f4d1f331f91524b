// The main effects of a Taguchi design, as tables and charts.
import { formatNumber } from '../../core/format.ts';
import type { MainEffect, TaguchiResult } from '../../studies/tuning/result.ts';
import type { Configuration } from '../../studies/tuning/settings.ts';
import type { Block, ChartBlock } from '../document.ts';

const MEAN_LABELS = { cost: 'Mean cost', error: 'Mean error', rank: 'Mean rank' };
const SIGNAL_TO_NOISE_LABEL = 'S/N, dB';

const formatMean = (value: number): string => formatNumber(value, 4);

function createEffectTable({ effects, response, bestByMeans, bestBySignalToNoise }: TaguchiResult): Block {
  const rows = effects.flatMap(({ factor, levels, means, signalToNoise }) =>
    levels.map((level, index) => {
      const [isBestByMean, isBestByRatio] = [bestByMeans, bestBySignalToNoise].map((best) => best[factor] === level);
      return [
        index === 0 ? factor : '',
        String(level),
        { text: formatMean(means[index]), strong: isBestByMean },
        { text: signalToNoise[index].toFixed(2), strong: isBestByRatio },
        isBestByMean && isBestByRatio ? 'both' : isBestByMean ? 'mean' : isBestByRatio ? 'S/N' : '',
      ];
    }),
  );
  const rankExplanation = response === 'rank' ? ' A run is ranked among all runs on its problem, from 0 to 1.' : '';
  return {
    kind: 'table',
    caption: `A lower mean is better, and so is a higher signal-to-noise ratio (S/N).${rankExplanation}`,
    head: ['Factor', 'Level', MEAN_LABELS[response], SIGNAL_TO_NOISE_LABEL, 'Best by'],
    rows,
    align: 'lrrrl',
  };
}

/** All factors use the same y domain, so that the steepest line has the largest effect. */
function createEffectChart(
  effects: readonly MainEffect[],
  effect: MainEffect,
  key: 'means' | 'signalToNoise',
  label: string,
): ChartBlock {
  const allValues = effects.flatMap((each) => each[key]);
  const [low, high] = [Math.min(...allValues), Math.max(...allValues)];
  const margin = 0.05 * (high - low);
  return {
    kind: 'chart',
    name: `${key === 'means' ? 'means' : 'signal-to-noise'}-${effect.factor}`,
    caption: `${key === 'means' ? label : 'The signal-to-noise ratio'} at each level of ${effect.factor}. ${key === 'means' ? 'Lower' : 'Higher'} is better.`,
    chart: {
      kind: 'lines',
      dots: true,
      series: [{ name: label, color: key === 'means' ? 0 : 1, points: effect[key].map((y, x) => ({ x, y })) }],
      x: { label: effect.factor, categories: effect.levels.map(String) },
      y: { label, domain: margin > 0 ? [low - margin, high + margin] : undefined },
    },
  };
}

export function createConfigurationTable(
  configurations: readonly Configuration[],
  head: readonly string[],
  getExtraCells: (index: number) => string[],
): Block {
  const names = Object.keys(configurations[0]);
  const rows = configurations.map((choice, index) => [
    ...names.map((name) => String(choice[name])),
    ...getExtraCells(index),
  ]);
  return { kind: 'table', head: [...names, ...head], rows, align: 'r'.repeat(names.length + head.length) };
}

export function createEffectBlocks(taguchi: TaguchiResult): Block[] {
  const { array, rows, effects, response } = taguchi;
  const design = createConfigurationTable(
    rows.map(({ choice }) => choice),
    [MEAN_LABELS[response], SIGNAL_TO_NOISE_LABEL],
    (row) => [formatMean(rows[row].mean), rows[row].signalToNoise.toFixed(2)],
  );
  return [
    createEffectTable(taguchi),
    ...effects.flatMap((effect) => [
      createEffectChart(effects, effect, 'means', MEAN_LABELS[response]),
      createEffectChart(effects, effect, 'signalToNoise', SIGNAL_TO_NOISE_LABEL),
    ]),
    { kind: 'details', summary: `The rows of ${array}`, blocks: [design] },
  ];
}
