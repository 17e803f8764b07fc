import type { Conversation } from '../conversations.ts';
import type { Decoded } from '../decoder.ts';
import { clip } from '../evidence.ts';
import { ERROR, HEADER, laneOfVersion } from '../protocol.ts';
import type { ConversationRecord, Diagnosis } from '../results/explain.ts';
import type { Finding } from '../results/finding.ts';
import { afterHandshake } from '../rules/client/shared.ts';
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

const MOST_QUOTED = 240;

const sentence = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(' ');

function stated(decoded: Decoded): string {
  const words = shows(decoded, 'reply-body') || decoded.method ? '' : decoded.exchange.reply?.body;
  return words ? `“${clip(words, MOST_QUOTED)}”` : `${told(decoded).replace(/\.$/, '')}.`;
}

function fromFinding(decoded: Decoded, { rule, summary }: Finding): Diagnosis {
  const where = `The first sign: ${stated(decoded)}`;
  return {
    kind: KIND_OF_RULE[rule] ?? 'other-fault',
    summary: sentence(summary, where),
    exchange: decoded.index,
    rule,
  };
}

function fromFailure(decoded: Decoded, { handshake }: Conversation, { selected }: Facts): Diagnosis {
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
  const opener = handshake?.decoded.exchange.instance;
  const isElsewhere = opener !== undefined && exchange.instance !== undefined && exchange.instance !== opener;
  if (isElsewhere && (isAboutVersion || /session|initiali[sz]ed/i.test(exchange.reply?.body ?? ''))) {
    return found(
      'other-instance',
      `${opener} opened the conversation, but another instance was asked to go on:`,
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

const isCounterOffer = ({ proposed, selected }: Facts): boolean =>
  proposed !== undefined && selected !== undefined && proposed !== selected && laneOfVersion(selected) === 'legacy';

/** `failed` is the client's own word that it gave up. */
function fromCounterOffer(conversation: Conversation, facts: Facts, failed?: Decoded): Diagnosis {
  const { proposed, selected = '', clientVersions } = facts;
  const offer = `The server answered ${proposed} with ${selected}, a legitimate counter-offer`;
  if (afterHandshake(conversation).length > 0)
    return { kind: 'counter-offer', summary: `${offer}, and the client went on.` };
  if (clientVersions.complete && !clientVersions.versions.includes(selected)) {
    const summary = `${offer}, which the client does not support. It was right to stop: one side needs another version.`;
    return { kind: 'no-shared-version', summary };
  }
  if (failed) {
    const summary = `${offer}, and the client went no further. It probably does not support ${selected}: update it, or have the server support ${proposed}. The first failure: ${stated(failed)}`;
    return { kind: 'could-not-tell', summary, exchange: failed.index };
  }
  const summary = `${offer}. The capture shows nothing more from the client: if it supports ${selected}, it should go on, with that in ${HEADER.version}.`;
  return { kind: 'counter-offer', summary };
}

function whatIsMissing({ turns }: Conversation, { proposed }: Facts): string {
  if (proposed === undefined) return 'The capture does not show a request that proposes a version.';
  const gaveUp = turns.some(({ decoded }) => decoded.method === 'notifications/cancelled');
  if (gaveUp)
    return `The client proposed ${proposed} and gave up waiting. The server may have failed to start, or be slow to.`;
  return `The client proposed ${proposed}, but the capture does not show an answer that selects a version.`;
}

function fromSuccess(conversation: Conversation, facts: Facts): Diagnosis {
  const { proposed, selected } = facts;
  if (selected === undefined || proposed === undefined) {
    return { kind: 'could-not-tell', summary: whatIsMissing(conversation, facts) };
  }
  if (isCounterOffer(facts)) return fromCounterOffer(conversation, facts);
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
  conversation: Conversation,
  facts: Facts,
  failed: Decoded | undefined,
  faults: ReadonlyMap<Decoded, Finding>,
): Diagnosis {
  const blamed = conversation.turns.find(({ decoded }) => faults.has(decoded))?.decoded;
  const finding = blamed && faults.get(blamed);
  if (blamed && finding && blamed.index <= (failed?.index ?? blamed.index)) return fromFinding(blamed, finding);
  if (failed === undefined) return fromSuccess(conversation, facts);
  const hasStopped = isCounterOffer(facts) && afterHandshake(conversation).length === 0 && failed.method === undefined;
  const diagnosis = hasStopped
    ? fromCounterOffer(conversation, facts, failed)
    : fromFailure(failed, conversation, facts);
  return diagnosis.kind === 'could-not-tell' && finding ? fromFinding(failed, finding) : diagnosis;
}
