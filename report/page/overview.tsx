import type { JSX } from 'preact';
import { ERAS } from '../../core/protocol.ts';
import type { Changes, OtherChange } from '../../core/results/changes.ts';
import type { Run } from '../../core/results/run.ts';
import { count } from '../blocks.ts';
import { TONE_SYMBOL } from '../outcomes.ts';
import {
  CHANGE_TONE,
  cellId,
  changesSummary,
  changesTitle,
  dateText,
  ERA_TITLE,
  eraPairSpan,
  expectedText,
  outcomeText,
  VERDICT_TONE,
  versionsText,
} from '../run/cells.ts';
import type { RunData } from './data.ts';
import { CLEARED } from './filters.tsx';
import { Folded, Inline } from './parts.tsx';
import { linkProps } from './place.ts';

const MOST_LISTED = 4;

function Items({ items, show }: { items: JSX.Element[]; show?: string }): JSX.Element {
  const listed = show ? items.slice(0, MOST_LISTED) : items;
  return (
    <ul class="items">
      {listed}
      {listed.length < items.length && (
        <li>
          <a {...linkProps({ ...CLEARED, show, at: 'matrix' })}>
            And {items.length - listed.length} more in the matrix
          </a>
        </li>
      )}
    </ul>
  );
}

function ChangeList({ run, cells }: { run: Run; cells: Changes['cells'] }): JSX.Element {
  const present = new Set(run.cells.map(cellId));
  const item = (change: Changes['cells'][number]): JSX.Element => (
    <li>
      <span class={`badge ${CHANGE_TONE[change.kind]}`}>{change.kind}</span>{' '}
      {present.has(change.cell) ? <a {...linkProps({ cell: change.cell })}>{change.cell}</a> : change.cell}{' '}
      <Inline text={change.summary} />
      {change.versions.length > 0 && <small>Changed with it: {versionsText(change)}</small>}
    </li>
  );
  const gone = cells.filter(({ cell }) => !present.has(cell));
  return (
    <>
      <Items items={cells.filter(({ cell }) => present.has(cell)).map(item)} show="changed" />
      {gone.length > MOST_LISTED ? (
        <Folded summary={`${count(gone.length, 'cell')} no longer in the lab`}>
          <Items items={gone.map(item)} />
        </Folded>
      ) : (
        <Items items={gone.map(item)} />
      )}
    </>
  );
}

function OtherChanges({ changes }: { changes: OtherChange[] }): JSX.Element {
  const items = changes.map(({ kind, part, subject, summary }) => (
    <li>
      <span class={`badge ${CHANGE_TONE[kind]}`}>{kind}</span>{' '}
      <a {...linkProps({ at: part === 'finding' ? 'servers' : part })}>{part}</a>, {subject}: {summary}
    </li>
  ));
  return (
    <>
      <Items items={items.slice(0, MOST_LISTED)} />
      {items.length > MOST_LISTED && (
        <Folded summary={`And ${items.length - MOST_LISTED} more`}>
          <Items items={items.slice(MOST_LISTED)} />
        </Folded>
      )}
    </>
  );
}

function Unexpected({ run, sections }: RunData): JSX.Element {
  const cells = run.cells.filter(({ fails }) => fails);
  const notRun = run.cells.filter(({ outcome }) => outcome === 'not-run').length;
  const troubled = sections.filter(({ isFaulty }) => isFaulty);
  const isQuiet = cells.length + troubled.length === 0;
  const specimens = run.deployments.filter(({ specimen }) => specimen).length;
  return (
    <section class="card">
      <h2>Unexpected</h2>
      {isQuiet && (
        <p>
          {run.verdict.status === 'ok' ? 'Nothing.' : 'No cell.'}{' '}
          {specimens > 0 && (
            <span class="ink muted">
              The lab has {count(specimens, 'specimen')}: deployments that are faulty on purpose, and have to fail as
              predicted.
            </span>
          )}
        </p>
      )}
      <Items
        show="failing"
        items={cells.map((cell) => (
          <li>
            <a {...linkProps({ cell: cellId(cell) })}>{cellId(cell)}</a>{' '}
            <strong class="ink bad">{outcomeText(cell)}</strong>
            {!cell.asExpected && `, expected ${expectedText(cell)}`}
            <small>{cell.reason}</small>
          </li>
        ))}
      />
      <Items
        items={troubled.map(({ id, title, summary }) => (
          <li>
            <a {...linkProps({ at: id })}>{title}</a> <Inline text={summary} />
          </li>
        ))}
      />
      {notRun > 0 && (
        <p>
          <a {...linkProps({ ...CLEARED, outcome: 'not-run', at: 'matrix' })}>{count(notRun, 'cell')} did not run</a>,
          which is not a pass.
        </p>
      )}
    </section>
  );
}

