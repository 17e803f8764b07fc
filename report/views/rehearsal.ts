import type { PlanResult, Rehearsal, RehearseDocument, StepResult, Tally } from '../../core/results/rehearsal.ts';
import {
  type Block,
  code,
  codeBlock,
  count,
  details,
  facts,
  findingBlocks,
  heading,
  list,
  paragraph,
  right,
  strong,
  type Text,
  table,
  toned,
  type View,
  verdict,
} from '../blocks.ts';

const total = (steps: readonly StepResult[], figure: 'stranded' | 'ranAnyway'): number =>
  steps.flatMap(({ tallies }) => tallies).reduce((sum, tally) => sum + tally[figure], 0);
const harm = (amount: number, of?: number): Text =>
  toned(amount > 0 ? 'bad' : 'muted', of === undefined ? String(amount) : `${amount} of ${of}`);

function tallyCells(tally: Tally, earlier: readonly StepResult[]): Text[] {
  const known = earlier.flatMap(({ tallies }) =>
    tallies.flatMap(({ era, featuresLost }) => (era === tally.era ? featuresLost : [])),
  );
  return [
    tally.era,
    harm(tally.callsFailed, tally.calls),
    harm(tally.connectionsFailed, tally.connections),
    harm(tally.stranded),
    harm(tally.ranAnyway),
    toned('warn', tally.featuresLost.filter((name) => !known.includes(name)).join(', ')),
  ];
}

function stepBlocks({ steps }: PlanResult): Block[] {
  const columns = [
    'Step',
    'Clients',
    right('Calls failed'),
    right('Connects failed'),
    right('Stranded'),
    right('Ran anyway'),
    'Features lost',
  ];
  const rows = steps.flatMap(({ title, tallies }, at) =>
    tallies.map((tally, row) => [row === 0 ? `${at}. ${title}` : '', ...tallyCells(tally, steps.slice(0, at))]),
  );
  const failures = steps.flatMap(({ failure }, at) =>
    failure ? [[strong(`Step ${at}, ${failure.client}: `), failure.message]] : [],
  );
  return [table(columns, rows), ...(failures.length > 0 ? [list(failures)] : [])];
}

function overview({ plans, recommended }: Rehearsal): Block {
  const rows = plans.map(({ plan, description, calls, lost, steps }) => [
    plan === recommended ? toned('good', `${plan} (recommended)`) : plan,
    calls.toLocaleString('en'),
    harm(lost),
    harm(total(steps, 'stranded')),
    description,
  ]);
  return table(['Plan', right('Calls'), right('Lost'), right('Stranded'), 'What it does'], rows);
}

function runbook({ plans, recommended, configuration }: Rehearsal): Block[] {
  const steps = plans.find(({ plan }) => plan === recommended)?.steps;
  if (steps === undefined) return [];
  const script = steps.map(({ title, commands }, at) => [`## ${at}. ${title}`, ...commands].join('\n')).join('\n\n');
  return [
    paragraph(
      'Give HAProxy this configuration, with your own addresses. It knows only the sessions that it has seen issued, so load it well before you begin.',
    ),
    codeBlock(configuration.trimEnd()),
    paragraph(
      'Then take one step at a time. A reload undoes the steps and forgets the sessions, so when you are done, write the last values into the map file.',
    ),
    codeBlock(script),
  ];
}

function circumstances({ balancer, call, clients }: Rehearsal): Block {
  const excused = clients.filter(({ onOld }) => !onOld).map(({ name }) => name);
  const pairs: [string, Text][] = [
    ['Balancer', balancer],
    ['Each call', code(call)],
  ];
  return facts(excused.length > 0 ? [...pairs, ['Refused by the old build, so no loss', excused.join(', ')]] : pairs);
}

function verdictOf({ plans, recommended, advice, clients, findings }: RehearseDocument): Block {
  const [only] = plans;
  const isFaulty = findings.some(({ level }) => level !== 'advice');
  if (isFaulty && clients.some(({ toolsLost }) => toolsLost.length > 0))
    return verdict('bad', `Clients lose tools on the new build. ${advice}`);
  if (plans.length > 1 || only === undefined || recommended) return verdict(recommended ? 'good' : 'bad', advice);
  const lost = only.lost === 0 ? 'nothing' : count(only.lost, 'call or connection', 'calls and connections');
  return verdict(only.lost === 0 ? 'good' : 'bad', `The ${only.plan} plan lost ${lost}. ${advice}`);
}

export function rehearseView(document: RehearseDocument): View {
  const steps = runbook(document);
  return {
    title: `Rehearsal: ${document.old} to ${document.new}`,
    blocks: [
      verdictOf(document),
      circumstances(document),
      overview(document),
      ...document.plans.flatMap((plan): Block[] => [
        heading(`The ${plan.plan} plan`),
        { type: 'timeline', plan },
        ...stepBlocks(plan),
      ]),
      ...findingBlocks(document.findings),
      ...(steps.length > 0 ? [heading(`Runbook: ${document.recommended}`), ...steps] : []),
    ],
  };
}

export function rehearsalSummary({ old, new: fresh, recommended, leftOut = [] }: Rehearsal): string {
  const caveat = leftOut.length > 0 ? ` (not rehearsed: ${leftOut.join(', ')})` : '';
  return `From ${old} to ${fresh}, ${recommended ? `use the ${recommended} plan` : 'no plan is safe'}${caveat}.`;
}

export function rehearsalBlocks(rehearsals: readonly Rehearsal[]): Block[] {
  return rehearsals.flatMap((rehearsal) => [
    heading(`${rehearsal.old} to ${rehearsal.new}`),
    paragraph(rehearsal.advice),
    circumstances(rehearsal),
    overview(rehearsal),
    ...rehearsal.plans.flatMap((plan): Block[] => [
      { type: 'timeline', plan },
      details(`The ${plan.plan} plan, step by step`, stepBlocks(plan)),
    ]),
    ...(rehearsal.recommended ? [details(`Runbook: ${rehearsal.recommended}`, runbook(rehearsal))] : []),
  ]);
}
