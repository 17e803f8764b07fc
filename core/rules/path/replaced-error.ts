import { openings } from '../../census/behaviour.ts';
import { eraSplits } from '../../census/eras.ts';
import { failedAlike, shed, trials } from '../../census/failures.ts';
import type { Decoded, DecodedTrace } from '../../decoder.ts';
import { isMeant, perEndpoint } from '../../endpoints.ts';
import { FIRST_MODERN, REVISIONS, specLink } from '../../protocol.ts';
import { type Failure, fail, pass, type Rule } from '../../rule.ts';

/** The codes with which a server refuses a request, also inside a quoted copy of its reply. */
const REFUSAL_CODE = /code\\*"\s*:\s*(-3202[0-2]|-3260[0-2]|-32700)\b/;
/** These are a proxy's to answer, in any form that it likes. */
const OWN_STATUSES = [401, 403, 407, 408, 413, 429];

const bodyOf = ({ exchange }: Decoded): string => exchange.reply?.body ?? '';
const isPage = (decoded: Decoded): boolean => /^\s*<(!doctype|html|head|body|h1)/i.test(bodyOf(decoded));
const isServerError = ({ status = 0 }: Decoded): boolean => status >= 500;

function wrapped(refusals: readonly Decoded[]): Failure | undefined {
  const exchanges = refusals.filter((one) => isServerError(one) && REFUSAL_CODE.test(bodyOf(one)));
  const [first] = exchanges;
  // A path that wraps errors wraps them all. One 500 among proper refusals is the server's own.
  if (first === undefined || refusals.some((one) => !isServerError(one) && one.error !== undefined)) return undefined;
  return {
    summary: 'JSON-RPC errors are wrapped in a server error, so clients neither fall back nor correct the request.',
    actual: `The error ${REFUSAL_CODE.exec(bodyOf(first))?.[1]} came with status ${first.status}. The wire cannot show whether the server or the path chose that status.`,
    exchanges,
  };
}

function replaced(endpoint: DecodedTrace, refusals: readonly Decoded[]): Failure | undefined {
  const intact = new Set(refusals.filter(({ error }) => error !== undefined).map(({ status }) => status));
  const pages = refusals.filter((one) => isPage(one) && !intact.has(one.status));
  const isModern = openings(endpoint, 'modern', 'serves').length > 0;
  // An outage gives pages too, but to sound requests as well, and with no error that they replace.
  const isOutage = pages.some((one) => isServerError(one) && isMeant(one) && one.asked === 'legacy' && isModern);
  const due = pages.filter((one) => (isServerError(one) ? !isMeant(one) && intact.size === 0 && !isOutage : true));
  const exchanges = isModern ? due.filter(({ asked }) => asked === 'modern') : intact.size === 0 ? due : [];
  const [first] = exchanges;
  if (first === undefined || (!isModern && exchanges.length < 2) || eraSplits(endpoint).length > 0) return undefined;
  const misleads = isModern || exchanges.some(isServerError);
  return {
    summary: `JSON-RPC errors are replaced by a web page${misleads ? ', so clients mistake the era or cannot recover' : ''}.`,
    actual: `${first.method} was refused with ${first.status} and an HTML page, and no JSON-RPC error came through with that status. The wire cannot show whether the path or the server's framework wrote the page.`,
    exchanges,
    level: misleads ? 'hazard' : 'advice',
  };
}

export const replacedError: Rule = {
  id: 'path/replaced-error',
  level: 'hazard',
  blame: 'path',
  revisions: REVISIONS,
  spec: specLink(FIRST_MODERN, 'basic/transports/streamable-http#backward-compatibility'),
  summary: 'JSON-RPC errors are wrapped in a 500 or replaced by a web page.',
  expected: "A server's refusal reaches the client with its own status and body, which clients read to detect the era.",
  fix: 'Pass 4xx replies through untouched (nginx: proxy_intercept_errors off), and turn off custom error pages for this route.',
  judge: perEndpoint('No request was refused by a server that served others.', (endpoint) => {
    const errors = endpoint.filter(({ status = 0 }) => status >= 400 && !OWN_STATUSES.includes(status));
    // A page that sound requests get now and then replaces no error.
    const erratic = failedAlike(endpoint, trials(endpoint));
    const refusals = errors.filter((one) => one.method !== undefined && !erratic.has(one) && !shed(endpoint).has(one));
    const isAlive = endpoint.some(({ result }) => result !== undefined);
    const failure = wrapped(refusals) ?? (isAlive ? replaced(endpoint, refusals) : undefined);
    const explains = endpoint.filter((one) => isServerError(one) || isPage(one));
    if (failure) return fail({ ...failure, explains });
    return refusals.some((one) => one.error !== undefined && !isServerError(one)) ? pass : undefined;
  }),
};
