import type { ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Change } from '../../core/results/changes.ts';
import type { Cell, Run } from '../../core/results/run.ts';
import { OUTCOME } from '../outcomes.ts';
import { axesOf, CHANGE_TONE, cellId, cellsById } from '../run/cells.ts';
import { CLEARED, chooseCells, Filters } from './filters.tsx';
import { WholeDates } from './parts.tsx';
import { linkProps, type Place } from './place.ts';
import { TileTable } from './tiles.tsx';

interface TableProps {
  run: Run;
  label: string;
  cells: readonly Cell[];
  tile(cell: Cell): ComponentChildren;
  describes?: boolean;
}

/** Deployments down the side and clients across the top, each grouped. Those with no cell are left out. */
export function CellTable({ run, label, cells, tile, describes }: TableProps): JSX.Element {
  const { eras, groups } = axesOf(run, cells);
  const clients = eras.flatMap(([, some]) =>
    some.map(({ name, sdk }, at) => ({ name, sdk, edge: at === 0 ? 'edge' : undefined })),
  );
  const byId = cellsById({ cells });
  const servers = new Map(run.servers.map((server) => [server.name, server]));
  return (
    <TileTable label={label} columns={clients.length}>
      <thead>
        <tr class="eras">
          <td />
          {eras.map(([title, some]) => (
            <th scope="colgroup" colSpan={some.length} class="edge">
              <span>{some.length > 1 ? `${title} clients` : title}</span>
            </th>
          ))}
        </tr>
        <tr>
          <th scope="col">Deployment</th>
          {clients.map(({ name, sdk, edge }) => (
            <th scope="col" class={edge} title={sdk}>
              <WholeDates text={name} />
            </th>
          ))}
        </tr>
      </thead>
      {groups.map(([title, deployments]) => (
        <tbody>
          {groups.length > 1 && (
            <tr class="group">
              <th scope="rowgroup">{title}</th>
              <td colSpan={clients.length} />
            </tr>
          )}
          {deployments.map(({ name: deployment, about, specimen, instances }) => {
            const description = about ?? servers.get(instances[0]?.server ?? '')?.about;
            return (
              <tr key={deployment}>
                <th scope="row" title={description}>
                  <WholeDates text={deployment} /> {specimen && <span class="tag">specimen</span>}
                  {describes && description && <small>{description}</small>}
                </th>
                {clients.map(({ name: client, edge }) => {
                  const cell = byId.get(cellId({ client, deployment }));
                  return (
                    <td key={client} class={edge}>
                      {cell && tile(cell)}
                    </td>
                  );
                })}
              </tr>
            );
          })}
        </tbody>
      ))}
    </TileTable>
  );
}

const CHANGE_MARK = { regression: '▼', fix: '▲', new: '+', missing: '−' } as const;

function outcomeTile(cell: Cell, change: Change | undefined): JSX.Element {
  const { symbol, word, tone } = OUTCOME[cell.outcome];
  const isRate = cell.outcome === 'intermittent';
  const note = cell.accepted === undefined ? cell.succeeded > 0 && cell.version : 'accepted';
  const flag = cell.fails && (cell.asExpected ? 'fails the run' : 'unexpected');
  return (
    <a
      class={`tile ${tone} ${cell.outcome}${cell.fails ? ' fails' : ''}`}
      tabIndex={-1}
      {...linkProps({ cell: cellId(cell) })}
    >
      {`${symbol} ${isRate ? `${cell.succeeded}/${cell.journeys}` : word} `}
      {(isRate || (note && !flag)) && <small>{isRate ? word : note}</small>}
      {flag && <small>{flag}</small>}
      {change && (
        <span
          class={`change ${CHANGE_TONE[change.kind]}`}
          role="img"
          aria-label={change.kind}
          title={`${change.kind}: ${change.summary}`}
        >
          {CHANGE_MARK[change.kind]}
        </span>
      )}
    </a>
  );
}

export function Matrix({ run, place }: { run: Run; place: Place }): JSX.Element {
  const { q, outcome, era, server, show } = place;
  // Opening a cell changes the place too, and must not redraw thousands of tiles.
  return useMemo(() => {
    const changes = new Map(run.changes?.cells.map((change) => [change.cell, change]));
    const cells = chooseCells(run, place);
    return (
      <>
        <Filters run={run} place={place} shown={cells.length} />
        {cells.length > 0 ? (
          <CellTable
            run={run}
            label="Outcomes"
            cells={cells}
            describes
            tile={(cell) => outcomeTile(cell, changes.get(cellId(cell)))}
          />
        ) : (
          <p class="empty">
            No cell matches. <a {...linkProps(CLEARED)}>Show them all</a>
          </p>
        )}
      </>
    );
  }, [run, q, outcome, era, server, show]);
}
