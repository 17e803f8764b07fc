import type { Decoded, DecodedTrace } from '../../decoder.ts';
import { decodeHeaderValue, describeFlaw, type Flaw, modernFlaws } from '../../flaws.ts';
import { headerValue } from '../../headers.ts';
import { asObject } from '../../jsonrpc.ts';
import { ERROR, FIRST_MODERN, HEADER, META, MODERN_REVISIONS, specLink } from '../../protocol.ts';
import { describeReply } from '../../replies.ts';
import { base64Payload, mirroredParameters } from '../../requests.ts';
import { judgeEach, type Rule, untested, type Verdict } from '../../rule.ts';
import { view } from '../../views.ts';
import { acceptedProposals, isRefusal, modernLane, NO_MODERN_LANE, soundModern } from './seen.ts';

export const MODERN_VIOLATION = { level: 'violation', blame: 'server', revisions: MODERN_REVISIONS } as const;

/** Like `judgeEach`, over the modern lane's replies that `select` picks. */
export function judgeModern(
  trace: DecodedTrace,
  select: (decoded: Decoded) => boolean,
  whenNone: string,
  faultOf: (decoded: Decoded) => string | undefined,
  field?: string,
): Verdict {
  const lane = modernLane(trace);
  return lane.length === 0 ? untested(NO_MODERN_LANE) : judgeEach(lane.filter(select), whenNone, faultOf, field);
}

const inputSchemas = view((trace) => {
  const tools = soundModern(trace).flatMap(({ result }) => (Array.isArray(result?.tools) ? result.tools : []));
  return new Map(tools.map((tool) => [asObject(tool)?.name, asObject(tool)?.inputSchema]));
});

function parameterFlaws(trace: DecodedTrace, { method, params, exchange }: Decoded): Flaw[] {
  if (method !== 'tools/call' || exchange.transport !== 'http') return [];
  return mirroredParameters(inputSchemas(trace).get(params?.name), params?.arguments).flatMap(([field, value]) => {
    const sent = headerValue(exchange.request.headers, field);
    if (sent !== undefined && (decodeHeaderValue(sent) === value || Number(sent) === Number(value))) return [];
    return [{ kind: 'header', field, problem: sent === undefined ? 'missing' : 'mismatched' }];
  });
}

const flawed = view(
  (trace) =>
    new Map(
      modernLane(trace).map((decoded) => {
        const flaws = modernFlaws(decoded);
        return [decoded, flaws === undefined ? [] : [...flaws, ...parameterFlaws(trace, decoded)]];
      }),
    ),
);

/** The flaws of a request that has only flaws of one kind. With both kinds, either refusal is right. */
function flawsOfKind(trace: DecodedTrace, decoded: Decoded, kind: Flaw['kind']): Flaw[] {
  const flaws = flawed(trace).get(decoded) ?? [];
  return flaws.every((flaw) => flaw.kind === kind) ? flaws : [];
}

function describeAnswerTo(flaws: readonly Flaw[], decoded: Decoded): string {
  const what = decoded.meta === undefined ? 'no _meta' : flaws.map(describeFlaw).join(' and ');
  return `${decoded.method} with ${what} got ${describeReply(decoded)}`;
}

const envelope: Rule = {
  ...MODERN_VIOLATION,
  id: 'modern/envelope',
  spec: specLink(FIRST_MODERN, 'basic/index#_meta'),
  summary: 'A modern request with a missing or malformed _meta is not rejected as the spec requires.',
  expected: 'HTTP 400 with error -32602.',
  fix: 'Send every request with a modern version header to the modern lane, and validate its _meta there before dispatch.',
  judge: (trace) =>
    judgeModern(
      trace,
      (decoded) => flawsOfKind(trace, decoded, 'envelope').length > 0,
      'No modern request had a faulty _meta.',
      (decoded) => {
        const flaws = flawsOfKind(trace, decoded, 'envelope');
        // With no version in the body, the version header cannot match it either.
        const alsoRight = flaws.some(({ field }) => field === META.version) ? [ERROR.headerMismatch] : [];
        return isRefusal(decoded, 400, ERROR.invalidParams, ...alsoRight)
          ? undefined
          : describeAnswerTo(flaws, decoded);
      },
      '_meta',
    ),
};

