import type { Outcome } from '../core/results/run.ts';
import type { Span, Tone } from './blocks.ts';

export const TONE_SYMBOL: Record<Tone, string> = { good: '✓', warn: '!', bad: '✗', calm: '•', muted: '?' };

export const OUTCOME: Record<Outcome, { symbol: string; word: string; tone: Tone; meaning: string }> = {
  works: { symbol: '✓', word: 'works', tone: 'good', meaning: 'Every journey succeeded.' },
  degraded: {
    symbol: '↓',
    word: 'degraded',
    tone: 'calm',
    meaning: 'Every journey succeeded, but on an older era than both sides speak, or without a feature both offer.',
  },
  intermittent: { symbol: '≈', word: 'intermittent', tone: 'warn', meaning: 'Some journeys failed.' },
  refused: { symbol: '–', word: 'refused', tone: 'muted', meaning: 'The two sides share no version or transport.' },
  broken: { symbol: '✗', word: 'broken', tone: 'bad', meaning: 'Every journey failed for another reason.' },
  'not-run': { symbol: '?', word: 'not run', tone: 'muted', meaning: 'Nothing is known. It is not a pass.' },
};

/** A symbol and a word, so that colour never carries the meaning alone. */
export function outcomeSpan(outcome: Outcome | 'unknown'): Span {
  const { symbol, word, tone } = OUTCOME[outcome === 'unknown' ? 'not-run' : outcome];
  return { text: `${symbol} ${outcome === 'unknown' ? outcome : word}`, tone };
}
