import type { Decoded, DecodedTrace } from './decoder.ts';
import { asObject, asString } from './jsonrpc.ts';
import { pass, untested, type Verdict } from './rule.ts';
import { groupBy, view } from './views.ts';

/** The HTTP exchanges of each URL. A capture may hold several servers, whose differences are no fault. */
export const endpoints = view((trace): DecodedTrace[] => [
  ...groupBy(trace, ({ exchange }) => (exchange.transport === 'http' ? exchange.request.url : undefined)).values(),
]);

/** Judges each URL alone. The first that fails decides; `judgeOne` gives undefined where it has nothing to go on. */
export function perEndpoint(
  whenNone: string,
  judgeOne: (endpoint: DecodedTrace) => Verdict | undefined,
): (trace: DecodedTrace) => Verdict {
  return (trace) => {
    const verdicts = endpoints(trace).flatMap((endpoint) => judgeOne(endpoint) ?? []);
    const withStatus = (wanted: Verdict['status']): Verdict | undefined =>
      verdicts.find(({ status }) => status === wanted);
    return withStatus('fail') ?? withStatus('untested') ?? (verdicts.length > 0 ? pass : untested(whenNone));
  };
}

export function isMeant({ exchange }: Decoded): boolean {
  return exchange.deliberate === undefined;
}

const MOST_REFUSAL_CHARACTERS = 600;

/** The words with which a request was refused, whether as a JSON-RPC error or as a plain body. */
export function refusalText({ error, exchange, status = 0 }: Decoded): string {
  const text = asString(error?.message) ?? (status >= 400 ? exchange.reply?.body : undefined) ?? '';
  return text.slice(0, MOST_REFUSAL_CHARACTERS).replace(/\s+/g, ' ').trim();
}

/** Whether a refusal quotes, as the version that it was sent, another than the request's header held. */
export function quotesOtherVersion(decoded: Decoded): boolean {
  const { error, versionHeader, method } = decoded;
  const inWords = /(?:version header(?: names| value| is)?|unsupported protocol version:) ["']?(\d{4}-\d\d-\d\d)/i;
  const quoted = asString(asObject(error?.data)?.requested) ?? inWords.exec(refusalText(decoded))?.[1];
  const isOwn = quoted === versionHeader || quoted === decoded.version;
  return quoted !== undefined && versionHeader !== undefined && method !== 'initialize' && !isOwn;
}

/** Whether both replies name their instance, and the names differ. */
export function areApart(one: Decoded | undefined, other: Decoded | undefined): boolean {
  const [first, second] = [one?.exchange.instance, other?.exchange.instance];
  return first !== undefined && second !== undefined && first !== second;
}

export function instancesOf(exchanges: readonly Decoded[]): Set<string> {
  return new Set(exchanges.flatMap(({ exchange }) => exchange.instance ?? []));
}

export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}
