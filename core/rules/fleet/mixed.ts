import { type Behaviour, samples } from '../../census/behaviour.ts';
import { couldBeRedeployed } from '../../census/comparing.ts';
import { type EraSplit, eraSplits } from '../../census/eras.ts';
import { describeKinds, describeShare, type Kind, openingKinds, toolKinds } from '../../census/kinds.ts';
import { comparableLists, toolListings } from '../../census/tools.ts';
import type { Decoded, DecodedTrace } from '../../decoder.ts';
import { perEndpoint } from '../../endpoints.ts';
import { FIRST_MODERN, type Lane, REVISIONS, specLink } from '../../protocol.ts';
import { describeReply } from '../../replies.ts';
import { type Failure, fail, pass, type Rule, untested, type Verdict } from '../../rule.ts';
import { groupBy } from '../../views.ts';

export const TOO_FEW = 'No opening request was answered twice, so instances could not be compared.';
const VERSIONING = specLink(FIRST_MODERN, 'basic/versioning');

function comparable(endpoint: DecodedTrace): { lane: Lane; sample: Behaviour[] }[] {
  return (['modern', 'legacy'] as const).flatMap((lane) =>
    samples(endpoint)[lane].flatMap((sample) => (sample.length > 1 ? { lane, sample } : [])),
  );
}

/** A difference between replies. One that a redeployment would also explain is only advice. */
function difference(usual: readonly Decoded[], odd: readonly Decoded[], actual: string): Failure {
  const exchanges = [...odd.slice(0, 1), ...usual.slice(0, 1), ...odd.slice(1)];
  if (!couldBeRedeployed(usual, odd)) return { actual, exchanges };
  const doubt = 'The replies changed once and did not change back, so one server that was updated would look the same.';
  return { actual: `${actual} ${doubt}`, exchanges, level: 'advice' };
}

/** Fails on the first sample whose members do not all have the same trait. Members without one are left out. */
function judgeTrait(endpoint: DecodedTrace, traitOf: (one: Behaviour) => string | undefined): Verdict | undefined {
  let verdict: Verdict | undefined;
  for (const { lane, sample } of comparable(endpoint)) {
    const [usual = [], ...odd] = [...groupBy(sample, traitOf).values()]
      .map((group) => group.map(({ decoded }) => decoded))
      .sort((one, other) => other.length - one.length);
    if (odd.length > 0) return fail(difference(usual, odd.flat(), describeKinds(openingKinds(sample, lane))));
    if (usual.length > 1) verdict = pass;
  }
  return verdict;
}

/** Where instances differ, no reply says what "the server" does, so nothing at that URL is held against it. */
function explainingAll(verdict: Verdict | undefined, endpoint: DecodedTrace): Verdict | undefined {
  return verdict?.status === 'fail' ? { ...verdict, explains: endpoint } : verdict;
}

function describeSplit({ lane, sample, served, refused }: EraSplit): string {
  if (sample) return describeKinds(openingKinds(sample, lane));
  const share = describeShare(refused.length, refused.length + served.length);
  const era = lane === 'modern' ? 'legacy' : 'modern';
  return `${share} sound ${lane} requests reached a ${era}-only instance: ${describeReply(refused[0] as Decoded)}.`;
}

export const mixedEras: Rule = {
  id: 'fleet/mixed-eras',
  level: 'hazard',
  blame: 'fleet',
  revisions: REVISIONS,
  spec: `${VERSIONING}#backward-compatibility-with-initialization-based-versions`,
  summary: 'Instances of different eras share one pool, so a client works or fails by which one it reaches.',
  expected: 'Every instance that a lane is routed to serves that lane. Clients detect the era once for each origin.',
  fix: 'Route by era: requests whose MCP-Protocol-Version is 2026-07-28 or later to instances that serve the modern lane, and the rest to instances that serve the legacy lane.',
  judge: perEndpoint(TOO_FEW, (endpoint) => {
    const splits = eraSplits(endpoint);
    const [clearest] = [...splits.filter(({ served, refused }) => !couldBeRedeployed(served, refused)), ...splits];
    if (!clearest) return comparable(endpoint).length > 0 ? pass : undefined;
    const failure = difference(clearest.served, clearest.refused, splits.map(describeSplit).join(' '));
    return explainingAll(fail(failure), endpoint);
  }),
};

export const mixedVersions: Rule = {
  id: 'fleet/mixed-versions',
  level: 'hazard',
  blame: 'fleet',
  revisions: REVISIONS,
  spec: `${VERSIONING}#protocol-version-negotiation`,
  summary: 'Instances support different protocol versions, so what one agrees to, another may refuse.',
  expected: 'Equal opening requests end on the same version, whichever instance answers.',
  fix: 'Finish the rollout, or limit the newer build to the versions of the older one until it is finished.',
  judge: perEndpoint(TOO_FEW, (endpoint) => {
    const versionsOf = ({ stance, versions }: Behaviour): string | undefined =>
      stance === 'serves' || stance === 'other-version' ? versions.join() : undefined;
    return explainingAll(judgeTrait(endpoint, versionsOf), endpoint);
  }),
};

function judgeTools(endpoint: DecodedTrace): Verdict | undefined {
  const compared = comparableLists(endpoint).map(toolKinds);
  const kinds = compared.find(({ length }) => length > 1);
  if (!kinds) {
    if (compared.length > 0) return pass;
    const isCutShort = toolListings(endpoint).some(({ isWhole }) => !isWhole);
    return isCutShort
      ? untested('The last page of tools was not read twice, so only capabilities were compared.')
      : undefined;
  }
  const [usual, ...odd] = kinds.map(({ members }: Kind) => members);
  return fail({ ...difference(usual ?? [], odd.flat(), describeKinds(kinds)), field: 'tools' });
}

export const mixedFeatures: Rule = {
  id: 'fleet/mixed-features',
  level: 'hazard',
  blame: 'fleet',
  revisions: REVISIONS,
  spec: specLink(FIRST_MODERN, 'server/tools#listing-tools'),
  summary: 'Instances offer different tools or capabilities, so a client may call what the next instance lacks.',
  expected: 'Every instance lists the same capabilities, and the same tools with the same parameters.',
  fix: 'Run one build and one configuration in the pool. To add a tool, deploy it everywhere before any instance lists it.',
  judge: perEndpoint(TOO_FEW, (endpoint) => {
    const tools = judgeTools(endpoint);
    if (tools?.status === 'fail') return { ...tools, explains: [] };
    const among = (issuesSession: boolean): Verdict | undefined =>
      judgeTrait(endpoint, (one) =>
        one.stance === 'serves' && one.issuesSession === issuesSession ? one.capabilities.join() : undefined,
      );
    const [stateless, withSessions] = [among(false), among(true)];
    const capabilities = withSessions?.status === 'fail' ? withSessions : (stateless ?? withSessions);
    if (capabilities?.status !== 'fail') return tools ?? capabilities;
    // A method that one instance advertises may be unknown to the next.
    return { ...capabilities, field: 'capabilities', explains: endpoint.filter(({ error }) => error !== undefined) };
  }),
};
