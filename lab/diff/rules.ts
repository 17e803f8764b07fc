import { FIRST_MODERN, LEGACY_REVISIONS, REVISIONS, specLink } from '../../core/protocol.ts';
import type { Rule } from '../../core/rule.ts';

/** The one place that nearly every release changes. */
export const SERVER_VERSION = 'result.serverInfo.version';

export const LEGACY_LANE: Omit<Rule, 'judge'> = {
  id: 'diff/legacy-lane',
  level: 'hazard',
  blame: 'server',
  revisions: LEGACY_REVISIONS,
  spec: specLink(FIRST_MODERN, 'basic/versioning#backward-compatibility-with-initialization-based-versions'),
  summary: 'The new build answers legacy clients differently.',
  expected: 'The same status, MCP headers and body bytes as the old build.',
  fix: 'Keep the change out of the legacy lane. If it is meant, name its place with --ignore.',
};

export const CONFORMANCE: Omit<Rule, 'judge'> = {
  id: 'diff/conformance',
  level: 'hazard',
  blame: 'server',
  revisions: REVISIONS,
  spec: 'https://github.com/modelcontextprotocol/conformance',
  summary: 'Checks of the official suite that passed on the old build fail on the new.',
  expected: 'Every check that passed still passes.',
  fix: 'For the details, run the suite on the new build: conformance server --url URL --scenario NAME.',
};
