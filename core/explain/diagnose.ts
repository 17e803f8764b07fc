import { type Conversation, isRefused } from '../conversations.ts';
import type { Decoded, DecodedTrace } from '../decoder.ts';
import { ERROR, HEADER, laneOfVersion, MODERN_ERROR_CODES } from '../protocol.ts';
import type { ConversationRecord, Diagnosis } from '../results/explain.ts';
import type { Finding } from '../results/finding.ts';
import { afterHandshake, mayHaveReconnected } from '../rules/client/shared.ts';
import { shows } from '../views.ts';
import { told } from '../words.ts';
import { ECHO_RULE } from './judge-capture.ts';
import { meaningOf } from './meanings.ts';
import { versionsNamed } from './versions.ts';

export type Facts = Omit<ConversationRecord, 'diagnosis'>;

const KIND_OF_RULE: Record<string, Diagnosis['kind']> = {
  'client/version-header-missing': 'header-missing',
  'client/session-header-missing': 'header-missing',
  'client/modern-headers': 'header-missing',
  'client/version-header-stale': 'header-stale',
  'client/version-header-doubled': 'header-doubled',
  'client/went-on-unsupported': 'went-on-unsupported',
  'client/refused-counter-offer': 'counter-offer',
  'client/lifecycle-order': 'out-of-order',
  'client/never-asked-modern': 'never-asked-modern',
  [ECHO_RULE]: 'server-did-not-echo',
  'fleet/mixed-versions': 'other-instance',
  'fleet/mixed-eras': 'other-instance',
  'fleet/session-affinity': 'other-instance',
};

/** The codes with which the SDKs' transports refuse a request. They stand in for a status that a log does not show. */
const TRANSPORT_CODES = [-32000, -32001, ERROR.invalidRequest];

const sentence = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(' ');

const stated = (decoded: Decoded): string => `${told(decoded).replace(/\.$/, '')}.`;

function fromFinding(decoded: Decoded, { rule, summary }: Finding): Diagnosis {
  const where = `The first sign: ${stated(decoded)}`;
  return {
    kind: KIND_OF_RULE[rule] ?? 'other-fault',
    summary: sentence(summary, where),
    exchange: decoded.index,
    rule,
  };
}

/** A failure of the connection, as opposed to one request's own error, such as an unknown tool. */
function breaksConnection(decoded: Decoded): boolean {
  const { exchange, error, status = 0, method, answered } = decoded;
  if (exchange.deliberate !== undefined || exchange.request.method !== 'POST') return false;
  if (exchange.failure) return exchange.failure.kind !== 'abandoned';
  if (!shows(decoded, 'request-body') && !decoded.result) return isRefused(decoded) || !!meaningOf(decoded);
  if (method === 'initialize' || method === 'server/discover') return isRefused(decoded);
  if (error?.code === ERROR.methodNotFound && answered === 'modern') return false;
  if (!shows(decoded, 'reply-status') && TRANSPORT_CODES.includes(error?.code ?? 0)) return true;
  return status >= 400 || MODERN_ERROR_CODES.includes(error?.code ?? 0);
}

/** The first failure that the client never got over. A refused probe that a handshake follows is only its cue. */
function firstFailure(trace: DecodedTrace, conversation: Conversation): Decoded | undefined {
  const all = conversation.turns.map(({ decoded }) => decoded);
  const opening = all.findLastIndex(({ method }) => method === 'initialize');
  const lastSuccess = all.findLastIndex(({ result }) => result !== undefined);
  const failed = all.find((decoded, at) => at > lastSuccess && at >= opening && breaksConnection(decoded));
  if (failed) return failed.status === 404 && mayHaveReconnected(trace, conversation, failed) ? undefined : failed;
  return all.every(isRefused) ? all[0] : undefined;
}

