import { openings } from '../../census/behaviour.ts';
import { eraSplits, legacyRefusals } from '../../census/eras.ts';
import { perEndpoint } from '../../endpoints.ts';
import { isSoundModern } from '../../flaws.ts';
import { FIRST_MODERN, HEADER, MODERN_REVISIONS, specLink } from '../../protocol.ts';
import { describeReply } from '../../replies.ts';
import { fail, pass, type Rule, untested } from '../../rule.ts';

/** With fewer, the discoveries may all have missed a legacy instance by chance. */
const ENOUGH_DISCOVERIES = 10;

export const gatewayVersion: Rule = {
  id: 'path/gateway-version',
  level: 'hazard',
  blame: 'path',
  revisions: MODERN_REVISIONS,
  spec: specLink(FIRST_MODERN, 'basic/versioning#backward-compatibility-with-initialization-based-versions'),
  summary: 'The route discovers as modern, but a legacy server behind it refuses the requests that follow.',
  expected: 'A route that answers server/discover with a version serves requests at that version.',
  fix: 'Have the gateway send upstream the version and session that it negotiated there, or stop it answering server/discover for a legacy upstream.',
  judge: perEndpoint('No modern request followed a successful discovery.', (endpoint) => {
    const discoveries = openings(endpoint, 'modern', 'serves');
    if (discoveries.length === 0) return undefined;
    const refused = legacyRefusals(endpoint);
    const [first] = refused;
    if (first === undefined) {
      return endpoint.some((one) => one.method !== 'server/discover' && one.result && isSoundModern(one))
        ? pass
        : undefined;
    }
    if (eraSplits(endpoint).some(({ lane }) => lane === 'modern')) return untested('The instances differ in era.');
    const lookalike = discoveries.length < ENOUGH_DISCOVERIES ? 'a pool of mixed eras, or from ' : '';
    return fail({
      actual: `server/discover was served, but ${first.method} at ${first.version} got ${describeReply(first)}. The wire cannot tell a gateway from ${lookalike}a server that has migrated discovery alone.`,
      exchanges: [first, ...discoveries.slice(0, 1), ...refused.slice(1)],
      explains: endpoint.filter(({ asked, result }) => asked === 'modern' && result === undefined),
      field: HEADER.version,
    });
  }),
};
