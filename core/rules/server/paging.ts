import { TOO_SOON_TO_EXPIRE_MS } from '../../census/sessions.ts';
import type { Decoded } from '../../decoder.ts';
import { refusalText } from '../../endpoints.ts';
import { type Listing, listings } from '../../listings.ts';
import { ERROR, FIRST_MODERN, REVISIONS, specLink } from '../../protocol.ts';
import { describeReply } from '../../replies.ts';
import { type Failure, fail, pass, type Rule, untested } from '../../rule.ts';
import { endedAt, shows } from '../../views.ts';

function looping(paged: readonly Listing[]): Failure | undefined {
  const loops = paged.filter((listing) => listing.loops);
  const describe = ({ first, pages }: Listing): string =>
    pages.some(({ params }) => params?.cursor === '')
      ? `${first.method} ends with an empty nextCursor, which modern clients must follow, and then starts over`
      : `${first.method} repeats its page and its cursor`;
  if (loops.length === 0) return undefined;
  return { actual: [...new Set(loops.map(describe))].join('; '), exchanges: loops.map(({ last }) => last) };
}

function refusesFreshCursor({ pages, last }: Listing): boolean {
  const isAboutCursor = last.error?.code === ERROR.invalidParams || /cursor/i.test(refusalText(last));
  const age = last.exchange.startedAt - endedAt(pages.at(-2) as Decoded);
  return isAboutCursor && shows(last, 'timing') && age < TOO_SOON_TO_EXPIRE_MS;
}

function refusing(paged: readonly Listing[]): Failure | undefined {
  const exchanges = paged.filter(refusesFreshCursor).map(({ last }) => last);
  const [first] = exchanges;
  if (first === undefined) return undefined;
  const actual = `${first.method} with a cursor that had just been given got ${describeReply(first)}.`;
  const summary = 'A list refuses its own cursor, so clients never see its later pages.';
  const isSometimesTaken = paged.some(({ pages: [, next] }) => next?.method === first.method && next?.result);
  if (!isSometimesTaken || first.exchange.transport !== 'http') return { summary, actual, exchanges };
  return {
    summary,
    actual: `${actual} Other cursors were accepted, as when each instance knows only its own.`,
    exchanges,
    blame: 'fleet',
    fix: 'Put the position in the cursor itself, and sign it, if at all, with a key that every instance has.',
  };
}

export const paging: Rule = {
  id: 'result/paging',
  level: 'hazard',
  blame: 'server',
  revisions: REVISIONS,
  spec: specLink(FIRST_MODERN, 'server/utilities/pagination'),
  summary: 'A list comes back to a page that it has given, so clients page for ever.',
  expected: 'Each cursor is accepted and leads to a new page, and the last page has no nextCursor.',
  fix: 'Read params.cursor, and leave nextCursor out of the last page.',
  judge: (trace) => {
    const paged = listings(trace).filter(({ pages }) => pages.length > 1);
    if (paged.length === 0) return untested('No list had a second page.');
    const failure = looping(paged) ?? refusing(paged);
    if (failure) return fail({ ...failure, field: 'nextCursor' });
    const ended = new Set(paged.filter(({ isWhole }) => isWhole).map(({ first }) => first.method));
    const unfinished = paged.find(({ first }) => !ended.has(first.method));
    return unfinished ? untested(`${unfinished.first.method} has more pages than were read.`) : pass;
  },
};
