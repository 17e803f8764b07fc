import type { Capture } from '../capture/read.ts';
import { type Conversation, conversations, identityOf, showsHeaders } from '../conversations.ts';
import { decodeTrace } from '../decode.ts';
import type { Decoded, DecodedTrace } from '../decoder.ts';
import { asObject } from '../jsonrpc.ts';
import { META } from '../protocol.ts';
import { CLIENT_INFO } from '../requests.ts';
import type { Explanation, LaterRequest } from '../results/explain.ts';
import { type Known, lastOf } from '../rules/client/shared.ts';
import { selectedVersion } from '../views.ts';
import { answerOf, labelOf } from '../words.ts';
import { diagnose, type Facts } from './diagnose.ts';
import { firstFailure } from './failure.ts';
import { judgeEachServer, judgeKnowing } from './judge-capture.ts';
import { clientSet, serverSet } from './versions.ts';

const ALIKE = ['label', 'versionHeader', 'session', 'answer', 'instance'] as const;

function laterRequests(requests: readonly Decoded[]): LaterRequest[] {
  const rows: LaterRequest[] = [];
  for (const decoded of requests) {
    const row: LaterRequest = {
      exchange: decoded.index,
      count: 1,
      label: labelOf(decoded),
      versionHeader: decoded.versionHeader ?? (showsHeaders(decoded) ? null : undefined),
      session: decoded.sessionSent,
      answer: answerOf(decoded),
      status: decoded.status,
      instance: decoded.exchange.instance,
    };
    const last = rows.at(-1);
    if (last && ALIKE.every((key) => last[key] === row[key])) last.count++;
    else rows.push(row);
  }
  return rows;
}

function factsOf(trace: DecodedTrace, conversation: Conversation, known: Known): Facts {
  const { handshake, client, turns } = conversation;
  const all = turns.map(({ decoded }) => decoded);
  const first = all[0] ?? lastOf(conversation);
  const served = all.find(({ result, answered }) => result !== undefined && answered === 'modern');
  const opening =
    handshake?.decoded ??
    all.findLast(({ method }) => method === 'initialize') ??
    served ??
    all.find(({ asked }) => asked === 'modern');
  const bareResult = all.find(({ method, result }) => method === undefined && result?.protocolVersion);
  return {
    client,
    server: identityOf(handshake?.result?.serverInfo ?? asObject(served?.result?._meta)?.[META.serverInfo]),
    url: first.exchange.request.url,
    exchanges: all.length,
    firstExchange: first.index,
    lane: handshake?.selected ? 'legacy' : served && 'modern',
    proposed: opening?.version,
    selected:
      handshake?.selected ??
      served?.version ??
      (bareResult && selectedVersion({ ...bareResult, method: 'initialize' })),
    clientVersions: clientSet(trace, conversation, known),
    serverVersions: serverSet(trace, conversation, known),
    later: laterRequests(all.filter(({ index }) => index > (opening?.index ?? -1))),
  };
}

/** Judges a capture by every rule, and gives the record and the diagnosis of each conversation in it. */
export function explain({ source, trace: exchanges, ignored, isOneServer }: Capture, known: Known = {}): Explanation {
  const trace = decodeTrace(exchanges);
  const { faults, ...judgement } = (isOneServer ? judgeKnowing : judgeEachServer)(trace, known);
  // The probe asks for refusals, so in its recording only the rules say what is wrong.
  const isProbe = isOneServer && conversations(trace).some(({ client }) => client === identityOf(CLIENT_INFO));
  const records = conversations(trace).map((conversation) => {
    const facts = factsOf(trace, conversation, known);
    const failed = isProbe ? undefined : firstFailure(trace, conversation);
    return { ...facts, diagnosis: diagnose(conversation, facts, failed, faults) };
  });
  return { format: 1, kind: 'explain', source, exchanges: trace.length, ignored, ...judgement, conversations: records };
}
