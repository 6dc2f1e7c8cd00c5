import { hash } from 'node:crypto';
import type { DnsRecord, dnsRoutes } from '#contract/routes/lookup/dns.ts';
import { DAY_MS, toDay, toPlainTime } from '#contract/time.ts';
import { addressScope } from '#contract/values/addresses.ts';
import { hostOrSelf, readValue } from '#contract/values/values.ts';
import { networksOf } from '#server/modules/networks/ranges.ts';
import { mapBatches } from '#server/platform/batches.ts';
import { isoOrNull, plainOrNull } from '#server/platform/http/wire.ts';
import type { Handlers } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { hostKey, type Key, keyText, keyType } from '#server/records/keys.ts';
import { otherSide, type SeenRecord } from '#server/store/sightings/model.ts';
import { factId } from '#server/store/sightings/records.ts';
import { visibleSources } from '#server/store/sources/sources.ts';
import { loadJudgements, valuesTagged, verdictFields } from './judgements.ts';
import { dnsSelection } from './passive-dns.ts';
import { undatedRecords } from './undated-dns.ts';

function resolveTypeOf(key: Key): DnsRecord['resolveType'] {
  const type = keyType(key);
  return type === 'text' && readValue(keyText(key))?.type === 'email' ? 'email' : type;
}

async function updateTimes(services: Services): Promise<Map<number, number>> {
  const totals = await services.sightings.sourceTotals();
  return new Map(totals.map(({ source, updatedAt }) => [source, updatedAt]));
}

async function keysTagged(services: Services, tenantId: number, tag: string): Promise<Key[]> {
  return (await valuesTagged(services, tenantId, tag)).flatMap((text) => hostKey(text) ?? []);
}

async function sourcesNamed(services: Services, tenantId: number, names?: string[]) {
  return (await visibleSources(services.workspace, tenantId)).named(names);
}

export const dnsHandlers = {
  async 'GET /pt/v2/dns/passive'({ services, caller: { tenantId }, input }) {
    const visible = await visibleSources(services.workspace, tenantId);
    const sources = visible.named(input.sources);
    const selection = dnsSelection(sources.ids, input);
    const far = otherSide(selection.side);
    const { start, end, page, size, order, sort, filter, tag } = input;
    const sorts = { resolve: far, value: selection.side, recordType: 'attribute' } as const;
    const found = await services.sightings.stream(selection, {
      start,
      end,
      page,
      size,
      order,
      sort: sort === 'resolve' || sort === 'value' || sort === 'recordType' ? sorts[sort] : sort,
      contains: filter,
      others: tag === undefined ? undefined : await keysTagged(services, tenantId, tag),
    });
    const updatedAt = await updateTimes(services);

    async function toDnsRecords(records: SeenRecord[]): Promise<DnsRecord[]> {
      const answers = records.map((record) => keyText(record[far]));
      const asked = records.map((record) => keyText(record[selection.side]));
      const judgementOf = await loadJudgements(services, tenantId, answers);
      const addresses = far === 'value' ? answers : asked;
      const networks = await networksOf(services.reference, visible.ids, addresses);

      return records.map((record, index) => {
        const resolve = answers[index] ?? '';
        const address = addresses[index] ?? '';
        return {
          firstSeen: toPlainTime(record.firstSeen),
          lastSeen: toPlainTime(record.lastSeen),
          collected: toPlainTime(
            Math.max(...record.sources.map((source) => updatedAt.get(source) ?? 0)),
          ),
          value: asked[index] ?? '',
          resolve,
          resolveType: resolveTypeOf(record[far]),
          recordType: record.attribute,
          recordHash: hash('sha256', factId(record)),
          source: sources.namesOf(record.sources),
          count: record.count,
          via: record.via ? keyText(record.via) : null,
          scope: keyType(record.value) === 'ip' ? addressScope(address) : null,
          network: networks.get(address) ?? null,
          ...verdictFields(judgementOf(resolve)),
        };
      });
    }

    return {
      totalRecords: found.total,
      firstSeen: plainOrNull(found.firstSeen),
      lastSeen: plainOrNull(found.lastSeen),
      results: await mapBatches(found.records, toDnsRecords),
      undated: await undatedRecords(services.sightings, sources, selection),
      queryType: hostOrSelf(input.query).type,
      queryValue: hostOrSelf(input.query).text,
      pager: null,
    };
  },

  async 'GET /pt/v2/dns/passive/unique'({ services, caller, input }) {
    const sources = await sourcesNamed(services, caller.tenantId, input.sources);
    const selection = dnsSelection(sources.ids, input);
    const far = otherSide(selection.side);
    const { total, records } = await services.sightings.stream(selection, {
      start: input.start,
      end: input.end,
      distinct: far,
      sort: 'count',
    });
    const answerOf = (record: SeenRecord): string => keyText(record[far]);
    return {
      pager: null,
      frequency: await mapBatches(records, (batch) =>
        batch.map((record): [string, number] => [answerOf(record), record.count]),
      ),
      total,
      results: await mapBatches(records, (batch) => batch.map(answerOf)),
      queryType: hostOrSelf(input.query).type,
      queryValue: hostOrSelf(input.query).text,
    };
  },

  async 'GET /api/v1/dns/activity'({ services, caller, input }) {
    const sources = await sourcesNamed(services, caller.tenantId, input.sources);
    const selection = dnsSelection(sources.ids, input);
    const activity = await services.sightings.activity(selection, {
      start: input.start,
      end: input.end,
    });
    const updatedAt = await updateTimes(services);
    return {
      total: activity.total,
      firstSeen: isoOrNull(activity.firstSeen),
      lastSeen: isoOrNull(activity.lastSeen),
      recordTypes: activity.byAttribute,
      days: activity.days.map(([day, count]) => ({ day: toDay(day * DAY_MS), count })),
      spans: activity.spans.map(([from, to]) => ({
        from: toDay(from * DAY_MS),
        to: toDay(to * DAY_MS),
      })),
      undated: await undatedRecords(services.sightings, sources, selection),
      checked: sources.all
        .filter(({ kind }) => kind !== 'feed')
        .map(({ id, name }) => ({ name, updatedAt: isoOrNull(updatedAt.get(id)) })),
    };
  },
} satisfies Partial<Handlers<typeof dnsRoutes>>;
