import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Cell, Run } from '../../core/results/run.ts';
import { OUTCOME } from '../outcomes.ts';
import { cellId } from '../run/cells.ts';
import { CellTable } from './matrix.tsx';
import { go, linkProps } from './place.ts';

export const FEATURE_STATUS = {
  works: OUTCOME.works,
  intermittent: { ...OUTCOME.intermittent, word: 'at times' },
  fails: { ...OUTCOME.broken, word: 'fails' },
  'not-offered': { ...OUTCOME.refused, word: 'not offered' },
};

export const featuresIn = ({ cells }: Run): string[] => [
  ...new Set(cells.flatMap(({ features }) => Object.keys(features))),
];

function tile(cell: Cell, feature: string): JSX.Element {
  const status = cell.features[feature];
  const { symbol, word, tone } = status
    ? FEATURE_STATUS[status]
    : { symbol: '·', word: 'untried', tone: 'muted faint' };
  return (
    <a class={`tile slim ${tone}`} tabIndex={-1} {...linkProps({ cell: cellId(cell) })}>
      {`${symbol} ${word}`}
    </a>
  );
}

export function Features({ run, chosen }: { run: Run; chosen: string | undefined }): JSX.Element {
  return useMemo(() => {
    const alone = new Set(run.deployments.filter(({ group }) => group === 'server').map(({ name }) => name));
    const direct = run.cells.filter(({ deployment }) => alone.has(deployment));
    const cells = direct.length > 0 ? direct : run.cells;
    const features = featuresIn(run);
    const feature = features.find((one) => one === chosen) ?? features[0] ?? '';
    const failing = (name: string): number =>
      cells.filter((cell) => ['fails', 'intermittent'].includes(cell.features[name] ?? '')).length;
    return (
      <>
        <div class="filters">
          <div>
            {features.map((name) => (
              <button
                type="button"
                class="chip calm"
                aria-pressed={name === feature}
                onClick={() => go({ feature: name })}
              >
                {name} {failing(name) > 0 && <small>{failing(name)} fail</small>}
              </button>
            ))}
          </div>
        </div>
        <CellTable run={run} label={`Feature: ${feature}`} cells={cells} tile={(cell) => tile(cell, feature)} />
      </>
    );
  }, [run, chosen]);
}
