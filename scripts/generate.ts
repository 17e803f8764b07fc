// Rewrites the committed files that follow from lab.yaml and from the lab file's schema.
import { writeFileSync } from 'node:fs';
import { writeGenerated } from '../cli/generate.ts';
import { jsonSchemas } from '../lab/file/json-schemas.ts';

writeGenerated({ lab: 'lab.yaml' });
for (const [path, text] of Object.entries(jsonSchemas())) writeFileSync(path, text);
