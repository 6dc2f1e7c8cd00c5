import type { ListedValue, ValueList } from '#server/exports/value-list.ts';
import { PackedList } from '#server/lib/packed-list.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { clearedValues } from '#server/modules/lookup/judgements.ts';
import type { Batched } from '#server/platform/batches.ts';
import { type Claim, loadStandings } from './standing.ts';

const claimOf = ({ type, text }: ListedValue): Claim => ({
  type: type === 'cve' ? 'other' : type,
  value: text,
});

async function defended(intel: IntelView, values: ListedValue[]): Promise<ListedValue[]> {
  const standingOf = await loadStandings(intel, values.map(claimOf));
  return values.map((value) => {
    const { defence, isConfirmed } = standingOf(claimOf(value));
    if (!defence || isConfirmed || value.verdict === 'non_malicious') return value;
    return { ...value, role: 'context' };
  });
}

/** Makes a list safe to act on: the innocent become context, and the cleared keep their mark. */
export async function withDefences(
  intel: IntelView,
  head: Omit<ValueList, 'values'>,
  ...parts: Batched<ListedValue>[]
): Promise<ValueList> {
  const values = new PackedList<ListedValue>();
  for (const part of parts) {
    for await (const batch of Array.isArray(part) ? [part] : part) {
      values.add(await defended(intel, batch));
    }
  }
  return { ...head, values, cleared: await clearedValues(intel.services, intel.tenantId) };
}
