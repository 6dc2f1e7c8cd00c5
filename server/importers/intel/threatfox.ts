import type { EntryImporter } from '#server/importers/importer.ts';
import { headHasKeys } from '#server/importers/json.ts';
import { hasHeader } from '#server/importers/table.ts';
import { type Feed, feedEntries } from './abuse-ch.ts';
import { requireIndicator } from './indicator-values.ts';

const feed: Feed = {
  title: 'ThreatFox',
  link: 'https://threatfox.abuse.ch/',
  summary: 'Indicators of malware, shared by the ThreatFox community.',
  layout: {
    columns: { value: ['ioc_value'], family: ['malware_printable'] },
    required: ['value', 'family'],
  },
  isRecord: (object) => 'ioc_type' in object,

  read(record) {
    const text = record.text('ioc', 'ioc_value') ?? '';
    const [id, confidence] = [record.text('id', 'ioc_id'), record.text('confidence_level')];
    const family = record.text('malware_printable');
    const port = record.text('ioc_type') === 'ip:port' && /:(\d+)$/.exec(text)?.[1];
    const facts = [
      family,
      record.text('threat_type')?.replace('botnet_cc', 'command server').replaceAll('_', ' '),
      port && `port ${port}`,
      confidence && `confidence ${confidence}%`,
    ];
    const indicator = {
      ...requireIndicator(text),
      note: facts.filter(Boolean).join(', '),
      tags: record.list('tags'),
      link: id && `${this.link}ioc/${encodeURIComponent(id)}/`,
      firstSeen: record.time('first_seen', 'first_seen_utc'),
      lastSeen: record.time('last_seen', 'last_seen_utc'),
    };
    return { indicators: [indicator], family, aliases: record.list('malware_alias') };
  },
};

export const threatFox: EntryImporter = {
  name: 'threatfox',
  label: 'ThreatFox',
  howTo: 'Save a reply of the ThreatFox API, or one of its JSON or CSV exports.',
  source: { name: 'threatfox', kind: 'feed' },
  reads: 'entries',
  detect: (head) =>
    headHasKeys(head, 'ioc_type', 'malware_printable') || hasHeader(head, feed.layout),
  entries: (file, sink) => feedEntries(feed, file, sink),
};
