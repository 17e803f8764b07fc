import { encodeBase64 } from '../../core/base64.ts';
import { modernRequest } from '../../core/requests.ts';
import type {
  ConversationRecord,
  Diagnosis,
  Explanation,
  LaterRequest,
  VersionSet,
} from '../../core/results/explain.ts';
import { groupBy } from '../../core/views.ts';
import {
  type Block,
  code,
  codeBlock,
  count,
  facts,
  heading,
  paragraph,
  right,
  sparseTable,
  type Text,
  type Tone,
  toned,
  untestedBlocks,
  type View,
  verdict,
} from '../blocks.ts';
import { findingCommand } from '../curl.ts';

const MOST_CONVERSATIONS = 8;
const MOST_ROWS = 12;
const COMMAND_WIDTH = 100;
const SOURCES = { har: 'a HAR file', curl: 'curl output', log: 'a log', error: 'a lone error' } as const;
const SOUND: readonly Diagnosis['kind'][] = ['agreed', 'counter-offer', 'fallback'];
const UNSEEN = toned('muted', 'not shown');

function toneOf({ kind, rule, exchange }: Diagnosis): Tone {
  if (kind === 'could-not-tell') return exchange === undefined ? 'muted' : 'warn';
  return SOUND.includes(kind) && rule === undefined ? 'good' : 'bad';
}

/** A conversation that failed counts even where no rule is broken, as when the two sides share no version. */
export const failsWithoutRule = ({ diagnosis }: ConversationRecord): boolean =>
  toneOf(diagnosis) === 'bad' && diagnosis.rule === undefined;

/** Why there is no verdict, if there is none: a failure that nothing accounts for, or too little to judge. */
export function doubtOf({ conversations }: Explanation): string | undefined {
  const tones = conversations.map(({ diagnosis }) => toneOf(diagnosis));
  if (conversations.some(failsWithoutRule)) return undefined;
  if (tones.includes('warn')) return 'Something failed, but the capture does not show whose fault it is.';
  return tones.every((tone) => tone === 'muted') ? 'The capture shows too little to judge.' : undefined;
}

function setText({ versions, complete, source }: VersionSet): Text {
  if (versions.length === 0) return toned('muted', source);
  return [`${complete ? '' : 'at least '}${versions.join(', ')} `, toned('muted', `(${source})`)];
}

function rowOf(row: LaterRequest, failedAt: number | undefined): Text[] {
  const header = row.versionHeader === null ? 'none' : (row.versionHeader ?? UNSEEN);
  const label = row.count > 1 ? `${row.label} ×${row.count}` : row.label;
  const marked = row.exchange === failedAt ? toned('bad', `${label} ← first`) : label;
  return [String(row.exchange + 1), marked, header, row.session ?? '', row.answer, row.instance ?? ''];
}

function laterBlocks({ later, diagnosis }: ConversationRecord): Block[] {
  const failing = later.findLastIndex(({ exchange }) => exchange <= (diagnosis.exchange ?? -1));
  const start = Math.max(0, failing - MOST_ROWS + 3);
  const rows = later.slice(start, start + MOST_ROWS).map((row) => rowOf(row, diagnosis.exchange));
  const titles = [right('#'), 'Later request', 'Version header', 'Session', 'Answer', 'Instance'];
  const hidden = later.length - rows.length;
  return [
    ...sparseTable(titles, rows),
    ...(hidden > 0 ? [paragraph(toned('muted', `${count(hidden, 'more row')} in --json.`))] : []),
  ];
}

/** The command for the `server/discover` that does ask for the modern lane. */
function modernProbeCommand(url: string): string | undefined {
  const request = { ...modernRequest(1, 'server/discover', { toBase64: encodeBase64 }), url };
  return findingCommand(
    [{ exchange: 0, transport: url.startsWith('stdio:') ? 'stdio' : 'http', request }],
    COMMAND_WIDTH,
  );
}

