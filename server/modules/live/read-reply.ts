import type { Provider, ProviderReply } from '#server/providers/provider.ts';
import { ServiceFault } from '#server/providers/service.ts';
import { Rejection } from '#server/records/sink.ts';
import { BatchBuilder } from '#server/store/ingest/batch-builder.ts';

export interface ReadReply {
  sink: BatchBuilder;
  /** What could not be read, if anything. */
  missing: string | null;
}

/** Reads a provider's records. A reply that yields nothing has changed its shape, and throws. */
export function readReply(provider: Provider, reply: ProviderReply): ReadReply {
  const { items, time } = reply;
  const sink = new BatchBuilder({ contacts: false, now: time });
  const read = provider.reader(sink, reply);
  const rejections: string[] = [];
  for (const item of items) {
    try {
      read(item);
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      rejections.push(error.message);
    }
  }

  const [first] = rejections;
  // A scan may well find nothing on a host.
  const isBlank = provider.sourceKind !== 'scan' && sink.total + sink.skips.size === 0;
  if (items.length > 0 && (rejections.length === items.length || isBlank)) {
    const cause = first ?? 'they hold none of the documented fields';
    throw new ServiceFault('failed', `None of its records could be read: ${cause}.`);
  }
  const missing = first ? `${rejections.length} of its records could not be read: ${first}.` : null;
  return { sink, missing };
}
