import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { splitLines, withNextLine } from '#server/importers/lines.ts';
import { contactsOf } from '#server/records/event.ts';
import { keyText } from '#server/records/keys.ts';
import { Rejection } from '#server/records/sink.ts';
import { openFile } from '#server/store/ingest/content.ts';
import { chooseImporter } from '#server/store/ingest/detect.ts';

/** The path of a real sample. Only `*.samples.*` tests may use it. */
export function samplePath(name) {
  return fileURLToPath(new URL(`../../shared/samples/${name}`, import.meta.url));
}

const readable = (fact) => ({
  ...fact,
  subject: keyText(fact.subject),
  value: keyText(fact.value),
});

/** Detects the format of some content, and returns all that its importer yields, with keys as text. */
export async function readContent(content, { name = 'file', format = undefined, ...given } = {}) {
  const file = await openFile({ name, bytes: Buffer.from(content) });
  const importer = chooseImporter(file.head, format);
  if (!format) await importer.confirm?.(file);
  const known = { now: Date.now(), ...given };
  const reading = { ...known, ...(await importer.learn?.(file, known)) };
  const result = {
    format: importer.name,
    sightings: [],
    events: [],
    spans: [],
    documents: [],
    references: [],
    skipped: [],
    warnings: [],
    rejections: [],
  };
  const sink = {
    sighting: (sighting) => result.sightings.push(readable(sighting)),
    event(event) {
      const { time, machine, name, addresses, hostHeader: _unstored, ...rest } = event;
      result.events.push({
        ...rest,
        time,
        machine: keyText(machine),
        name: name && keyText(name),
        addresses: addresses.map(keyText),
      });
      for (const contact of contactsOf(event)) sink.sighting({ ...contact, time, count: 1 });
    },
    span: (span) => result.spans.push(readable(span)),
    document: (document) => result.documents.push({ ...document, key: keyText(document.key) }),
    reference: (type, record) => result.references.push({ type, record }),
    skip: (reason) => result.skipped.push(reason),
    warn: (message) => result.warnings.push(message),
  };
  const attempt = (position, read) => {
    try {
      read();
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      result.rejections.push({ position, reason: error.message });
    }
  };

  if (importer.reads === 'entries') {
    for await (const entry of importer.entries(file, sink, reading)) {
      attempt(entry.position, entry.read);
    }
    return result;
  }
  const readLine = importer.open(sink, file.head, reading);
  let number = 0;
  for await (const [lines, following] of withNextLine(splitLines(file.chunks()))) {
    for (const [index, line] of lines.entries()) {
      const next = lines[index + 1] ?? following;
      number++;
      if (line.trim() !== '') attempt(`line ${number}`, () => readLine(line, next));
    }
  }
  return result;
}

export function readSample(name, options = {}) {
  return readContent(readFileSync(samplePath(name)), { name, ...options });
}
