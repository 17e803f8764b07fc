import type { Decoded } from './decoder.ts';
import type { Evidence } from './results/finding.ts';

const MOST_BODY_CHARACTERS = 2000;

export function clip(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

export function evidenceOf({ index, exchange, asked, answered }: Decoded, field?: string): Evidence {
  const { transport, request, reply, failure, instance, arrived } = exchange;
  return {
    exchange: index,
    transport,
    request: { ...request, body: clip(request.body, MOST_BODY_CHARACTERS) },
    reply: reply && { status: reply.status, headers: reply.headers, body: clip(reply.body, MOST_BODY_CHARACTERS) },
    failure: failure?.message,
    asked,
    answered,
    instance,
    arrived,
    field,
  };
}

export function isClipped(body: string): boolean {
  return body.length > MOST_BODY_CHARACTERS && body.endsWith('…');
}
