import type { GauntletTable, Walk } from '../../core/results/gauntlet.ts';
import { groupBy } from '../../core/views.ts';
import {
  type Block,
  count,
  details,
  facts,
  findingBlocks,
  type Grid,
  paragraph,
  type Span,
  table,
  toned,
} from '../blocks.ts';
import type { TestCase } from '../junit.ts';

export function walkLabel({ verdict, asExpected, deviation }: Walk): Span {
  if (!asExpected) return { text: verdict === 'fail' ? '✗ fails' : '! not caught', tone: 'bad', style: 'strong' };
  if (verdict === 'fail') return deviation === undefined ? toned('calm', '✗ caught') : toned('warn', '✗ known');
  if (verdict === 'pass') return toned('good', '✓ passes');
  return toned('muted', verdict === 'untested' ? '? untested' : '– n/a');
}

function gridOf({ behaviours, clients, walks }: GauntletTable): Grid {
  const byBehaviour = groupBy(walks, ({ behaviour }) => behaviour);
  const rows = behaviours.map(({ id, about, expected }) => ({
    title: id,
    about,
    cells: clients.map(({ name }) => {
      const walk = byBehaviour.get(id)?.find(({ client }) => client === name);
      if (walk === undefined) return null;
      const known: [string, string][] = walk.deviation === undefined ? [] : [['Known deviation', walk.deviation]];
      const story = facts([
        ['The server', about],
        ['A correct client', expected],
        ['This client', walk.detail],
        ...known,
      ]);
      return { label: walkLabel(walk), blocks: [paragraph(walkLabel(walk)), story, ...findingBlocks(walk.findings)] };
    }),
  }));
  const columns = clients.map(({ name, control }) => (control ? `${name} (control)` : name));
  return { type: 'grid', id: 'gauntlet', corner: 'Server behaviour', columns, rows };
}

export function gauntletSummary({ walks, clients }: GauntletTable): string {
  const controls = new Set(clients.filter(({ control }) => control).map(({ name }) => name));
  const real = walks.filter(({ client }) => !controls.has(client));
  const having = (verdict: Walk['verdict']): number => real.filter((walk) => walk.verdict === verdict).length;
  const unexpected = walks.filter(({ asExpected }) => !asExpected).length;
  return `${count(clients.length - controls.size, 'client')} against servers that misbehave: ${having('pass')} walks passed, ${having('fail')} failed, ${having('untested')} went untested; ${unexpected || 'none'} unexpected.`;
}

export function gauntletBlocks(gauntlet: GauntletTable): Block[] {
  const failed = gauntlet.walks.filter(({ verdict, asExpected }) => verdict === 'fail' || !asExpected);
  const rows = failed.map((walk) => [walk.client, walk.behaviour, walkLabel(walk), walk.detail]);
  const key =
    'Known: a listed deviation of that SDK. Caught: a control that has to fail. N/a: the client never asks what this server answers.';
  return [
    gridOf(gauntlet),
    paragraph(toned('muted', key)),
    ...(rows.length > 0
      ? [details('Each failure', [table(['Client', 'Behaviour', 'Result', 'What it did'], rows)])]
      : []),
  ];
}

export function gauntletCases({ walks }: GauntletTable): TestCase[] {
  return walks.map(({ client, behaviour, verdict, asExpected, detail, deviation }) => {
    const isJudged = verdict === 'pass' || (verdict === 'fail' && deviation === undefined);
    const status = asExpected ? (isJudged ? 'passed' : 'skipped') : 'failure';
    return { suite: 'gauntlet', name: `${client}/${behaviour}`, status, message: detail };
  });
}
