import type { Decoded, DecodedTrace } from '../../decoder.ts';
import { asObject, asString, isObject, type JsonObject, typeOf } from '../../jsonrpc.ts';
import {
  ERROR,
  FIRST_MODERN,
  type Lane,
  LEGACY_REVISIONS,
  NEWEST_LEGACY,
  REVISIONS,
  specLink,
} from '../../protocol.ts';
import { describeReply, isConclusive, quoted } from '../../replies.ts';
import { judgeEach, type Rule } from '../../rule.ts';
import { type Fields, type FieldType, RESULT_SHAPES, SERVER_INFO } from '../../shapes.ts';
import { groupBy, shows, view } from '../../views.ts';
import { isComplete } from './modern-results.ts';
import { paging } from './paging.ts';
import { acceptedProposals, isModernResult, legacyLane, legacyWorks, negotiatesEvenly, soundModern } from './seen.ts';

const RESULT = { level: 'violation', blame: 'server', revisions: REVISIONS } as const;

/** A key that holds the right type and ends in the same word, such as `protocolVersions` for `supportedVersions`. */
function nearMiss(object: JsonObject, field: string, type: FieldType): string | undefined {
  const lastWord = (name: string): string | undefined =>
    name
      .split(/(?=[A-Z])|[_-]/)
      .at(-1)
      ?.toLowerCase()
      .replace(/s$/, '');
  return Object.keys(object).find((key) => lastWord(key) === lastWord(field) && typeOf(object[key]) === type);
}

function fieldFault(object: JsonObject, fields: Fields): string | undefined {
  for (const [field, type] of Object.entries(fields)) {
    if (typeOf(object[field]) === type) continue;
    if (field in object) return `has ${field} of type ${typeOf(object[field])}, not ${type}`;
    const miss = nearMiss(object, field, type);
    return miss === undefined ? `lacks ${field}` : `has ${quoted(miss)} in place of ${field}`;
  }
  return undefined;
}

function entryFault(entry: JsonObject, fields: Fields): string | undefined {
  const isBadSchema = 'inputSchema' in fields && asObject(entry.inputSchema)?.type !== 'object';
  return fieldFault(entry, fields) ?? (isBadSchema ? 'has an inputSchema whose type is not "object"' : undefined);
}

/** What a client's validation would reject in a result. */
function shapeFault({ method = '', result = {} }: Decoded): string | undefined {
  const { fields = {}, list } = RESULT_SHAPES.get(method) ?? {};
  const fault = fieldFault(result, fields);
  if (fault !== undefined) return `The result of ${method} ${fault}`;
  const info = method === 'initialize' && fieldFault(asObject(result.serverInfo) ?? {}, SERVER_INFO);
  if (info) return `The serverInfo of ${method} ${info}`;
  for (const [at, entry] of (list ? (result[list.field] as unknown[]) : []).entries()) {
    const inEntry = isObject(entry) ? entryFault(entry, list?.fields ?? {}) : 'is not an object';
    const name = asString(asObject(entry)?.name);
    if (inEntry !== undefined) return `In ${method}, ${name === undefined ? `entry ${at}` : quoted(name)} ${inEntry}`;
  }
  return undefined;
}

/** The finished results of the core methods. A legacy call that became a task has another shape. */
export const finishedResults = view((trace) =>
  trace.filter(
    (decoded) =>
      RESULT_SHAPES.has(decoded.method ?? '') &&
      decoded.exchange.deliberate === undefined &&
      decoded.params?.task === undefined &&
      isComplete(decoded) &&
      (decoded.method !== 'server/discover' || decoded.answered === 'modern'),
  ),
);

const requiredFields: Rule = {
  ...RESULT,
  id: 'result/required-fields',
  spec: specLink(FIRST_MODERN, 'schema'),
  summary: 'A result lacks a field that the schema requires, so clients reject it.',
  expected: 'Each result, and each entry of a list, has the required fields under their exact names.',
  fix: 'Add or rename the field.',
  judge: (trace) =>
    judgeEach(
      finishedResults(trace).filter(({ method }) => method !== 'tools/call'),
      'No result was seen.',
      shapeFault,
    ),
};

