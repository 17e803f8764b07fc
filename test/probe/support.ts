import { expect } from 'vitest';
import { type ProbeOptions, probe } from '../../clients/probe/probe.ts';
import { toHar } from '../../core/capture/har.ts';
import { readCapture } from '../../core/capture/read.ts';
import { fromHar } from '../../core/capture/read-har.ts';
import { decodeTrace } from '../../core/decode.ts';
import { explain } from '../../core/explain/explain.ts';
import { profileOf } from '../../core/probe/profile.ts';
import type { Target } from '../../core/target.ts';

export const ECHO = { tool: 'echo', arguments: { text: 'hi', region: 'eu' } };

/** Probes with a small census and a patient timeout, and checks that the saved HAR is judged alike. */
export async function probed(url: string, { call, headers = [], ...options }: ProbeOptions & Partial<Target> = {}) {
  const { result, trace } = await probe({ url, headers, call }, { samples: 4, timeoutMs: 60_000, ...options });
  const saved = decodeTrace(fromHar(JSON.parse(toHar(trace))));
  expect(explain(readCapture(toHar(trace))).findings).toEqual(result.findings);
  expect(profileOf(saved)).toMatchObject({ era: result.era, versions: result.versions });
  return {
    ...result,
    trace,
    found: result.findings.map(({ level, rule }) => `${level} ${rule}`).sort(),
    actual: result.findings.map(({ actual }) => actual).join('\n'),
    fits: Object.fromEntries(result.clients.map(({ client, outcome }) => [client, outcome])),
  };
}
