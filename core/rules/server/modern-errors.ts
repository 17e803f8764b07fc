import type { Decoded } from '../../decoder.ts';
import { modernFlaws } from '../../flaws.ts';
import { asObject, asString, stringsIn } from '../../jsonrpc.ts';
import { ERROR, FIRST_MODERN, isRevision, MODERN_ERROR_CODES, specLink } from '../../protocol.ts';
import { describeReply } from '../../replies.ts';
import type { Rule } from '../../rule.ts';
import { METHODS } from '../../shapes.ts';
import { judgeModern, MODERN_VIOLATION } from './modern-requests.ts';
import { acceptedProposals, isRefusal, legacyLane } from './seen.ts';

/** The names that the probe makes up start with this, so that no server can have them. */
export const ABSENT = 'mcp-lab-absent';
const RETIRED_CODES = [-32002, -32042];
const VERSION_HEADER_SPEC = specLink(FIRST_MODERN, 'basic/transports/streamable-http#protocol-version-header');

const isWellFormed = (decoded: Decoded): boolean => modernFlaws(decoded)?.length === 0;

function unsupportedVersionFault(decoded: Decoded): string | undefined {
  const { version, error } = decoded;
  if (!isRefusal(decoded, 400, ERROR.unsupportedVersion)) return `Version ${version} got ${describeReply(decoded)}`;
  const data = asObject(error?.data);
  const supported = stringsIn(data?.supported);
  if (supported.length === 0) return 'Error -32022 has no versions in data.supported';
  if (supported.includes(version ?? '')) return `Error -32022 lists ${version}, the version that it refused`;
  return typeof data?.requested === 'string' ? undefined : 'Error -32022 has no data.requested';
}

const unsupportedVersion: Rule = {
  ...MODERN_VIOLATION,
  id: 'modern/unsupported-version',
  spec: VERSION_HEADER_SPEC,
  summary: 'A modern request for an unsupported version is not told which versions to use.',
  expected: 'HTTP 400 with error -32022, and data.supported and data.requested.',
  fix: 'Check the version of each request against the supported list, and answer -32022 with that list.',
  judge: (trace) => {
    const verdict = judgeModern(
      trace,
      (decoded) =>
        isWellFormed(decoded) &&
        (decoded.error?.code === ERROR.unsupportedVersion ||
          (decoded.exchange.deliberate !== undefined && !isRevision(decoded.version))),
      'No modern request named an unsupported version.',
      unsupportedVersionFault,
    );
    if (verdict.status !== 'fail' || acceptedProposals(trace).length === 0) return verdict;
    const kindOf = ({ status, error }: Decoded): string => `${status} ${error?.code}`;
    const legacyRefusals = new Set(
      legacyLane(trace)
        .filter(({ status, sent }) => status === 400 && sent[0]?.id)
        .map(kindOf),
    );
    if (!verdict.exchanges.every((one) => one.answered === 'legacy' && legacyRefusals.has(kindOf(one)))) return verdict;
    // A router that knows only today's versions does this in front of faultless servers, and clients still connect.
    return {
      ...verdict,
      level: 'advice',
      summary: 'A future modern version is sent to the legacy lane, so its clients will fall back to initialize.',
      fix: 'Send every version from 2026-07-28 on to the modern lane, not only the versions that exist today.',
    };
  },
};

const isRemoved = ({ method = '' }: Decoded): boolean =>
  METHODS.legacy.includes(method) && !METHODS.modern.includes(method) && !method.startsWith('tasks/');

const unknownMethod: Rule = {
  ...MODERN_VIOLATION,
  id: 'modern/unknown-method',
  spec: VERSION_HEADER_SPEC,
  summary: 'A method that the server does not have gets the wrong status or code on the modern lane.',
  expected: 'HTTP 404 with error -32601.',
  fix: 'On the modern lane, answer an unknown method with HTTP 404 and a JSON-RPC error of -32601.',
  judge: (trace) =>
    judgeModern(
      trace,
      (decoded) =>
        isWellFormed(decoded) &&
        (decoded.method?.startsWith(ABSENT) || (isRemoved(decoded) && decoded.error?.code === ERROR.methodNotFound)),
      'No modern request named an unknown method.',
      (one) => (isRefusal(one, 404, ERROR.methodNotFound) ? undefined : `${one.method} got ${describeReply(one)}`),
    ),
};