const toolCall: Rule = {
  ...RESULT,
  id: 'result/tool-call',
  spec: specLink(FIRST_MODERN, 'server/tools#tool-result'),
  summary: 'The result of tools/call has no content list, so the tool runs and clients discard what it returned.',
  expected: 'A content list, even beside structuredContent.',
  fix: 'Return content, with at least a text block that holds the structured result as JSON.',
  judge: (trace) =>
    judgeEach(
      finishedResults(trace).filter(({ method }) => method === 'tools/call'),
      'No tools/call result was seen, so its resultType and content went unchecked; --call names a safe tool.',
      shapeFault,
      'content',
    ),
};

/** The capabilities that every opening on a lane declared. In a fleet that differs, the rest are not promised. */
function promised(trace: DecodedTrace, lane: Lane): (capability: string) => boolean {
  const openings =
    lane === 'legacy'
      ? acceptedProposals(trace)
      : soundModern(trace).filter((decoded) => decoded.method === 'server/discover' && isModernResult(decoded));
  return (capability) =>
    openings.length > 0 && openings.every(({ result }) => asObject(result?.capabilities)?.[capability] !== undefined);
}

/** Many servers with resources have no templates and say so with -32601, which clients take in their stride. */
export function isHarmlessRefusal({ method, error }: Decoded): boolean {
  return method === 'resources/templates/list' && error?.code === ERROR.methodNotFound;
}

function advertisedLists(trace: DecodedTrace, lane: Lane, exchanges: readonly Decoded[]): Decoded[][] {
  const isPromised = promised(trace, lane);
  const firstPages = exchanges.filter(
    (one) =>
      one.params?.cursor === undefined && !one.exchange.deliberate && isConclusive(one) && !isHarmlessRefusal(one),
  );
  return [...groupBy(firstPages, ({ method }) => method)]
    .filter(([method]) => {
      const capability = RESULT_SHAPES.get(method)?.list?.capability;
      return capability !== undefined && isPromised(capability);
    })
    .map(([, tries]) => tries);
}

const advertised: Rule = {
  ...RESULT,
  id: 'result/advertised',
  spec: specLink(FIRST_MODERN, 'server/tools#capabilities'),
  summary: 'The server declares a capability, and then fails to list it.',
  expected: 'A result for the list of each capability that it declares, even if the list is empty.',
  fix: 'Serve the list on that lane, or stop declaring the capability there.',
  judge: (trace) => {
    // On the legacy lane a 4xx is about the session or the headers, not the list, and a log may hide that status.
    const legacy = legacyLane(trace).filter(
      (one) =>
        one.result !== undefined ||
        one.error?.code === ERROR.methodNotFound ||
        (shows(one, 'reply-status') && Math.trunc((one.status ?? 0) / 100) !== 4),
    );
    const lists = [
      ...advertisedLists(trace, 'modern', soundModern(trace)),
      ...advertisedLists(trace, 'legacy', negotiatesEvenly(trace) ? legacy : []),
    ];
    const neverServed = new Set(lists.filter((tries) => tries.every(({ result }) => result === undefined)).flat());
    return judgeEach(lists.flat(), 'No declared capability was listed.', (decoded) =>
      neverServed.has(decoded) ? `${decoded.asked} ${decoded.method} got ${describeReply(decoded)}` : undefined,
    );
  },
};

const ping: Rule = {
  ...RESULT,
  id: 'result/ping',
  revisions: LEGACY_REVISIONS,
  spec: specLink(NEWEST_LEGACY, 'basic/utilities/ping#behavior-requirements'),
  summary: 'The legacy lane does not answer ping, so clients that check the connection take it for dead.',
  expected: 'An empty result.',
  fix: 'Answer ping with {} on the legacy lane.',
  judge: (trace) =>
    judgeEach(
      legacyLane(trace).filter(
        ({ method, exchange, result, error }) =>
          method === 'ping' &&
          !exchange.deliberate &&
          (result || error?.code === ERROR.methodNotFound) &&
          legacyWorks(trace),
      ),
      'No legacy ping was answered.',
      (decoded) => (decoded.result ? undefined : `ping got ${describeReply(decoded)}`),
    ),
};

export const RESULT_RULES = [requiredFields, toolCall, paging, advertised, ping];