function Eras({ eras }: Run): JSX.Element {
  return (
    <section class="card">
      <h2>Eras, against the spec</h2>
      <table class="era-grid">
        <thead>
          <tr>
            <td />
            {ERAS.map((era) => (
              <th scope="col">{ERA_TITLE[era]} server</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {ERAS.map((client) => (
            <tr>
              <th scope="row">{ERA_TITLE[client]} client</th>
              {ERAS.map((server) => {
                const pair = eras.find((one) => one.client === client && one.server === server);
                if (pair === undefined) return <td />;
                const { text, tone } = eraPairSpan(pair);
                return (
                  <td>
                    <a
                      class={`tile ${tone}${pair.cells === 0 ? ' not-run' : ''}`}
                      {...linkProps({ ...CLEARED, era: client, server, at: 'matrix' })}
                    >
                      {`${text}${pair.implied ? ' *' : ''} `}
                      <small>
                        {pair.cells > 0 && pair.matching === pair.cells
                          ? `${pair.matching} of ${pair.cells} match`
                          : `spec: ${pair.expected}`}
                      </small>
                    </a>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      <small>* The spec has no row for this pair; it follows from the others.</small>
    </section>
  );
}

export function Overview({ run, sections }: RunData): JSX.Element {
  const { verdict, changes, provenance, cells } = run;
  const tone = VERDICT_TONE[verdict.status];
  const regressions = changes?.cells.filter(({ kind }) => kind === 'regression') ?? [];
  const others = changes?.cells.filter(({ kind }) => kind !== 'regression') ?? [];
  const flipped = (kind: OtherChange['kind']): OtherChange[] =>
    changes?.others?.filter((one) => one.kind === kind) ?? [];
  const regressed = regressions.length + flipped('regression').length;
  const distinct = (key: 'client' | 'deployment'): string => count(new Set(cells.map((cell) => cell[key])).size, key);
  return (
    <>
      {changes && regressed > 0 && (
        <section class="card alarm" aria-label="Regressions">
          <p class="summary">{`▼ ${count(regressed, 'regression')} ${changesTitle(changes).toLowerCase()}`}</p>
          <ChangeList run={run} cells={regressions} />
          <OtherChanges changes={flipped('regression')} />
        </section>
      )}
      <div class={`hero ${tone}`}>
        <span class="seal" aria-hidden="true">
          {verdict.status === 'could-not-tell' ? '?' : TONE_SYMBOL[tone]}
        </span>
        <h1>{verdict.summary}</h1>
        <p>
          {[
            `MCP compatibility of ${distinct('client')} with ${distinct('deployment')}`,
            provenance.only && `only ${provenance.only}`,
            `${provenance.balancer} balancer`,
            dateText(provenance.date),
            provenance.commit?.slice(0, 7),
          ]
            .filter(Boolean)
            .join(' · ')}
        </p>
      </div>
      <div class="overview">
        <div>
          <Unexpected run={run} sections={sections} />
          <section class="card">
            <h2>{changes ? changesTitle(changes) : 'Since the last run'}</h2>
            <p>
              {changes
                ? changesSummary(changes)
                : 'This is the first run on record, so there is nothing to compare it with.'}
            </p>
            <ChangeList run={run} cells={others} />
            <OtherChanges changes={flipped('fix')} />
          </section>
        </div>
        {run.eras.length > 0 && <Eras {...run} />}
      </div>
    </>
  );
}
