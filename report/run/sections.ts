import type { Run } from '../../core/results/run.ts';
import {
  type Block,
  code,
  codeBlock,
  count,
  details,
  findingBlocks,
  paragraph,
  right,
  sparseTable,
  type Text,
  table,
  toned,
  untestedBlocks,
} from '../blocks.ts';
import type { TestCase } from '../junit.ts';
import { gauntletBlocks, gauntletCases, gauntletSummary } from '../views/gauntlet.ts';
import { handoverBlocks, handoverSummary } from '../views/handover.ts';
import { loadBlocks } from '../views/load.ts';
import { rehearsalBlocks, rehearsalSummary } from '../views/rehearsal.ts';

interface Content {
  /** All that the terminal shows of it without --verbose. */
  summary: Text;
  blocks: Block[];
  cases: TestCase[];
}

/** A part of a run besides its matrix, for every format. */
export interface Section extends Content {
  id: string;
  title: string;
}

type Stage<Ran> = (Ran & { status: 'ran' }) | { status: 'not-run'; reason: string } | undefined;

function stage<Ran>(id: string, title: string, result: Stage<Ran>, contentOf: (ran: Ran) => Content): Section[] {
  if (result === undefined) return [];
  if (result.status === 'ran') return [{ id, title, ...contentOf(result) }];
  const cases: TestCase[] = [{ suite: id, name: id, status: 'skipped', message: result.reason }];
  return [{ id, title, summary: [toned('warn', 'Not run. '), result.reason], blocks: [], cases }];
}

const asCase = (suite: string, name: string, holds: boolean, message: string): TestCase => ({
  suite,
  name,
  status: holds ? 'passed' : 'failure',
  message,
});

function loadContent(load: Extract<Run['load'], { status: 'ran' }>): Content {
  const { measurements, skipped, k6 } = load;
  const requests = measurements.reduce((sum, { failed }) => sum + failed.of, 0);
  const unexpected = measurements.filter(({ asExpected }) => !asExpected).length;
  const left = skipped.length > 0 ? `, ${skipped.length} not run` : '';
  return {
    summary: `${count(measurements.length, 'measurement')} with k6 ${k6}, ${count(requests, 'request')} in all; ${unexpected || 'none'} unexpected${left}.`,
    blocks: loadBlocks(load),
    cases: [
      ...measurements.map(({ scenario, target, asExpected, failed }) =>
        asCase('load', `${scenario}/${target}`, asExpected, `${failed.count} of ${failed.of} requests failed`),
      ),
      ...skipped.map(
        ({ scenario, target, reason }): TestCase => ({
          suite: 'load',
          name: `${scenario}/${target}`,
          status: 'skipped',
          message: reason,
        }),
      ),
    ],
  };
}

function serverSections({ servers, observed, untested }: Run): Section[] {
  const probed = servers.filter(({ probe }) => probe);
  if (probed.length === 0) return [];
  const rows = servers.map(({ name, era, sdk = '', specimen, notRun, probe }): Text[] => {
    const rules = [...new Set(probe?.findings.flatMap((at) => observed[at]?.rule ?? []))];
    const found = rules.length > 0 ? rules.flatMap((rule) => [code(rule), ' ']) : toned('muted', 'none');
    const title = [name, toned('muted', specimen ? ' (specimen)' : '')];
    return probe
      ? [
          title,
          code(sdk),
          probe.era,
          probe.versions.join(', '),
          String(probe.passed),
          found,
          probe.har ? { text: 'HAR', href: probe.har } : '',
        ]
      : [title, code(sdk), era, '', '', toned('muted', `Not probed. ${notRun ?? ''}`), ''];
  });
  const findings = probed.flatMap(({ name, probe }) => {
    const own = probe?.findings.flatMap((at) => observed[at] ?? []) ?? [];
    return own.length > 0 ? [details(`Findings on ${name}`, findingBlocks(own).slice(1))] : [];
  });
  return [
    {
      id: 'servers',
      title: 'Servers',
      summary: `${count(probed.length, 'server')} probed against the spec's rules.`,
      blocks: [
        ...sparseTable(['Server', 'SDK', 'Era', 'Versions proven', right('Rules held'), 'Findings', 'Trace'], rows),
        ...findings,
        ...untestedBlocks(untested),
      ],
      cases: [],
    },
  ];
}

function deviationSections({ deviations }: Run): Section[] {
  const judged = deviations.filter(({ status }) => status !== 'untested');
  if (judged.length === 0) return [];
  const stale = judged.filter(({ status }) => status === 'stale').length;
  const rows = judged.map(({ id, sdk, reason, spec, status }) => [
    [{ text: id, href: spec }, toned('bad', status === 'stale' ? ' no longer seen' : '')],
    code(sdk),
    reason,
  ]);
  const exchanges = judged.flatMap(({ id, exchange }) => [paragraph(code(id)), codeBlock(exchange)]);
  const blocks = [table(['Deviation', 'SDK', 'What it does'], rows), details('A minimal exchange for each', exchanges)];
  const summary = `Where a real SDK departs from the spec: ${judged.length - stale} seen again${stale > 0 ? `, ${stale} no longer seen` : ''}.`;
  const cases = judged.map(({ id, status }) =>
    asCase(
      'deviations',
      id,
      status === 'seen',
      status === 'seen' ? '' : 'It is no longer seen: remove it from the known deviations.',
    ),
  );
  return [{ id: 'deviations', title: 'Known deviations', summary, blocks, cases }];
}

const excused = (one: TestCase): TestCase =>
  one.status === 'failure' ? { ...one, status: 'skipped', message: `Accepted: ${one.message}` } : one;

export function sectionsOf(run: Run): Section[] {
  const sections = [
    ...serverSections(run),
    ...stage('gauntlet', 'Gauntlet', run.gauntlet, (ran) => ({
      summary: gauntletSummary(ran),
      blocks: gauntletBlocks(ran),
      cases: gauntletCases(ran),
    })),
    ...stage('handover', 'Handover', run.handover, (ran) => ({
      summary: handoverSummary(ran),
      blocks: handoverBlocks(ran),
      cases: [asCase('handover', 'table', true, handoverSummary(ran))],
    })),
    ...stage('load', 'Load', run.load, loadContent),
    ...stage('rehearsals', 'Rehearsals', run.rehearsals, ({ rehearsals }) => ({
      summary: rehearsals.map(rehearsalSummary).join(' '),
      blocks: rehearsalBlocks(rehearsals),
      cases: rehearsals.flatMap((one) =>
        one.plans.map(({ plan, lost, asExpected }) =>
          asCase('rehearsals', `${one.old}/${one.new}/${plan}`, asExpected, `${lost} lost`),
        ),
      ),
    })),
    ...deviationSections(run),
  ];
  // A stage fails the run through its findings, and its cases do not know when those were accepted.
  const isExcused = run.verdict.status === 'ok' && run.accepted !== undefined;
  return isExcused ? sections.map((section) => ({ ...section, cases: section.cases.map(excused) })) : sections;
}
