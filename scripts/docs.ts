// Writes the generated pages of the manual: npm run docs
import { writeFileSync } from 'node:fs';
import { referencePages } from './reference-pages.ts';

for (const [path, text] of Object.entries(referencePages)) writeFileSync(path, text);
