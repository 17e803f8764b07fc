import type { Measurement, Share } from '../../core/results/load.ts';
import { groupBy } from '../../core/views.ts';
import { type Bar, type Block, percent } from '../blocks.ts';
import { ERA_TITLE } from '../run/cells.ts';

export const number = (value: number): string =>
  value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 });

type Label = [group: string, label: string];

const INTERVAL = 'Whiskers are 95% intervals.';

function shareBar([group, label]: Label, { count, of, interval }: Share, tone: Bar['tone']): Bar[] {
  if (of === 0) return [];
  return [
    {
      group,
      label,
      value: count / of,
      range: interval,
      tone,
      text: `${percent(count / of)} · ${number(count)} of ${number(of)}`,
    },
  ];
}

const successBar = (label: Label, share: Share): Bar[] =>
  shareBar(label, share, share.count === share.of ? 'good' : 'warn');

function latencyBar([group, label]: Label, { latency, generator }: Measurement): Bar[] {
  if (latency === undefined) return [];
  const { p50, p95, samples } = latency;
  const text = `${number(p50)} ms${generator.saturated ? '*' : ''} · n = ${number(samples)}`;
  return [{ group, label, value: p50, range: [p50, p95], tone: 'calm', text }];
}

function nameOf({ target, role }: Measurement): string {
  return role === 'subject' ? target : `${target}, ${role === 'direct' ? 'direct' : 'a control'}`;
}

/** The chart that answers a scenario's own question. */
function scenarioChart(
  scenario: string,
  measurements: readonly Measurement[],
  name: (one: Measurement) => string,
): { title: string; bars: Bar[] } {
  if (scenario === 'affinity') {
    const bars = measurements.flatMap((one) =>
      one.sessions ? shareBar(['', name(one) || 'lost'], one.sessions.lost, 'bad') : [],
    );
    return { title: 'Affinity: sessions lost', bars };
  }
  if (scenario === 'state') {
    const bars = measurements.flatMap((one) =>
      (one.state ?? []).flatMap(({ check, replica, worked }) =>
        successBar([name(one), `${check}, ${replica} replica`], worked),
      ),
    );
    return { title: 'State: checks that worked', bars };
  }
  const bars = measurements.flatMap((one) =>
    one.clients.flatMap(({ era, succeeded }) => successBar([name(one), `${ERA_TITLE[era]} client`], succeeded)),
  );
  return { title: `${scenario[0]?.toUpperCase()}${scenario.slice(1)}: journeys that worked`, bars };
}

export function loadCharts(measurements: readonly Measurement[]): Block {
  const hasTargets = new Set(measurements.map(({ target }) => target)).size > 1;
  const name = (one: Measurement): string => (hasTargets ? nameOf(one) : '');
  const label = (one: Measurement): Label => (hasTargets ? [one.scenario, nameOf(one)] : ['', one.scenario]);
  const latencies = measurements.flatMap((one) => latencyBar(label(one), one));
  const starred = measurements.some(({ generator }) => generator.saturated) ? ' * k6 was the bottleneck.' : '';
  const charts = [
    {
      title: 'Failed requests',
      note: INTERVAL,
      most: 1,
      bars: measurements.flatMap((one) => shareBar(label(one), one.failed, 'bad')),
    },
    {
      title: 'Median latency',
      note: `Of successes. Whiskers reach the 95th percentile.${starred}`,
      most: Math.max(0, ...latencies.map(({ range }) => range?.[1] ?? 0)),
      bars: latencies,
    },
    ...[...groupBy(measurements, ({ scenario }) => scenario)].map(([scenario, some]) => ({
      ...scenarioChart(scenario, some, name),
      note: INTERVAL,
      most: 1,
    })),
  ];
  return { type: 'charts', charts: charts.filter(({ bars }) => bars.length > 0) };
}
