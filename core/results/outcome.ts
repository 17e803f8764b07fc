import { z } from 'zod';

export const outcomeSchema = z.enum(['works', 'degraded', 'intermittent', 'refused', 'broken', 'not-run']);
