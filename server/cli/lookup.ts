import { Command } from 'commander';
import { anyValue } from '#contract/fields.ts';
import type { KnownValue } from '#contract/routes/lookup/pivots.ts';
import { EVIDENCE_LABELS } from '#contract/terms/evidence.ts';
import { toPlainTime } from '#contract/time.ts';
import { hostOrSelf, type Value } from '#contract/values/values.ts';
import { dnsSelection, hasDnsRecords } from '#server/modules/lookup/passive-dns.ts';
import { lookUpAll } from '#server/modules/pivots/bulk-lookup.ts';
import { invalid } from '#server/platform/errors.ts';
import { parseInput } from '#server/platform/http/read-input.ts';
import type { Services } from '#server/platform/services.ts';
import type { Kind } from '#server/records/fact.ts';
import { keyText, valueKey, within } from '#server/records/keys.ts';
import type { SeenRecord } from '#server/store/sightings/model.ts';
import { type VisibleSources, visibleSources } from '#server/store/sources/sources.ts';
import { chooseTenant, dataOption, jsonOption, orgOption, withServices } from './options.ts';
import { formatCount, printable, printTable } from './terminal.ts';

interface Options {
  data: string;
  org?: string;
  json?: boolean;
}

const OTHER_KINDS: Kind[] = [
  'name',
  'certificate',
  'service',
  'component',
  'tracker',
  'cookie',
  'pair',
  'registration',
];
const ROWS_SHOWN = 200;

async function storedRecords(
  services: Services,
  sources: VisibleSources,
  query: Value,
): Promise<SeenRecord[]> {
  const host = hostOrSelf(query);
  const dns = hasDnsRecords(query)
    ? await services.sightings.list(dnsSelection(sources.ids, { query }))
    : null;
  const keys =
    query.type === 'cidr' ? within(query) : [valueKey(query.type === 'url' ? host : query)];
  const selection = { sources: sources.ids, kinds: OTHER_KINDS, keys };
  const bySubject = await services.sightings.list({ ...selection, side: 'subject' });
  // For an address, the DNS records above are already those that point at it.
  const kinds: Kind[] = host.type === 'domain' ? ['dns', ...OTHER_KINDS] : OTHER_KINDS;
  const byValue = await services.sightings.list({ ...selection, kinds, side: 'value' });
  const pointingHere = byValue.records.filter(({ subject, value }) => subject !== value);
  return [...(dns?.records ?? []), ...bySubject.records, ...pointingHere];
}

function describeSeen(known: KnownValue, searched: number): string {
  const { seen, note, firstSeen, lastSeen, seenIn } = known;
  if (seen === 'not_checked') return `Not checked. ${note}`;
  if (!firstSeen || !lastSeen) {
    return `Not seen (${searched} sources searched). ${note ?? ''}`.trim();
  }
  const [first, last] = [firstSeen, lastSeen].map((time) => toPlainTime(Date.parse(time)));
  const where = seenIn.map((evidence) => EVIDENCE_LABELS[evidence]).join(', ');
  return `Seen from ${first} to ${last} UTC, in ${where}.`;
}

async function lookUp(services: Services, query: Value, { org, json }: Options): Promise<void> {
  const tenantId = await chooseTenant(services.workspace, org);
  if (tenantId === null) {
    throw invalid(`Nothing has been imported into ${services.config.dataDir} yet.`);
  }
  const sources = await visibleSources(services.workspace, tenantId);
  const [known] = await lookUpAll(services, tenantId, [query]);
  if (!known) throw new Error('The lookup gave no answer');
  const records = (await storedRecords(services, sources, query)).map((record) => ({
    kind: record.kind,
    subject: keyText(record.subject),
    attribute: record.attribute,
    value: keyText(record.value),
    firstSeen: toPlainTime(record.firstSeen),
    lastSeen: toPlainTime(record.lastSeen),
    count: record.count,
    sources: sources.namesOf(record.sources),
  }));
  if (json) return console.log(JSON.stringify({ query: query.text, ...known, records }));

  const verdict = `${known.verdict || 'unknown'} (score ${known.score})`;
  console.log(printable([query.text, verdict, ...known.tags].join(' · ')));
  console.log(describeSeen(known, sources.all.length));
  if (records.length === 0) return;
  printTable([
    ['Kind', 'Subject', 'Type', 'Value', 'First seen (UTC)', 'Last seen (UTC)', 'Count', 'Sources'],
    ...records.slice(0, ROWS_SHOWN).map((record) => Object.values(record).map(String)),
  ]);
  if (records.length > ROWS_SHOWN) {
    console.log(`… of ${formatCount(records.length)}; --json prints all.`);
  }
}

export const lookupCommand = new Command('lookup')
  .description('show what is stored about a value')
  .argument('<value>')
  .addOption(orgOption())
  .addOption(jsonOption())
  .addOption(dataOption())
  .action((text: string, options: Options) => {
    const query = parseInput(anyValue, text);
    return withServices(options.data, (services) => lookUp(services, query, options));
  });