function fromFailure(decoded: Decoded, { selected }: Facts): Diagnosis {
  const { method, asked, answered, versionHeader, error, exchange, index } = decoded;
  const named = versionsNamed(decoded);
  const supports = named.length > 0 ? `It supports ${named.join(', ')}.` : undefined;
  const isAboutVersion =
    error?.code === ERROR.unsupportedVersion || /protocol.?version/i.test(exchange.reply?.body ?? '');
  const what = stated(decoded);
  const found = (kind: Diagnosis['kind'], ...parts: (string | undefined)[]): Diagnosis => ({
    kind,
    summary: sentence(...parts),
    exchange: index,
  });
  if (
    selected !== undefined &&
    versionHeader === selected &&
    isAboutVersion &&
    named.length > 0 &&
    !named.includes(selected)
  ) {
    return found(
      'other-instance',
      `The request carried the selected ${selected}, but reached an instance with another set of versions:`,
      what,
      supports,
    );
  }
  if (method === 'initialize' && (error?.code === ERROR.unsupportedVersion || (isAboutVersion && named.length > 0))) {
    return found('no-shared-version', `The server does not take a handshake at ${decoded.version}:`, what, supports);
  }
  if (
    asked === 'modern' &&
    selected === undefined &&
    method !== undefined &&
    (answered === 'legacy' || error?.code === ERROR.unsupportedVersion)
  ) {
    const why =
      answered === 'legacy'
        ? 'The legacy lane answered a modern request, and no initialize follows:'
        : `The server does not speak ${decoded.version}:`;
    return found('no-shared-version', why, what, supports);
  }
  return found('could-not-tell', meaningOf(decoded), `The first failure: ${what}`);
}

function fromCounterOffer(conversation: Conversation, { proposed, selected = '', clientVersions }: Facts): Diagnosis {
  const offer = `The server answered ${proposed} with ${selected}, a legitimate counter-offer`;
  if (afterHandshake(conversation).length > 0)
    return { kind: 'counter-offer', summary: `${offer}, and the client went on.` };
  if (clientVersions.complete && !clientVersions.versions.includes(selected)) {
    const summary = `${offer}, which the client does not support. It was right to stop: one side needs another version.`;
    return { kind: 'no-shared-version', summary };
  }
  const summary = `${offer}. The capture shows nothing more from the client: if it supports ${selected}, it should go on, with that in ${HEADER.version}.`;
  return { kind: 'counter-offer', summary };
}

function fromSuccess(conversation: Conversation, facts: Facts): Diagnosis {
  const { proposed, selected } = facts;
  if (selected === undefined || proposed === undefined) {
    return { kind: 'could-not-tell', summary: 'The capture does not show both a proposed and a selected version.' };
  }
  if (laneOfVersion(selected) === 'legacy' && proposed !== selected) return fromCounterOffer(conversation, facts);
  const probe = conversation.turns[0]?.decoded;
  if (probe?.asked === 'modern' && conversation.handshake) {
    return {
      kind: 'fallback',
      summary: `The client fell back to the handshake, and both agreed on ${selected}, after ${stated(probe)}`,
    };
  }
  return { kind: 'agreed', summary: `Both sides agreed on ${selected}.` };
}

/** Explains the first thing that went wrong in a conversation, since later failures mostly follow from it. */
export function diagnose(
  trace: DecodedTrace,
  conversation: Conversation,
  facts: Facts,
  faults: ReadonlyMap<Decoded, Finding>,
): Diagnosis {
  const blamed = conversation.turns.find(({ decoded }) => faults.has(decoded))?.decoded;
  const failed = firstFailure(trace, conversation);
  const finding = blamed && faults.get(blamed);
  if (blamed && finding && blamed.index <= (failed?.index ?? blamed.index)) return fromFinding(blamed, finding);
  if (failed === undefined) return fromSuccess(conversation, facts);
  const diagnosis = fromFailure(failed, facts);
  return diagnosis.kind === 'could-not-tell' && finding ? fromFinding(failed, finding) : diagnosis;
}
