import { type Conversation, conversations, identityOf, isRefused, type Turn } from '../../conversations.ts';
import type { Decoded, DecodedTrace } from '../../decoder.ts';
import { headerValue } from '../../headers.ts';
import { META } from '../../protocol.ts';
import { CLIENT_INFO } from '../../requests.ts';
import { judgeEach, pass, type Rule, type Verdict } from '../../rule.ts';
import { endedAt, groupBy, view } from '../../views.ts';

/** What is known besides the trace. Without it, a rule goes by what the trace proves. */
export interface Known {
  clientVersions?: readonly string[] | undefined;
  serverVersions?: readonly string[] | undefined;
  /** The client had finished when recording stopped, so what it did not send, it never would have. */
  finished?: boolean | undefined;
}

export interface ClientRule extends Rule {
  judge(trace: DecodedTrace, known?: Known): Verdict;
}

/** A request that a rule judged, with its fault if it has one. */
export type Judged = [decoded: Decoded, fault: string | undefined];

export function verdictOf(judged: readonly Judged[], whenNone: string, field?: string): Verdict {
  const meant = judged.filter(([{ exchange }]) => exchange.deliberate === undefined);
  if (meant.length > 0 && meant.every(([, fault]) => fault === undefined)) return pass;
  const faults = new Map(meant);
  return judgeEach([...faults.keys()], whenNone, (decoded) => faults.get(decoded), field);
}

/** A faulty request accounts for its refusal. If it was served, the reply is still the server's to answer for. */
export function explainingRefusals(verdict: Verdict): Verdict {
  return verdict.status === 'fail' ? { ...verdict, explains: verdict.exchanges.filter(isRefused) } : verdict;
}

export const turns = view((trace): Turn[] => conversations(trace).flatMap((conversation) => conversation.turns));

/** The lab's probe and a person with curl ask separate questions. What they send next is no reaction to a reply. */
export const reacting = view((trace): Conversation[] =>
  conversations(trace).filter(({ client, turns: [first] }) => {
    const agent = headerValue(first?.decoded.exchange.request.headers, 'User-Agent');
    return client !== identityOf(CLIENT_INFO) && !/^curl(?:\/|$)/.test(agent ?? '');
  }),
);

export const isDelete = ({ exchange }: Decoded): boolean => exchange.request.method === 'DELETE';

export function isRequest({ sent, method }: Decoded): boolean {
  return method !== undefined && sent[0]?.id !== undefined;
}

/** What the client sent under its latest handshake, other than to hang up. */
export function afterHandshake({ turns: all, handshake }: Conversation): Decoded[] {
  return all.filter(({ decoded, under }) => under[0] === handshake && !isDelete(decoded)).map(({ decoded }) => decoded);
}

/** The versions that a client asked for or went on with. */
export function versionsUsed(conversation: Conversation): string[] {
  const asked = conversation.turns.map(({ decoded }) =>
    decoded.method === 'initialize' || decoded.meta?.[META.version] ? decoded.version : undefined,
  );
  const accepted = afterHandshake(conversation).length > 0 ? conversation.handshake?.selected : undefined;
  return [...new Set([...asked, accepted])].filter((version) => version !== undefined);
}

const histories = view((trace) => {
  const byClient = groupBy(conversations(trace), ({ client }) => client);
  return new Map(
    [...byClient].map(([client, own]) => {
      const lastStart = own.reduce((latest, one) => Math.max(latest, lastOf(one).exchange.startedAt), 0);
      return [client, { versions: [...new Set(own.flatMap(versionsUsed))], lastStart }];
    }),
  );
});

export const lastOf = (conversation: Conversation): Decoded => (conversation.turns.at(-1) as Turn).decoded;

/** Every version that this conversation's client is seen to use, anywhere in the trace. */
export function provenVersions(trace: DecodedTrace, conversation: Conversation): readonly string[] {
  return histories(trace).get(conversation.client ?? '')?.versions ?? versionsUsed(conversation);
}

const MOVED_ON_MS = 1000;

/** Whether the client is done with a conversation, as opposed to the capture ending in the middle of it. */
export function isOver(trace: DecodedTrace, conversation: Conversation, known: Known): boolean {
  const last = lastOf(conversation);
  const lastStart = histories(trace).get(conversation.client ?? '')?.lastStart ?? 0;
  return known.finished === true || isDelete(last) || lastStart > endedAt(last) + MOVED_ON_MS;
}

const lastInitialize = view((trace) => {
  const positions = new Map<string, number>();
  for (const { party, turns: own } of conversations(trace)) {
    const last = own.findLast(({ decoded }) => decoded.method === 'initialize')?.decoded.index ?? 0;
    positions.set(party, Math.max(last, positions.get(party) ?? 0));
  }
  return positions;
});

/** Without the recorder's labels, a later initialize may be this client's although it opens another conversation. */
export function mayHaveReconnected(trace: DecodedTrace, { party }: Conversation, after: Decoded): boolean {
  return after.exchange.conversation === undefined && (lastInitialize(trace).get(party) ?? 0) > after.index;
}
