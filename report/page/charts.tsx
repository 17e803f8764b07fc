import type { JSX } from 'preact';
import { ERAS } from '../../core/protocol.ts';
import type { Tick } from '../../core/results/rehearsal.ts';
import { count, type Figure } from '../blocks.ts';
import { ERA_TITLE } from '../run/cells.ts';

type FigureOf<Type> = Extract<Figure, { type: Type }>;

export const share = (part: number, whole: number): string => `${whole > 0 ? (100 * part) / whole : 0}%`;

export function Chart({ title, note, most, bars }: FigureOf<'charts'>['charts'][number]): JSX.Element {
  return (
    <figure class="chart">
      <figcaption>
        {title} <small>{note}</small>
      </figcaption>
      <div class="bars">
        {bars.map(({ group, label, value, range, text, tone }, at) => (
          <>
            {group && group !== bars[at - 1]?.group && <p class="group">{group}</p>}
            <p class={tone}>
              <span>{label}</span>
              <span class="track" aria-hidden="true">
                <span class="bar" style={{ width: share(value, most) }} />
                {range && (
                  <span
                    class="whisker"
                    style={{ left: share(range[0], most), width: share(range[1] - range[0], most) }}
                  />
                )}
              </span>
              <span>{text}</span>
            </p>
          </>
        ))}
      </div>
    </figure>
  );
}

function Lane({
  title,
  ticks,
  tickMs,
  endMs,
}: {
  title: string;
  ticks: Tick[];
  tickMs: number;
  endMs: number;
}): JSX.Element {
  const total = (key: 'succeeded' | 'failed'): number => ticks.reduce((sum, tick) => sum + tick[key], 0);
  const lost = `${total('failed')} of ${(total('succeeded') + total('failed')).toLocaleString('en')} failed`;
  return (
    <>
      <p>
        {title} <small class={total('failed') > 0 ? 'ink bad' : undefined}>{lost}</small>
      </p>
      <svg viewBox={`0 0 ${endMs} 1`} preserveAspectRatio="none" role="img" aria-label={`${title}: ${lost}`}>
        {ticks.map(({ atMs, succeeded, failed }) => {
          // One failure among hundreds still has to show.
          const height = failed === 0 ? 0 : Math.max(0.15, failed / (succeeded + failed));
          return (
            <g>
              <title>{`${succeeded} succeeded, ${failed} failed`}</title>
              {succeeded > 0 && <rect class="succeeded" x={atMs} width={tickMs} height={1} />}
              {failed > 0 && <rect class="failed" x={atMs} width={tickMs} y={1 - height} height={height} />}
            </g>
          );
        })}
      </svg>
    </>
  );
}

export function Timeline({ plan, calls, lost, tickMs, timeline, steps }: FigureOf<'timeline'>['plan']): JSX.Element {
  const endMs = Math.max(steps.at(-1)?.endMs ?? 0, ...timeline.map(({ atMs }) => atMs + tickMs));
  const lanes = ERAS.map((era) => ({ era, ticks: timeline.filter((tick) => tick.era === era) }));
  return (
    <figure class="timeline">
      <p>
        <strong>The {plan} plan</strong>{' '}
        <span class={`badge ${lost > 0 ? 'bad' : 'good'}`}>
          {lost > 0 ? `${lost} lost` : `none of ${count(calls, 'call')} lost`}
        </span>
      </p>
      <div class="lanes">
        <span />
        <div class="marks" aria-hidden="true">
          {steps.map(({ startMs }, at) => (
            <span style={{ left: share(startMs, endMs) }}>{at}</span>
          ))}
        </div>
        {lanes.map(
          ({ era, ticks }) => ticks.length > 0 && <Lane title={ERA_TITLE[era]} {...{ ticks, tickMs, endMs }} />,
        )}
      </div>
      <figcaption>
        <ol start={0}>
          {steps.map(({ title }) => (
            <li>{title}</li>
          ))}
        </ol>
        <small>
          {count(steps.length, 'step')} in {(endMs / 1000).toFixed(1)} s. Each column is a slice of time, filled from
          below by the share that failed. In a gap, nothing was sent. The counts on the left include connecting.
        </small>
      </figcaption>
    </figure>
  );
}
