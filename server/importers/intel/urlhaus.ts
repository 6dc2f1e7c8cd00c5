import type { EntryImporter } from '#server/importers/importer.ts';
import { headHasKeys } from '#server/importers/json.ts';
import { hasHeader } from '#server/importers/table.ts';
import { asObjects, asTexts } from '#server/lib/json.ts';
import { type Feed, feedEntries } from './abuse-ch.ts';
import { readIndicator, requireIndicator, webLinks } from './indicator-values.ts';

const feed: Feed = {
  title: 'URLhaus',
  link: 'https://urlhaus.abuse.ch/',
  summary: 'URLs that distribute malware, collected by URLhaus.',
  layout: { columns: { url: ['url'], status: ['url_status'] }, required: ['url', 'status'] },
  isRecord: (object) => 'url_status' in object,

  read(record) {
    const firstSeen = record.time('date_added', 'dateadded (UTC)');
    const link = webLinks([record.text('urlhaus_reference', 'urlhaus_link')])[0];
    const payloads = asObjects(record.raw('payloads')).flatMap((payload) => {
      const hash = readIndicator(asTexts(payload.response_sha256).join());
      return hash ? { ...hash, note: asTexts(payload.signature).join(), link, firstSeen } : [];
    });
    const facts = [record.text('threat')?.replaceAll('_', ' '), record.text('url_status')];
    const url = {
      ...requireIndicator(record.text('url') ?? '', 'url'),
      note: facts.filter(Boolean).join(', '),
      tags: record.list('tags'),
      link,
      firstSeen,
      lastSeen: record.time('last_online'),
      samples: payloads.map(({ value }) => value),
    };
    return { indicators: [url, ...payloads] };
  },
};

export const urlhaus: EntryImporter = {
  name: 'urlhaus',
  label: 'URLhaus',
  howTo: 'Save a reply of the URLhaus API, or one of its JSON or CSV dumps and feeds.',
  source: { name: 'urlhaus', kind: 'feed' },
  reads: 'entries',
  detect: (head) => headHasKeys(head, 'url', 'url_status') || hasHeader(head, feed.layout),
  entries: (file, sink) => feedEntries(feed, file, sink),
};
