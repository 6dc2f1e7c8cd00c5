import { type FileContent, Rejection, UnreadableFile } from '#server/importers/importer.ts';
import { type JsonObject, parseObject } from '#server/importers/json.ts';

/** A file that is one JSON object, read whole because its parts need the fields around them. */
export async function readJsonDocument(file: FileContent): Promise<JsonObject> {
  try {
    return parseObject((await file.text()).trim());
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    throw new UnreadableFile(`The file is ${error.message}.`);
  }
}
