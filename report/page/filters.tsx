import type { JSX } from 'preact';
import type { Cell, Run } from '../../core/results/run.ts';
import { groupBy } from '../../core/views.ts';
import { count } from '../blocks.ts';
import { OUTCOME } from '../outcomes.ts';
import { cellId, ERA_TITLE, GROUP_TITLE } from '../run/cells.ts';
import { go, linkProps, type Place } from './place.ts';

export const CLEARED: Place = { q: undefined, outcome: undefined, era: undefined, server: undefined, show: undefined };

const titled = (noun: string): Record<string, string> =>
  Object.fromEntries(Object.entries(ERA_TITLE).map(([era, title]) => [era, `${title} ${noun}`]));

const CHOICES = {
  era: { label: 'Clients', options: { '': 'All clients', ...titled('clients') } },
  server: { label: 'Deployments', options: { '': 'All deployments', ...GROUP_TITLE, ...titled('servers') } },
  show: { label: 'Cells', options: { '': 'All cells', failing: 'Unexpected or failing', changed: 'Changed' } },
};

/** A deployment is chosen by its group. A sound server on its own is also chosen by its era. */
function isKind({ servers }: Run, { group, specimen, instances }: Run['deployments'][number], kind: string): boolean {
  if (group === kind) return true;
  return (
    group === 'server' && !specimen && servers.some(({ name, era }) => name === instances[0]?.server && era === kind)
  );
}

export function chooseCells(run: Run, { q = '', outcome, era, server, show }: Place): Cell[] {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  const outcomes = outcome?.split(',');
  const clients = new Set(run.clients.filter((client) => !era || client.era === era).map(({ name }) => name));
  const deployments = new Set(
    run.deployments.filter((one) => !server || isKind(run, one, server)).map(({ name }) => name),
  );
  const changed = new Set(run.changes?.cells.map(({ cell }) => cell));
  const searched = (cell: Cell): string =>
    `${cellId(cell)} ${cell.reason ?? ''} ${cell.findings.map((at) => run.observed[at]?.rule)}`.toLowerCase();
  return run.cells.filter(
    (cell) =>
      clients.has(cell.client) &&
      deployments.has(cell.deployment) &&
      (!outcome || outcomes?.includes(cell.outcome)) &&
      (show !== 'failing' || cell.fails) &&
      (show !== 'changed' || changed.has(cellId(cell))) &&
      words.every((word) => searched(cell).includes(word)),
  );
}

/** The legend, in which each outcome is also a filter. */
function Outcomes({ run, place }: { run: Run; place: Place }): JSX.Element {
  const chosen = place.outcome?.split(',').filter(Boolean) ?? [];
  const cells = groupBy(chooseCells(run, { ...place, outcome: undefined }), ({ outcome }) => outcome as string);
  const toggled = (outcome: string): string[] =>
    chosen.includes(outcome) ? chosen.filter((one) => one !== outcome) : [...chosen, outcome];
  return (
    <>
      {Object.entries(OUTCOME).map(([outcome, { symbol, word, tone, meaning }]) => (
        <button
          type="button"
          class={`chip ${tone}`}
          title={meaning}
          aria-pressed={chosen.includes(outcome)}
          onClick={() => go({ outcome: toggled(outcome).join(',') })}
        >
          <span class="ink">{symbol}</span> {word} <small>{cells.get(outcome)?.length ?? 0}</small>
        </button>
      ))}
    </>
  );
}

export function Filters({ run, place, shown }: { run: Run; place: Place; shown: number }): JSX.Element {
  const total = count(run.cells.length, 'cell');
  return (
    <search class="filters">
      <div>
        <input
          type="search"
          aria-label="Search the cells"
          placeholder="Client, deployment, reason or rule"
          value={place.q ?? ''}
          onInput={({ currentTarget }) => go({ q: currentTarget.value }, 'replaceState')}
        />
        {Object.entries(CHOICES).map(([key, { label, options }]) => (
          <select
            aria-label={label}
            value={place[key as keyof Place] ?? ''}
            onChange={({ currentTarget }) => go({ [key]: currentTarget.value })}
          >
            {Object.entries(options).map(([value, text]) => (
              <option value={value}>{text}</option>
            ))}
          </select>
        ))}
      </div>
      <div>
        <Outcomes run={run} place={place} />
        <span class="shown">
          <output>{shown < run.cells.length ? `${shown} of ${total}` : total}</output>{' '}
          {shown < run.cells.length && <a {...linkProps(CLEARED)}>Clear</a>}
        </span>
      </div>
    </search>
  );
}
