import type { JSX } from 'preact';
import type { Finding } from '../../core/results/finding.ts';
import { count, LEVEL_TONE, safeLink } from '../blocks.ts';
import { findingCommand } from '../curl.ts';
import { Code, Facts, Folded } from './parts.tsx';
import { Conversation } from './sequence.tsx';

export function FindingCard({ finding }: { finding: Finding }): JSX.Element {
  const { rule, where, level, blame, summary, expected, actual, fix, spec, evidence } = finding;
  const command = findingCommand(evidence, 84);
  return (
    <article class={`finding ${LEVEL_TONE[level]}`}>
      <p class="meta">
        <span class="badge">{level}</span>
        <span>
          Blame: <strong>{blame}</strong>
        </span>
        {where && <span>On {where}</span>}
        <code>{rule}</code>
        {safeLink(spec) && <a href={spec}>Spec</a>}
      </p>
      <p class="summary">{summary}</p>
      <Facts
        facts={[
          ['Expected', expected],
          ['Actual', actual],
          ['Fix', fix],
        ]}
      />
      {evidence.length > 0 && (
        <Folded
          summary={`Evidence: ${count(evidence.length, 'exchange')}${command ? ', and a command that repeats it' : ''}`}
        >
          <Conversation steps={evidence} chosen={0} />
          {command && <Code text={command} />}
        </Folded>
      )}
    </article>
  );
}
