import { isRefused } from '../../core/conversations.ts';
import type { Decoded } from '../../core/decoder.ts';
import { answerOf, labelOf } from '../../core/words.ts';
import { toned } from '../blocks.ts';
import { paint, type Terminal } from '../layout.ts';
import { printable } from '../printable.ts';

const oneLine = (text: string): string => printable(text).replace(/\s/g, ' ');

function laneOf({ asked, answered }: Decoded): string {
  return asked && answered && asked !== answered ? `${asked}→${answered}` : (asked ?? '');
}

/** The time, the lane that was asked for and any other that answered, the request, its version and the answer. */
export function exchangeLine(decoded: Decoded, terminal: Terminal): string {
  const { exchange, version, sessionSent, sessionIssued, method, sent } = decoded;
  const needsNoReply = exchange.transport === 'stdio' && !exchange.reply && !(method && sent[0]?.id !== undefined);
  const time = new Date(exchange.startedAt).toTimeString().slice(0, 8);
  const request = `${laneOf(decoded).padEnd(13)} ${labelOf(decoded).padEnd(26)} ${(version ?? '').padEnd(10)}`;
  const answer = needsNoReply ? 'sent' : answerOf(decoded);
  const length = exchange.reply?.ending === 'open' ? 'open' : `${Math.round(exchange.durationMs)} ms`;
  const notes = [sessionSent ?? sessionIssued, exchange.instance, length].filter(Boolean).join(', ');
  const spans = [
    toned('muted', time),
    { text: oneLine(request) },
    isRefused(decoded) || exchange.failure ? toned('warn', oneLine(answer)) : { text: oneLine(answer) },
    toned('muted', oneLine(`(${notes})`)),
  ];
  return `${spans.map((span) => paint(span, terminal)).join(' ')}\n`;
}
