import { afterAll, beforeAll, expect, test } from 'vitest';
import { importers } from '#server/importers/registry.ts';
import { loadCorpus } from '#testing/fuzz/corpus.ts';
import { startInstance } from '#testing/instance.ts';
import { storedData } from '#testing/rebuild/stored-data.ts';

const began = Date.now();
const corpus = await loadCorpus();

let instance;
beforeAll(async () => (instance = await startInstance({ offline: true })));
afterAll(() => instance.stop());

// A log's line belongs to the first import that held it, since a sensor posts it again and again.
const formats = importers.filter(({ source }) => source.kind !== 'sensor').map(({ name }) => name);

test.each(formats)(
  'a %s file that was imported three times stays until the last of them is undone',
  async (format) => {
    const { name, bytes } = corpus.find((file) => file.format === format);
    const user = await instance.addUser(`admin@${format}.example`, 'admin', format);
    const upload = () => user.upload(bytes, { file: name });
    const undo = ({ id }) => user.call('DELETE /api/v1/imports/:id', { id });
    // What has no time of its own is dated by whichever import stands.
    const stored = async () =>
      JSON.stringify(await storedData(instance, user))
        .replace(/\b\d{13}\b/g, (time) => (time >= began ? 'now' : time))
        .replace(/\d{4}-[\d-]+T[\d:.]+Z/g, (time) => (Date.parse(time) >= began ? 'now' : time));

    const first = await upload();
    const whole = await stored();
    const [second, third] = [await upload(), await upload()];
    expect(whole).not.toBe('{}');

    await undo(third);
    expect(await stored()).toEqual(whole);
    await undo(first);
    expect(await stored()).toEqual(whole);
    await undo(second);
    expect(await stored()).toBe('{}');
  },
);
