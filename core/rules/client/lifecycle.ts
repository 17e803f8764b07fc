import { type Conversation, conversations, type Handshake, isRefused, showsHeaders } from '../../conversations.ts';
import type { Decoded } from '../../decoder.ts';
import { LEGACY_REVISIONS, specLink } from '../../protocol.ts';
import { endedAt, shows } from '../../views.ts';
import {
  afterHandshake,
  type ClientRule,
  explainingRefusals,
  isRequest,
  type Judged,
  reacting,
  verdictOf,
} from './shared.ts';

const INITIALIZED = 'notifications/initialized';
const NOT_READY = /not (?:yet |been )?initiali[sz]ed|(?:before|during) (?:\w+ )?initiali[sz]/i;

const isOperation = (decoded: Decoded): boolean =>
  isRequest(decoded) &&
  decoded.asked === 'legacy' &&
  !['initialize', 'ping', 'server/discover'].includes(decoded.method ?? '');

const wasTooEarly = (decoded: Decoded): boolean =>
  isRefused(decoded) && NOT_READY.test(decoded.exchange.reply?.body ?? '');

/** The earliest that the client can have read the result. A stream may stay open long after that. */
function answeredAt({ decoded }: Handshake): number {
  const { transport, startedAt, reply } = decoded.exchange;
  return transport === 'stdio' ? endedAt(decoded) : startedAt + (reply?.headersAfterMs ?? 0);
}

/** A capture may start in the middle, so it takes a later handshake or the server's own word to show this. */
function beforeInitialize({ turns, handshake }: Conversation): Judged[] {
  const opening = turns.find(({ decoded }) => decoded.method === 'initialize')?.decoded;
  return turns.flatMap(({ decoded }): Judged[] => {
    if (!isOperation(decoded) || decoded.index > (opening?.index ?? decoded.index) || decoded.sessionSent) return [];
    const isShown = handshake !== undefined || (wasTooEarly(decoded) && showsHeaders(decoded));
    return isShown ? [[decoded, `${decoded.method} was sent before any initialize`]] : [];
  });
}

function afterInitialize(conversation: Conversation, isProgram: boolean): Judged[] {
  const { handshake, isExact } = conversation;
  if (handshake?.selected === undefined || !isExact) return [];
  const later = afterHandshake(conversation);
  const ready = later.find(({ sent }) => sent.some(({ method }) => method === INITIALIZED));
  const isAllShown = later.every((decoded) => shows(decoded, 'request-body'));
  return later.flatMap((decoded): Judged[] => {
    if (decoded !== ready && !isOperation(decoded)) return [];
    if (decoded.exchange.startedAt < answeredAt(handshake)) {
      return isProgram ? [[decoded, `${decoded.method} was sent before initialize was answered`]] : [];
    }
    // Two requests in flight at once may overtake each other on the way, so the first must have ended.
    const isEarly = ready !== undefined && decoded.index < ready.index && endedAt(decoded) <= ready.exchange.startedAt;
    if (ready) return [[decoded, isEarly ? `${decoded.method} was sent before ${INITIALIZED}` : undefined]];
    // Only a recording is sure to be whole. A paste may have lost the notification.
    const isShown = isAllShown && (wasTooEarly(decoded) || (isProgram && shows(decoded, 'timing')));
    return isShown ? [[decoded, `${decoded.method} was sent, but ${INITIALIZED} never was`]] : [];
  });
}

export const lifecycleOrder: ClientRule = {
  id: 'client/lifecycle-order',
  level: 'violation',
  blame: 'client',
  revisions: LEGACY_REVISIONS,
  spec: specLink('2025-11-25', 'basic/lifecycle#initialization'),
  summary: 'The client sends messages out of lifecycle order.',
  expected: `First initialize, then its result, then ${INITIALIZED}, and only then other requests.`,
  fix: `Wait for the initialize result, send ${INITIALIZED}, and hold other requests until both are done.`,
  judge(trace) {
    const programs = new Set(reacting(trace));
    const judged = conversations(trace).flatMap((conversation) => [
      ...beforeInitialize(conversation),
      ...afterInitialize(conversation, programs.has(conversation)),
    ]);
    return explainingRefusals(verdictOf(judged, 'No handshake is shown whole with a request after it.'));
  },
};
