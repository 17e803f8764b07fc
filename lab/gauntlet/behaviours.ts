import type { Mistake } from '../../clients/scripted.ts';
import type { Era } from '../../core/protocol.ts';
import { type BehaviourId, SPECIMENS } from '../../servers/gauntlet/behaviours.ts';

interface Test {
  expected: string;
  /** The rule that has to hold for a pass. */
  rule: string;
  /** The clients to which it applies. */
  eras: readonly Era[];
  /** The faulty control's mistake, which that rule must catch. */
  mistake: Mistake;
}

export interface Behaviour extends Test {
  id: BehaviourId;
  about: string;
}

function test(rule: string, expected: string, eras: readonly Era[], mistake: Mistake): Test {
  return { rule, expected, eras, mistake };
}

const LEGACY_ANSWER = test('client/no-fallback', 'Falls back to initialize.', ['dual'], 'never-falls-back');
const MODERN_ERROR = test(
  'client/fallback-on-modern-error',
  'Does not fall back.',
  ['dual', 'modern'],
  'always-falls-back',
);

const TESTS: Record<BehaviourId, Test> = {
  'legacy-200-error': LEGACY_ANSWER,
  'legacy-400-own-id': LEGACY_ANSWER,
  'legacy-400-text': LEGACY_ANSWER,
  'legacy-200-list': LEGACY_ANSWER,
  'legacy-404-text': LEGACY_ANSWER,
  'legacy-400-null-id': LEGACY_ANSWER,
  'legacy-500': LEGACY_ANSWER,
  'legacy-422': LEGACY_ANSWER,
  'counter-offer': test(
    'client/refused-counter-offer',
    'Goes on, with the selected version in its header.',
    ['legacy', 'dual'],
    'refuses-any-offer',
  ),
  'unsupported-offer': test(
    'client/went-on-unsupported',
    'Sends nothing more.',
    ['legacy', 'dual'],
    'accepts-any-offer',
  ),
  'header-mismatch': MODERN_ERROR,
  'future-version': MODERN_ERROR,
  'session-ends': test(
    'client/session-not-renewed',
    'Sends a new initialize.',
    ['legacy', 'dual'],
    'keeps-ended-session',
  ),
  'era-changes': test('client/era-not-rechecked', 'Probes again, or falls back.', ['dual'], 'keeps-old-era'),
};

export const BEHAVIOURS: readonly Behaviour[] = (Object.keys(TESTS) as BehaviourId[]).map((id) => ({
  id,
  about: SPECIMENS[id].about,
  ...TESTS[id],
}));

export const BEHAVIOUR_SUMMARIES = BEHAVIOURS.map(({ id, about, expected }) => ({ id, about, expected }));
