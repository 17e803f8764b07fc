import picomatch from 'picomatch';
import { z } from 'zod';
import { outcomeSchema, type RunDeviation } from '../core/results/run.ts';
import { RULES } from '../core/rules/index.ts';
import { likelyIntent, readYaml } from './file/yaml.ts';

const deviationSchema = z
  .strictObject({
    id: z.string().regex(/^[a-z\d-]+$/, 'An id has lower-case letters, digits and "-".'),
    sdk: z.string().describe('The package and the releases that do it.'),
    subjects: z.array(z.string()).min(1).describe('The clients or servers that do it, by name.'),
    rule: z.string().optional().describe('The finding that it explains, wherever one of the subjects draws it.'),
    outcome: outcomeSchema.optional().describe("What a cell then gives, in place of the spec's prediction."),
    seenIn: z
      .string()
      .optional()
      .describe(
        'Where each subject must show it: "probe", "gauntlet" or a glob of cells. Leave it out only for a race.',
      ),
    reason: z.string(),
    spec: z.url(),
    exchange: z.string().describe('A minimal exchange that a maintainer could act on.'),
  })
  .refine(
    ({ rule, outcome, seenIn }) => (rule ?? (outcome && seenIn)) !== undefined,
    'Give a "rule", or an "outcome" with "seenIn".',
  );

export const deviationsFileSchema = z
  .strictObject({ deviations: z.array(deviationSchema) })
  .meta({ title: 'Known deviations from the MCP specification' });

/** A way in which a real SDK departs from the spec. */
export type Deviation = z.infer<typeof deviationSchema>;

export function readDeviations(file: string): Deviation[] {
  const { value, reject } = readYaml(file, deviationsFileSchema);
  const ids = RULES.map(({ id }) => id);
  reject(
    value.deviations.flatMap(({ rule }, index) =>
      rule === undefined || ids.includes(rule)
        ? []
        : [{ path: ['deviations', index, 'rule'], message: `There is no such rule.${likelyIntent(rule, ids)}` }],
    ),
  );
  return value.deviations;
}

/** What was seen of some subjects in one place. */
export interface Sighting {
  /** "probe", "gauntlet", or a cell as `client/deployment`. */
  place: string;
  subjects: readonly string[];
  /** The ids of the rules that failed. */
  rules: readonly string[];
  outcome?: string;
}

/** Tracks, over one run, which entries showed and which were looked for in vain. */
export class KnownDeviations {
  readonly #entries;

  constructor(deviations: readonly Deviation[]) {
    this.#entries = deviations.map((deviation) => ({
      deviation,
      isWitness: deviation.seenIn === undefined ? (): boolean => false : picomatch(deviation.seenIn),
      soughtIn: new Set<string>(),
      shownBy: new Set<string>(),
    }));
  }

  /** The entries that explain something in the sighting. Report a clean sighting too, since that makes one stale. */
  explain({ place, subjects, rules, outcome }: Sighting): Deviation[] {
    return this.#entries.flatMap(({ deviation, isWitness, soughtIn, shownBy }) => {
      const present = deviation.subjects.filter((subject) => subjects.includes(subject));
      const shows =
        deviation.rule === undefined
          ? isWitness(place) && deviation.outcome === outcome
          : rules.includes(deviation.rule);
      for (const subject of present) {
        if (isWitness(place)) soughtIn.add(subject);
        if (shows) shownBy.add(subject);
      }
      return shows && present.length > 0 ? [deviation] : [];
    });
  }

  statuses(): RunDeviation[] {
    return this.#entries.map(({ deviation: { id, sdk, reason, spec, exchange }, soughtIn, shownBy }) => {
      const isStale = [...soughtIn].some((subject) => !shownBy.has(subject));
      return { id, sdk, reason, spec, exchange, status: isStale ? 'stale' : shownBy.size > 0 ? 'seen' : 'untested' };
    });
  }
}
