import { once } from 'node:events';
import { Redactor } from '../core/capture/redact.ts';
import type { GauntletDocument, Walk } from '../core/results/gauntlet.ts';
import { BEHAVIOUR_SUMMARIES, BEHAVIOURS, type Behaviour } from '../lab/gauntlet/behaviours.ts';
import { openCourse } from '../lab/gauntlet/course.ts';
import { type Attempt, judgeAttempts } from '../lab/gauntlet/verdict.ts';
import type { Tap } from '../lb/tap.ts';
import { findingBlocks, table, type View } from '../report/blocks.ts';
import { printable } from '../report/printable.ts';
import { gauntletCases, walkLabel } from '../report/views/gauntlet.ts';
import type { ExitCode } from './exit.ts';
import { emit } from './output.ts';
import type { OutputOptions } from './output-options.ts';

interface GauntletOptions extends OutputOptions {
  port?: number;
  clientVersions?: string[];
}

const CLIENT = 'host';
const SETTLE_MS = 300;

function instructions(taps: ReadonlyMap<Behaviour, Tap>): string {
  const entries = Array.from(taps, ([{ id }, { url }]) => `  "${id}": { "type": "http", "url": "${url}" }`);
  return `Add these servers to the host, all at once or one at a time:

{ "mcpServers": {
${entries.join(',\n')}
} }

Let it connect to each. On session-ends and era-changes, have it call the echo tool three times.
Then press Ctrl-C for the verdicts.
`;
}

function viewOf({ walks, findings }: GauntletDocument): View {
  const rows = walks.map((walk) => [walk.behaviour, walkLabel(walk), walk.detail]);
  return {
    title: 'The gauntlet',
    blocks: [table(['Server', 'Result', 'What the host did'], rows), ...findingBlocks(findings)],
  };
}

function documentOf(walks: Walk[]): GauntletDocument {
  return {
    format: 1,
    kind: 'gauntlet',
    findings: walks.flatMap(({ behaviour, findings }) =>
      findings.map((one) => ({ ...one, actual: `On ${behaviour}: ${one.actual}` })),
    ),
    untested: BEHAVIOURS.flatMap(({ id, rule }, at) =>
      walks[at]?.verdict === 'untested' ? [{ rule, reason: `On ${id}: ${walks[at].detail}` }] : [],
    ),
    behaviours: BEHAVIOUR_SUMMARIES,
    clients: [{ name: CLIENT }],
    walks,
  };
}

export async function serveGauntlet(options: GauntletOptions, signal: AbortSignal): Promise<ExitCode> {
  const taps = new Map<Behaviour, Tap>();
  const redactor = new Redactor();
  const attempts = (finished: boolean): Attempt[] =>
    Array.from(taps, ([behaviour, tap]) => ({ behaviour, finished, trace: redactor.trace(tap.trace) }));
  const judged = (made: Attempt[]): Walk[] => judgeAttempts({ name: CLIENT, versions: options.clientVersions }, made);
  const printed = new Set<string>();
  let timer: NodeJS.Timeout | undefined;

  function printNews(): void {
    timer = undefined;
    for (const { behaviour, verdict, detail } of judged(attempts(false))) {
      if ((verdict !== 'pass' && verdict !== 'fail') || printed.has(behaviour + verdict)) continue;
      printed.add(behaviour + verdict);
      process.stderr.write(`${printable(`${behaviour}: ${verdict}. ${detail}`)}\n`);
    }
  }

  const course = await openCourse();
  try {
    for (const [at, behaviour] of BEHAVIOURS.entries()) {
      const onEnd = (): void => {
        timer ??= setTimeout(printNews, SETTLE_MS);
      };
      taps.set(behaviour, await course.open(behaviour, { port: options.port && options.port + at, onEnd }));
    }
    process.stderr.write(instructions(taps));
    if (!signal.aborted) await once(signal, 'abort');
  } finally {
    await Promise.all(Array.from(taps.values(), (tap) => tap.close()));
    clearTimeout(timer);
    await course.close();
  }
  const document = documentOf(judged(attempts(true)));
  const isJudged = document.walks.some(({ verdict }) => verdict === 'pass' || verdict === 'fail');
  // A failed walk is already among the cases as its finding, which --accept may have accepted.
  const cases = gauntletCases(document).filter(({ status }) => status !== 'failure');
  return emit(document, viewOf, options, {
    ...(!isJudged && { couldNotTell: 'No host got far enough to be judged.' }),
    cases,
  });
}
