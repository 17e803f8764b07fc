// Rewrites the committed files that follow from lab.yaml, the schemas and the rules.
import { writeFileSync } from 'node:fs';
import { writeGenerated } from '../cli/generate.ts';
import { jsonSchemas } from '../lab/file/json-schemas.ts';
import { ruleReference } from '../lab/rule-reference.ts';

writeGenerated({ lab: 'lab.yaml' });
for (const [path, text] of Object.entries(jsonSchemas())) writeFileSync(path, text);
writeFileSync('docs/rules.md', ruleReference());
