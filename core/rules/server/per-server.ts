import type { DecodedTrace } from '../../decoder.ts';
import type { Rule, Verdict } from '../../rule.ts';
import { groupBy, view } from '../../views.ts';
import { sseStreams } from './seen.ts';

const servers = view((trace): DecodedTrace[] => {
  const groups = groupBy(trace, ({ exchange: { request } }) =>
    (sseStreams(trace).get(request.url) ?? request.url).replace(/\/?(\?.*)?$/s, ''),
  );
  return groups.size > 1 ? [...groups.values()] : [trace];
});

/** A capture may hold several servers, and what one of them did proves nothing of another. */
export function perServer(rule: Rule): Rule {
  return {
    ...rule,
    judge: (trace) => {
      const verdicts = servers(trace).map(rule.judge);
      const first = (wanted: Verdict['status']): Verdict | undefined =>
        verdicts.find(({ status }) => status === wanted);
      return first('fail') ?? first('pass') ?? (verdicts.at(-1) as Verdict);
    },
  };
}
