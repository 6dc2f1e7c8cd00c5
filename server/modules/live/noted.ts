import type { JsonObject } from '#server/lib/json.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Outbound } from '#server/platform/outbound/outbound.ts';
import { noteOwnQuery } from '#server/platform/outbound/own-queries.ts';
import type { ProviderCall } from '#server/providers/provider.ts';
import type { ProviderSource } from './catalogue.ts';

/** For one question: the same source, which notes each name before a sensor could log it. */
export function withQueriesNoted(db: WorkspaceDb, source: ProviderSource): ProviderSource {
  const notes = new Map<string, Promise<void>>();
  async function note(name: string): Promise<void> {
    if (!notes.has(name)) notes.set(name, noteOwnQuery(db, source.tenantId, name));
    await notes.get(name);
  }

  async function* ask(call: ProviderCall): AsyncIterable<JsonObject[]> {
    const dns: Outbound['dns'] = (name, type) =>
      note(name).then(() => call.outbound.dns(name, type));
    await note(call.subject.text);
    yield* source.service.ask({ ...call, outbound: { ...call.outbound, dns } });
  }
  return { ...source, service: { ...source.service, ask } };
}
