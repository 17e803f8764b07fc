import { ERAS, type Era } from '../../core/protocol.ts';
import type { EraPair, Outcome } from '../../core/results/run.ts';

/** The specification's compatibility matrix, as client era, then server era. */
const SPEC: Record<Era, Record<Era, 'works' | 'refused' | 'implied'>> = {
  legacy: { legacy: 'works', dual: 'works', modern: 'refused' },
  dual: { legacy: 'works', dual: 'implied', modern: 'works' },
  modern: { legacy: 'refused', dual: 'implied', modern: 'works' },
};

/** A cell in which nothing but the two eras decides the outcome. */
export interface EraSample {
  client: Era;
  server: Era;
  outcome: Outcome;
}

export function eraGrid(samples: readonly EraSample[]): EraPair[] {
  return ERAS.flatMap((client) =>
    ERAS.map((server) => {
      const stated = SPEC[client][server];
      const expected = stated === 'implied' ? 'works' : stated;
      const cells = samples.filter((sample) => sample.client === client && sample.server === server);
      const matching = cells.filter(({ outcome }) => outcome === expected).length;
      return { client, server, expected, implied: stated === 'implied', cells: cells.length, matching };
    }),
  );
}
