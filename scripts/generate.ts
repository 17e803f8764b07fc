// Rewrites the committed files that follow from lab.yaml, the lab file's schema and the known deviations.
import { writeFileSync } from 'node:fs';
import { writeGenerated } from '../cli/generate.ts';
import { jsonSchemas } from '../lab/file/json-schemas.ts';
import { ruleReference } from '../lab/rule-reference.ts';
import { DEVIATIONS_PAGE, deviationsPage } from './deviations-page.ts';

writeGenerated({ lab: 'lab.yaml' });
for (const [path, text] of Object.entries(jsonSchemas())) writeFileSync(path, text);
writeFileSync('docs/rules.md', ruleReference());
writeFileSync(DEVIATIONS_PAGE, deviationsPage());
