import type { JSX } from 'preact';
import type { Finding } from '../../core/results/finding.ts';
import type { Cell, Run } from '../../core/results/run.ts';
import { shareInterval } from '../../core/statistics.ts';
import { count, percent, safeLink } from '../blocks.ts';
import { OUTCOME } from '../outcomes.ts';
import { CHANGE_TONE, cellId, dateText, expectedText, versionsText } from '../run/cells.ts';
import { FEATURE_STATUS } from './features.tsx';
import { FindingCard } from './finding.tsx';
import { Code, Drawer, Facts } from './parts.tsx';
import { go } from './place.ts';
import { Conversation } from './sequence.tsx';

type Props = { run: Run; cell: Cell };

function journeysText({ succeeded, journeys, chance }: Cell): string {
  if (journeys === 0) return '';
  const [low, high] = shareInterval(succeeded, journeys).map(percent);
  const luck = chance ? ` It depends on which instance each request reaches (95% interval: ${low} to ${high}).` : '';
  return `${succeeded} of ${journeys} succeeded.${luck}`;
}

function standing({ outcome, asExpected, fails, accepted, expected }: Cell): string {
  if (accepted !== undefined) return 'accepted';
  if (fails) return asExpected ? 'fails the run' : 'unexpected';
  return outcome === 'not-run' || expected.outcomes.length === 0 ? '' : 'as expected';
}

/** A refusal is nobody's fault, but it still has a way out. */
function fixesOf({ outcome }: Cell, faults: readonly Finding[]): string[] {
  const fixes = new Set(faults.map(({ fix }) => fix));
  if (fixes.size > 0 || outcome !== 'refused') return [...fixes];
  return ['Upgrade the older side, or route this client to a server that speaks its version and transport.'];
}

function History({ run: { history, changes }, cell }: Props): JSX.Element | null {
  const [lab] = history ?? [];
  const id = cellId(cell);
  const past = lab?.records.find((record) => record.cell === id)?.changes ?? [];
  const fromBaseline = changes?.against === 'baseline' ? changes.cells.filter((change) => change.cell === id) : [];
  const entries = [
    ...fromBaseline.map((change) => ({ ...change, when: 'Since the baseline' })),
    ...past.map((change) => ({ ...change, when: dateText(change.date) })),
  ];
  if (lab === undefined) return null;
  const quiet =
    lab.runs > 1
      ? `No change on record. The history holds ${lab.runs} runs of this lab, since ${dateText(lab.since)}.`
      : 'This is the first run on record.';
  return (
    <>
      <h3>History</h3>
      {entries.length === 0 && <p>{quiet}</p>}
      <Facts
        facts={entries.map((change) => [
          change.when,
          <>
            <span class={`badge ${CHANGE_TONE[change.kind]}`}>{change.kind}</span> {change.summary}
            <small>
              {change.versions.length > 0 ? `Changed with it: ${versionsText(change)}` : 'No version changed with it.'}
            </small>
          </>,
        ])}
      />
    </>
  );
}

function Details({ run, cell }: Props): JSX.Element {
  const client = run.clients.find(({ name }) => name === cell.client);
  const deployment = run.deployments.find(({ name }) => name === cell.deployment);
  const features = Object.entries(cell.features).map(([feature, status]) => {
    const { symbol, word, tone } = FEATURE_STATUS[status];
    return <span class={`badge ${tone}`}>{`${symbol} ${feature}: ${word}`}</span>;
  });
  const answered = Object.entries(cell.instances).map(([instance, exchanges]) => `${instance} (${exchanges})`);
  return (
    <Facts
      facts={[
        ['Client', [client?.sdk, client?.about].filter(Boolean).join('. ')],
        [
          'Deployment',
          [deployment?.about, deployment?.specimen && 'It is faulty on purpose.'].filter(Boolean).join(' '),
        ],
        ['Routing', deployment?.routing.join(' ')],
        ['Lanes', cell.lanes.join(' and ')],
        ['Answered by', answered.join(', ')],
        ['Features', features.length > 0 && <span class="badges">{features}</span>],
      ]}
    />
  );
}

export function CellDrawer({ run, cell }: Props): JSX.Element {
  const { symbol, word, tone, meaning } = OUTCOME[cell.outcome];
  const deployment = run.deployments.find(({ name }) => name === cell.deployment);
  const findings = cell.findings.flatMap((at) => run.observed[at] ?? []);
  const faults = findings.filter(({ level }) => level !== 'advice');
  const fixes = fixesOf(cell, faults);
  const steps = run.journeys[cell.journey ?? -1];
  const title = (
    <>
      {cell.client} <span class="ink muted">against</span> {cell.deployment}
    </>
  );
  return (
    <Drawer title={title} onClose={() => go({ cell: undefined })}>
      <p class="badges">
        <span class={`badge large ${tone}`}>{`${symbol} ${word}${cell.version ? ` on ${cell.version}` : ''}`}</span>
        {standing(cell) && (
          <span class={cell.fails ? 'badge large bad fails' : 'badge large muted'}>{standing(cell)}</span>
        )}
      </p>
      <p class="reason">{cell.reason ?? meaning}</p>
      {cell.ranAnyway ? (
        <p class="callout warn">
          {count(cell.ranAnyway, 'call')} that the client reported as failed ran anyway. A retry would run the tool
          twice.
        </p>
      ) : null}
      <Facts
        facts={[
          [
            'At fault',
            faults.length > 0 &&
              faults.map(({ blame, summary }) => (
                <p>
                  <strong>The {blame}.</strong> {summary}
                </p>
              )),
          ],
          [
            'Fix',
            fixes.length > 0 && (
              <div class="fix">
                {fixes.map((fix) => (
                  <p>{fix}</p>
                ))}
              </div>
            ),
          ],
          ['Journeys', journeysText(cell)],
          [
            'Expected',
            <>
              {expectedText(cell)} <small>{cell.expected.basis}</small>
            </>,
          ],
          ['Accepted', cell.accepted],
          ['Repeat', <Code text={cell.repeat} />],
          [
            'Trace',
            safeLink(cell.har) && (
              <a href={cell.har} download>
                Download every exchange as HAR
              </a>
            ),
          ],
        ]}
      />
      {steps && (
        <h3>
          On the wire <small>One journey. Choose a step to see its headers and bodies.</small>
        </h3>
      )}
      {steps && (
        <Conversation
          steps={steps}
          client={cell.client}
          balancer={deployment?.balancer && `${deployment.balancer} balancer`}
          only={deployment?.instances[0]?.name}
        />
      )}
      {findings.length > 0 && <h3>Findings</h3>}
      {findings.map((finding) => (
        <FindingCard finding={finding} />
      ))}
      <h3>Details</h3>
      <Details run={run} cell={cell} />
      <History run={run} cell={cell} />
    </Drawer>
  );
}
