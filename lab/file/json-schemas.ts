import { z } from 'zod';
import { configProbeSchema, probeSchema } from '../../core/results/probe.ts';
import { runSchema } from '../../core/results/run.ts';
import { deviationsFileSchema } from '../deviations.ts';
import { labFileSchema } from './schema.ts';

/** The JSON Schemas that are published, by path. */
export function jsonSchemas(): Record<string, string> {
  const text = (schema: z.ZodType): string =>
    `${JSON.stringify(z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }), null, 2)}\n`;
  return {
    'schemas/lab.schema.json': text(labFileSchema),
    'schemas/deviations.schema.json': text(deviationsFileSchema),
    'schemas/results.schema.json': text(runSchema),
    'schemas/probe.schema.json': text(z.union([probeSchema, configProbeSchema])),
  };
}
