// Why a client that connects without an error may still see no tools.
import type { Decoded, DecodedTrace } from '../../decoder.ts';
import { asObject } from '../../jsonrpc.ts';
import { FIRST_MODERN, type Lane, REVISIONS, specLink } from '../../protocol.ts';
import { fail, pass, type Rule, untested } from '../../rule.ts';
import { view, withMethod } from '../../views.ts';
import { acceptedProposals, discoveries, isModernResult } from './seen.ts';

const TOOLS = {
  blame: 'server',
  revisions: REVISIONS,
  spec: specLink(FIRST_MODERN, 'server/tools#capabilities'),
} as const;

interface Offering {
  openings: readonly Decoded[];
  declares: boolean;
  /** The first pages of the tool list. */
  lists: Decoded[];
  /** Those that hold a tool. */
  filled: Decoded[];
}

function offering(trace: DecodedTrace, lane: Lane): Offering {
  const openings = lane === 'legacy' ? acceptedProposals(trace) : discoveries(trace).filter(isModernResult);
  const lists = withMethod(trace, 'tools/list').filter(
    (one) => one.asked === lane && Array.isArray(one.result?.tools) && one.params?.cursor === undefined,
  );
  return {
    openings,
    declares: openings.some(({ result }) => asObject(result?.capabilities)?.tools !== undefined),
    lists: openings.length > 0 ? lists : [],
    filled: openings.length > 0 ? lists.filter(({ result }) => (result?.tools as unknown[] | undefined)?.length) : [],
  };
}

const offerings = view(
  (trace): Record<Lane, Offering> => ({ legacy: offering(trace, 'legacy'), modern: offering(trace, 'modern') }),
);

const undeclared: Rule = {
  ...TOOLS,
  id: 'result/undeclared-tools',
  level: 'violation',
  summary: 'The server has tools but does not declare them, so clients never ask and show zero tools.',
  expected: 'capabilities.tools in the result of initialize and of server/discover.',
  fix: 'Add "tools": {} to the capabilities on that lane.',
  judge: (trace) => {
    const withTools = Object.values(offerings(trace)).filter(({ filled }) => filled.length > 0);
    const hidden = withTools.filter(
      ({ declares, openings }) => !declares && openings.every(({ result }) => asObject(result?.capabilities)),
    );
    if (hidden.length === 0)
      return withTools.length > 0 ? pass : untested('No opening was followed by a list of tools.');
    return fail({
      actual: hidden
        .map(({ openings }) => `${openings[0]?.method} declares no tools, yet tools/list returns some`)
        .join('; '),
      exchanges: hidden.flatMap(({ openings, filled }) => [...openings.slice(0, 1), ...filled.slice(0, 1)]),
      explains: [],
      field: 'capabilities',
    });
  },
};

const oneLane: Rule = {
  ...TOOLS,
  id: 'result/tools-on-one-lane',
  level: 'hazard',
  summary: 'One lane has tools and the other has none, so a client that changes era sees zero tools.',
  expected: 'A dual-era server offers its tools on both lanes.',
  fix: 'Register the tools on the server object that each lane creates, and declare them on both.',
  judge: (trace) => {
    const { legacy, modern } = offerings(trace);
    const [full, other] = legacy.filled.length > 0 ? [legacy, modern] : [modern, legacy];
    if (other.filled.length > 0) return pass;
    const isLastPage = ({ result }: Decoded): boolean => !result?.nextCursor;
    const empty = other.declares
      ? other.lists.find(isLastPage)
      : other.openings.find(({ result }) => asObject(result?.capabilities));
    const [listed] = full.filled;
    if (listed === undefined || empty === undefined) return untested('Tools were not listed on both lanes.');
    const lack = other.declares ? 'tools/list is empty' : `${empty.method} declares no tools`;
    return fail({
      actual: `The ${listed.asked} lane lists tools, but on the ${empty.asked} lane ${lack}.`,
      exchanges: [empty, listed],
      explains: [],
      field: 'tools',
    });
  },
};

export const TOOL_RULES = [undeclared, oneLane];
