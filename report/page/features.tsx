import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Cell, Run } from '../../core/results/run.ts';
import { OUTCOME } from '../outcomes.ts';
import { cellId, directCells, featuresIn } from '../run/cells.ts';
import { CellTable } from './matrix.tsx';
import { go, linkProps } from './place.ts';

export const FEATURE_STATUS = {
  works: OUTCOME.works,
  intermittent: { ...OUTCOME.intermittent, word: 'at times' },
  fails: { ...OUTCOME.broken, word: 'fails' },
  'not-offered': { ...OUTCOME.refused, word: 'not offered' },
};

function tile(cell: Cell, feature: string): JSX.Element {
  // A cell lists the features that both sides offer, and none at all where it tried none.
  const status = cell.features[feature] ?? (Object.keys(cell.features).length > 0 ? 'not-offered' : undefined);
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
    const cells = directCells(run);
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
