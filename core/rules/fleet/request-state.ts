import { describeShare } from '../../census/kinds.ts';
import type { Decoded, DecodedTrace } from '../../decoder.ts';
import { areApart, isMeant, perEndpoint, refusalText } from '../../endpoints.ts';
import { asString } from '../../jsonrpc.ts';
import { ERROR, FIRST_MODERN, MODERN_REVISIONS, specLink } from '../../protocol.ts';
import { describeReply } from '../../replies.ts';
import { fail, pass, type Rule, untested } from '../../rule.ts';
import { endedAt } from '../../views.ts';

/** After this long, a refusal may only mean that the state has expired. */
const SURELY_FRESH_MS = 30_000;

interface Retry {
  minted: Decoded;
  retry: Decoded;
  /** A server may let a state be redeemed only once. */
  isReplay: boolean;
}

function retriesOf(endpoint: DecodedTrace): Retry[] {
  const minters = new Map<string | undefined, Decoded>();
  const redeemed = new Set<Decoded>();
  const retries: Retry[] = [];
  for (const decoded of endpoint) {
    const minted = minters.get(asString(decoded.params?.requestState));
    if (minted && isMeant(decoded) && decoded.exchange.startedAt - endedAt(minted) < SURELY_FRESH_MS) {
      retries.push({ minted, retry: decoded, isReplay: redeemed.has(minted) });
      if (decoded.result !== undefined) redeemed.add(minted);
    }
    const state = asString(decoded.result?.requestState);
    if (state !== undefined) minters.set(state, decoded);
  }
  return retries;
}

function wasRefused({ retry, minted, isReplay }: Retry): boolean {
  const isAboutState = retry.error?.code === ERROR.invalidParams || /state/i.test(refusalText(retry));
  return retry.answered !== 'legacy' && isAboutState && (!isReplay || areApart(minted, retry));
}

const crossed = ({ minted, retry }: Retry): boolean => areApart(minted, retry);
const stayed = (one: Retry): boolean => one.retry.exchange.instance !== undefined && !crossed(one);

export const requestState: Rule = {
  id: 'fleet/request-state',
  level: 'hazard',
  blame: 'fleet',
  revisions: MODERN_REVISIONS,
  spec: specLink(FIRST_MODERN, 'basic/patterns/mrtr'),
  summary: 'A requestState minted by one replica is refused by another.',
  expected: 'Any replica accepts the retry of a request that asked for input.',
  fix: 'Give every replica the same key for sealing requestState, in place of one made at start-up.',
  judge: perEndpoint('No request was retried with a requestState.', (endpoint) => {
    const retries = retriesOf(endpoint);
    const accepted = retries.filter(({ retry }) => retry.result !== undefined);
    const refused = retries.filter(wasRefused);
    const [first] = refused;
    if (accepted.length === 0 && !first) return undefined;
    if (!first)
      return accepted.every(stayed) ? untested('Every retry reached the replica that minted its state.') : pass;
    if (refused.some(stayed)) return untested('A replica refused its own requestState, so routing is not the cause.');
    const control = accepted.find(stayed) ?? accepted[0];
    if (!control && !(crossed(first) && /state/i.test(refusalText(first.retry)))) {
      return untested('Every retry was refused, so there is no control.');
    }
    const share = describeShare(refused.length, refused.length + accepted.length);
    const proof = !control
      ? 'Each had reached another replica; none reached its own, as a control.'
      : stayed(control)
        ? 'Each had reached another replica, while the replica that minted a state accepted it.'
        : 'The others were accepted. The replies do not name their replica, so the cause is inferred.';
    return fail({
      actual: `${share} retries were refused with ${describeReply(first.retry)}. ${proof}`,
      exchanges: [first.retry, first.minted, ...(control ? [control.retry] : [])],
      explains: refused.map(({ retry }) => retry),
      field: 'requestState',
    });
  }),
};
