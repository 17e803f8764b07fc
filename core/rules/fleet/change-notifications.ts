import { describeShare } from '../../census/kinds.ts';
import type { Decoded } from '../../decoder.ts';
import { instancesOf, perEndpoint } from '../../endpoints.ts';
import { asObject } from '../../jsonrpc.ts';
import { FIRST_MODERN, MODERN_REVISIONS, specLink } from '../../protocol.ts';
import { fail, pass, type Rule, untested, type Verdict } from '../../rule.ts';
import { acknowledgementOf, arrivalOf, LISTEN } from '../../streams.ts';
import { endedAt, withMethod } from '../../views.ts';

/** How long a listener must stay after another has heard, for its silence to count. */
const GRACE_MS = 250;

function judgeList(listens: readonly Decoded[], list: string): Verdict | undefined {
  const notification = `notifications/${list}/list_changed`;
  const hears = ({ received }: Decoded): boolean => received.some(({ method }) => method === notification);
  const subscribed = listens.filter(
    (listen) => asObject(asObject(acknowledgementOf(listen)?.params)?.notifications)?.[`${list}ListChanged`] === true,
  );
  const heardAt = subscribed.reduce((first, one) => Math.min(first, arrivalOf(one, notification) ?? first), Infinity);
  const present = subscribed.filter(
    (listen) =>
      (arrivalOf(listen, 'acknowledged') ?? Infinity) <= heardAt &&
      (hears(listen) || endedAt(listen) >= heardAt + GRACE_MS),
  );
  if (heardAt === Infinity || present.length < 2) return undefined;
  const heard = present.filter(hears);
  const informed = instancesOf(heard);
  const deaf = present.filter((listen) => !hears(listen));
  if (deaf.length === 0) return informed.size === 1 ? untested('Every listener was on the same replica.') : pass;
  if (deaf.every(({ exchange }) => informed.has(exchange.instance ?? ''))) {
    return untested('The listeners that missed a change were on a replica where others heard it.');
  }
  const where = informed.size > 0 ? ` Those that heard it were on ${[...informed].join(', ')}.` : '';
  return fail({
    actual: `${describeShare(heard.length, present.length)} listeners heard ${notification}.${where}`,
    exchanges: [...deaf.slice(0, 1), ...heard.slice(0, 1), ...deaf.slice(1)],
  });
}

export const changeNotifications: Rule = {
  id: 'fleet/change-notifications',
  level: 'hazard',
  blame: 'fleet',
  revisions: MODERN_REVISIONS,
  spec: specLink(FIRST_MODERN, 'basic/patterns/subscriptions'),
  summary: 'A listener on one replica misses a change made on another.',
  expected: 'Every listener that subscribed to a list hears when it changes.',
  fix: 'Publish changes on a bus that all replicas share, in place of one in each process.',
  judge: perEndpoint('No change was announced while two listeners were subscribed.', (endpoint) => {
    const verdicts = ['tools', 'prompts', 'resources'].flatMap(
      (list) => judgeList(withMethod(endpoint, LISTEN), list) ?? [],
    );
    return verdicts.find(({ status }) => status === 'fail') ?? verdicts[0];
  }),
};