function isRightHeaderRefusal(trace: DecodedTrace, decoded: Decoded, flaws: readonly Flaw[]): boolean {
  // An intermediary that validates need not answer in JSON-RPC.
  if (decoded.status === 400 && decoded.response === undefined) return true;
  const version = flaws.find(({ field }) => field === HEADER.version)?.problem;
  // A server with a legacy lane may read a request that has no modern version header as a legacy one.
  const mayBeLegacy = version !== undefined && (decoded.versionHeader ?? '') < FIRST_MODERN;
  if (mayBeLegacy && decoded.answered !== 'modern' && acceptedProposals(trace).length > 0) return true;
  const alsoRight = version === 'mismatched' ? [ERROR.unsupportedVersion] : [];
  return isRefusal(decoded, 400, ERROR.headerMismatch, ...alsoRight);
}

const headerValidation: Rule = {
  ...MODERN_VIOLATION,
  id: 'modern/header-validation',
  spec: specLink(FIRST_MODERN, 'basic/transports/streamable-http#server-validation'),
  summary: 'A request whose headers are missing or disagree with its body is not rejected as the spec requires.',
  expected: 'HTTP 400 with error -32020. Otherwise a gateway may route or authorise one request while another runs.',
  fix: `Before dispatch, compare ${HEADER.version}, ${HEADER.method}, ${HEADER.name} and ${HEADER.paramPrefix}* with the body.`,
  judge: (trace) =>
    judgeModern(
      trace,
      // A server need not look at the headers of a method that it does not have.
      (decoded) => flawsOfKind(trace, decoded, 'header').length > 0 && !isRefusal(decoded, 404, ERROR.methodNotFound),
      'No modern request had a faulty header.',
      (decoded) => {
        const flaws = flawsOfKind(trace, decoded, 'header');
        return isRightHeaderRefusal(trace, decoded, flaws) ? undefined : describeAnswerTo(flaws, decoded);
      },
    ),
};

/** The legal but less common way in which a request spells its mirrored headers, if any. */
function unusualSpelling({ exchange: { request } }: Decoded): string | undefined {
  if (base64Payload(headerValue(request.headers, HEADER.name) ?? '') !== undefined) return `a Base64 ${HEADER.name}`;
  const padded = request.headers.find(([name, value]) => /^mcp-/i.test(name) && value !== value.trim());
  return padded && `spaces around the value of ${padded[0]}`;
}

const headerDecoding: Rule = {
  ...MODERN_VIOLATION,
  id: 'modern/header-decoding',
  spec: specLink(FIRST_MODERN, 'basic/transports/streamable-http#value-encoding'),
  summary: 'The server compares a header with the body before decoding it, and rejects a correct request.',
  expected: 'Spaces around a value are not part of it, and a =?base64?…?= value is decoded before it is compared.',
  fix: 'Trim each mirrored header, decode the Base64 sentinel form as UTF-8, and then compare.',
  judge: (trace) => {
    const isMismatch = ({ error }: Decoded): boolean => error?.code === ERROR.headerMismatch;
    const plain = soundModern(trace).filter(
      (decoded) => unusualSpelling(decoded) === undefined && !isMismatch(decoded),
    );
    const controls = new Set(plain.map(({ method }) => method));
    return judgeModern(
      trace,
      (one) => unusualSpelling(one) !== undefined && controls.has(one.method) && modernFlaws(one)?.length === 0,
      'No encoded or padded header was sent beside a plain one that worked.',
      (one) => (isMismatch(one) ? `${one.method} with ${unusualSpelling(one)} got ${describeReply(one)}` : undefined),
    );
  },
};

export const MODERN_REQUEST_RULES = [envelope, headerValidation, headerDecoding];
