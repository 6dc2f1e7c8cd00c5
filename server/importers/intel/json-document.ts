import { type FileContent, UnreadableFile } from '#server/importers/importer.ts';
import { parseObject } from '#server/importers/json.ts';
import type { JsonObject } from '#server/lib/json.ts';
import { Rejection } from '#server/records/sink.ts';

/** A file that is one JSON object, read whole because its parts need the fields around them. */
export async function readJsonDocument(file: FileContent): Promise<JsonObject> {
  try {
    return parseObject((await file.text()).trim());
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    throw new UnreadableFile(`The file is ${error.message}.`);
  }
}