/** Adds the request that should have been sent, wherever a client never asked for the modern lane. */
export function withModernProbes(explanation: Explanation): Explanation {
  const conversations = explanation.conversations.map((record) =>
    record.diagnosis.kind === 'never-asked-modern'
      ? { ...record, diagnosis: { ...record.diagnosis, request: modernProbeCommand(record.url) } }
      : record,
  );
  return { ...explanation, conversations };
}

function conversationBlocks([record, ...alike]: ConversationRecord[]): Block[] {
  if (record === undefined) return [];
  const { client = 'A client', server, url, diagnosis } = record;
  const place = [server, url.replace(/^stdio:/, '')].filter(Boolean).join(' at ') || 'a server';
  return [
    heading(
      `${client} with ${place}${alike.length > 0 ? ` (and ${count(alike.length, 'conversation')} like it)` : ''}`,
    ),
    verdict(toneOf(diagnosis), diagnosis.summary),
    facts([
      ['Proposed', record.proposed ?? UNSEEN],
      ['Selected', record.selected ?? toned('muted', 'none shown')],
      ['Client supports', setText(record.clientVersions)],
      ['Server supports', setText(record.serverVersions)],
    ]),
    ...laterBlocks(record),
    ...(diagnosis.request
      ? [paragraph('This request does ask for the modern lane:'), codeBlock(diagnosis.request)]
      : []),
  ];
}

/** With no request there is no record to show. */
function errorBlocks(records: ConversationRecord[]): Block[] {
  return records.flatMap(({ diagnosis, serverVersions }) => [
    verdict(toneOf(diagnosis), diagnosis.summary),
    ...(serverVersions.versions.length > 0 ? [facts([['Server supports', setText(serverVersions)]])] : []),
  ]);
}

export function explainView(explanation: Explanation): View {
  const { source, exchanges, ignored, conversations, findings, untested } = explanation;
  const failedAt = ({ diagnosis }: ConversationRecord): number =>
    diagnosis.exchange ?? (toneOf(diagnosis) === 'bad' ? exchanges : exchanges + 1);
  const ordered = conversations.toSorted((one, other) => failedAt(one) - failedAt(other));
  const kinds = [
    ...groupBy(ordered, ({ client, url, proposed, selected, diagnosis }) =>
      [client, url, proposed, selected, diagnosis.kind, diagnosis.rule, toneOf(diagnosis)].join('\n'),
    ).values(),
  ];
  const inOrder = findings.toSorted(
    (one, other) =>
      Number(one.level === 'advice') - Number(other.level === 'advice') ||
      (one.evidence[0]?.exchange ?? 0) - (other.evidence[0]?.exchange ?? 0),
  );
  const doubt = findings.some(({ level }) => level !== 'advice') ? undefined : doubtOf(explanation);
  const left = ignored > 0 ? `; ${count(ignored, 'other request')} left out` : '';
  const more = kinds.length - MOST_CONVERSATIONS;
  return {
    title: `Read ${SOURCES[source]}: ${count(exchanges, 'exchange')} in ${count(conversations.length, 'conversation')}${left}`,
    blocks: [
      ...kinds
        .slice(0, MOST_CONVERSATIONS)
        .flatMap((kind) => (source === 'error' ? errorBlocks(kind) : conversationBlocks(kind))),
      ...(more > 0 ? [paragraph(`${count(more, 'more kind')} of conversation in --json.`)] : []),
      ...(inOrder.length > 0
        ? [heading('Findings, earliest first'), { type: 'findings', findings: inOrder } as const]
        : []),
      ...(doubt
        ? [
            paragraph([
              `${doubt} Record the client with `,
              code('mcp-lab tap'),
              ', or ask the server with ',
              code('mcp-lab probe'),
              '.',
            ]),
          ]
        : []),
      ...untestedBlocks(untested),
    ],
  };
}