const removedMethod: Rule = {
  ...MODERN_VIOLATION,
  id: 'modern/removed-method',
  // No MUST forbids serving a method that the revision dropped, and no client is harmed.
  level: 'advice',
  spec: specLink(FIRST_MODERN, 'changelog#major-changes'),
  summary: 'The modern lane still serves a method that its revision removed.',
  expected: 'HTTP 404 with error -32601, which the official conformance suite requires.',
  fix: 'Register ping, logging/setLevel, resources/subscribe and resources/unsubscribe on the legacy lane only.',
  judge: (trace) =>
    judgeModern(
      trace,
      (decoded) => isWellFormed(decoded) && isRemoved(decoded),
      'No modern request named a removed method.',
      (one) =>
        one.result !== undefined || one.error?.code === ERROR.invalidParams
          ? `${one.method} got ${describeReply(one)}`
          : undefined,
    ),
};

const missingResource: Rule = {
  ...MODERN_VIOLATION,
  id: 'modern/missing-resource',
  spec: specLink(FIRST_MODERN, 'server/resources#error-handling'),
  summary: 'Reading a resource that does not exist gets the wrong answer.',
  expected: 'Error -32602. The legacy code -32002 and an empty contents list are both forbidden.',
  fix: 'Answer resources/read for an unknown URI with error -32602 on the modern lane.',
  judge: (trace) =>
    judgeModern(
      trace,
      (decoded) =>
        decoded.method === 'resources/read' &&
        asString(decoded.params?.uri)?.startsWith(ABSENT) === true &&
        isWellFormed(decoded) &&
        ![ERROR.methodNotFound, ERROR.headerMismatch].some((code) => code === decoded.error?.code),
      'No modern request read a resource that does not exist.',
      (decoded) => {
        const contents = decoded.result?.contents;
        // A template may match any URI.
        if (Array.isArray(contents)) return contents.length > 0 ? undefined : 'It got an empty contents list';
        return decoded.error?.code === ERROR.invalidParams ? undefined : `It got ${describeReply(decoded)}`;
      },
    ),
};

function errorCodeFault(decoded: Decoded): string | undefined {
  const { method, status = 400, error } = decoded;
  const code = error?.code ?? 0;
  if (RETIRED_CODES.includes(code)) return `${method} got ${code}, which belongs to earlier revisions`;
  if (!MODERN_ERROR_CODES.includes(code)) {
    return code <= -32020 && code >= -32099 ? `${method} got ${code}, which the spec reserves` : undefined;
  }
  if (status !== 400) return `${method} got ${code} with HTTP ${status}`;
  const lacksList = code === ERROR.missingCapability && !asObject(asObject(error?.data)?.requiredCapabilities);
  return lacksList ? `${method} got ${code} with no data.requiredCapabilities` : undefined;
}

const errorCodes: Rule = {
  ...MODERN_VIOLATION,
  id: 'modern/error-codes',
  spec: specLink(FIRST_MODERN, 'basic/index#error-codes'),
  summary: 'The modern lane misuses a reserved error code.',
  expected: 'From -32020 to -32099, only the codes that the spec defines, each with HTTP 400. Never -32002 or -32042.',
  fix: 'Give errors of your own a code outside -32768 to -32000, and send the defined ones with HTTP 400.',
  judge: (trace) =>
    judgeModern(
      trace,
      // The rules above already hold the answer to a faulty request to its status and code.
      (decoded) => decoded.error !== undefined && isWellFormed(decoded) && isRevision(decoded.version),
      'The modern lane sent no error to a well-formed request.',
      errorCodeFault,
    ),
};

export const MODERN_ERROR_RULES = [unsupportedVersion, unknownMethod, removedMethod, missingResource, errorCodes];
