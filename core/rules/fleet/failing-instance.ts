import { samples, withStance } from '../../census/behaviour.ts';
import { failsOnlyUnderLoad, failsUnloaded, provenTrial, reachedFailing, trials } from '../../census/failures.ts';
import { describeTrial } from '../../census/kinds.ts';
import { perEndpoint } from '../../endpoints.ts';
import { FIRST_MODERN, REVISIONS, specLink } from '../../protocol.ts';
import { fail, pass, type Rule, untested } from '../../rule.ts';
import { TOO_FEW } from './mixed.ts';

export const failingInstance: Rule = {
  id: 'fleet/failing-instance',
  level: 'hazard',
  blame: 'fleet',
  revisions: REVISIONS,
  spec: specLink(FIRST_MODERN, 'basic/transports/streamable-http#sending-messages'),
  summary: 'A share of equal requests fails while the rest are served.',
  expected: 'A request that one instance serves is served by all.',
  fix: 'Find the failing instance in the logs, and give the balancer a health check that takes it out of the pool. For 401, 403 or 404, compare its keys, allowed hosts and path with the others.',
  judge: perEndpoint(TOO_FEW, (endpoint) => {
    const trial = provenTrial(endpoint);
    if (trial) {
      const { served, failed } = trial;
      const doubt = failsUnloaded(endpoint, trial)
        ? 'It also fails when it is sent alone, so load is not the cause.'
        : 'The wire cannot tell a broken instance from one server that fails when requests overlap.';
      return fail({
        actual: `${describeTrial(trial)} ${doubt}`,
        exchanges: [...failed.slice(0, 1), ...served.slice(0, 1), ...failed.slice(1)],
        explains: [...reachedFailing(endpoint)],
      });
    }
    const [unproven] = trials(endpoint);
    if (unproven) {
      const why = failsOnlyUnderLoad(endpoint) ? 'None failed when sent alone.' : 'An outage or a limit would do that.';
      return untested(`${describeTrial(unproven)} ${why}`);
    }
    const all = Object.values(samples(endpoint)).flat();
    return all.some((sample) => withStance(sample, 'serves').length > 1) ? pass : undefined;
  }),
};
