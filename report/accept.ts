import type { Accepted, Finding, ResultDocument } from '../core/results/finding.ts';
import { acceptedBlocks, type Block, verdict } from './blocks.ts';

export interface RuleAcceptance {
  rule: string;
  /** Accepts only a finding whose summary or `actual` holds this text. */
  containing?: string;
  /** In a run, accepts only a finding about this server, deployment or client. */
  where?: string;
  reason: string;
}

export interface CellAcceptance {
  /** `client/deployment`, or a glob of them. */
  cell: string;
  outcome?: string;
  reason: string;
}

export type Acceptance = RuleAcceptance | CellAcceptance;

function matches({ rule, containing = '', where }: RuleAcceptance, finding: Finding): boolean {
  const isThere = where === undefined || where.toLowerCase() === finding.where?.toLowerCase();
  return (
    finding.rule === rule && isThere && [finding.actual, finding.summary].some((text) => text.includes(containing))
  );
}

function nameOf({ rule, containing, where }: RuleAcceptance): string {
  return [rule, where && `on ${where}`, containing && `containing "${containing}"`].filter(Boolean).join(' ');
}

/** Moves accepted findings out of `findings`. An entry is stale only if its rule was sought in full, and judged. */
export function acceptFindings<Document extends ResultDocument>(
  document: Document,
  acceptances: readonly Acceptance[],
  wasSought: (entry: RuleAcceptance) => boolean,
): Document {
  const entries = acceptances.filter((entry) => 'rule' in entry);
  if (entries.length === 0) return document;
  const accepted = entries.map((entry): Accepted => {
    const findings = document.findings.filter((finding) => matches(entry, finding));
    const wasJudged = wasSought(entry) && !document.untested.some(({ rule }) => rule === entry.rule);
    return {
      entry: nameOf(entry),
      reason: entry.reason,
      status: findings.length > 0 ? 'matched' : wasJudged ? 'stale' : 'untested',
      findings,
    };
  });
  const findings = document.findings.filter((finding) => !entries.some((entry) => matches(entry, finding)));
  return { ...document, findings, accepted };
}

export function hasStaleEntry({ accepted = [] }: ResultDocument): boolean {
  return accepted.some(({ status }) => status === 'stale');
}

/** Adds the accepted findings to a view, whose verdict was reached without them and so may claim too much. */
export function withAccepted(blocks: readonly Block[], document: ResultDocument): Block[] {
  const excused = document.accepted?.some(({ status }) => status === 'matched');
  const qualified = blocks.map((block, at) => {
    if (at > 0 || block.type !== 'verdict' || block.tone !== 'good') return block;
    if (hasStaleEntry(document)) return verdict('bad', 'An accepted finding no longer matches. Nothing else is wrong.');
    return excused ? verdict('good', `${block.text} That leaves out the accepted findings below.`) : block;
  });
  return [...qualified, ...acceptedBlocks(document.accepted)];
}
