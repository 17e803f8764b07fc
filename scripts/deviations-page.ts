import { groupBy } from '../core/views.ts';
import { type Deviation, readDeviations } from '../lab/deviations.ts';
import { packagePath } from '../system/paths.ts';

export const DEVIATIONS_PAGE = 'docs/sdk-deviations.md';
const FILES = ['known-deviations.yaml', 'sdks/known-deviations.yaml'];
const FAMILIES = { TypeScript: /^@modelcontextprotocol\//, Python: /\(Python\)/, Go: /^go-sdk/ };

const code = (text: string): string => `\`${text}\``;

function placeOf(seenIn: string | undefined): string {
  if (seenIn === undefined) return 'some runs';
  return ['probe', 'gauntlet'].includes(seenIn) ? `the ${seenIn}` : `the cells ${code(seenIn)}`;
}

function sectionOf({ id, sdk, subjects, rule, outcome, seenIn, reason, spec, exchange }: Deviation): string {
  const facts = [
    `- Releases: ${code(sdk)}`,
    `- Shown by ${subjects.map(code).join(', ')} in ${placeOf(seenIn)}, as ${code(rule ?? outcome ?? '')}`,
    `- [What the specification says](${spec})`,
  ];
  return [`### ${id}`, reason, facts.join('\n'), `\`\`\`\n${exchange.trimEnd()}\n\`\`\``].join('\n\n');
}

export function deviationsPage(): string {
  const deviations = FILES.flatMap((file) => readDeviations(packagePath(file)));
  const families = groupBy(
    deviations,
    ({ sdk }) => Object.entries(FAMILIES).find(([, pattern]) => pattern.test(sdk))?.[0] ?? 'Other',
  );
  const parts = [
    '# How the SDKs depart from the specification',
    `\`npm run generate\` writes this page from ${FILES.map(code).join(' and ')}.
A run fails when an entry other than a race no longer shows, so each holds for the pinned releases. It covers only what
the lab's rules look for over HTTP. In an exchange, \`>\` is the client and \`<\` the server.`,
    ...[...families].flatMap(([family, own]) => [`## ${family}`, ...own.map(sectionOf)]),
  ];
  return `${parts.join('\n\n')}\n`;
}
