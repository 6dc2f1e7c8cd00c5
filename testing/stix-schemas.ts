import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import addFormats from 'ajv-formats';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { samplePath } from './read-file.ts';

const FOLDER = samplePath('../corpora/stix-schemas');
const schemas = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.json'))
  .map((name) => JSON.parse(readFileSync(join(FOLDER, name), 'utf8')));

// The schemas' patterns have escapes that Unicode mode refuses.
const ajv = new Ajv2020({ schemas, strict: false, unicodeRegExp: false });
addFormats.default(ajv);
ajv.addFormat('idn-hostname', /^[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)*$/u);
const isBundle = ajv.getSchema(schemas.find(({ title }) => title === 'bundle').$id);
const ANY_BUNDLE = 'bundle--00000000-0000-4000-8000-000000000000';

/** What the official STIX 2.1 schemas refuse, of a bundle or of a page of a TAXII collection. */
export function invalidStix({ id = ANY_BUNDLE, objects }) {
  return objects.filter((object) => !isBundle({ type: 'bundle', id, objects: [object] }));
}
