import type { ListedValue, ValueList } from '#server/exports/value-list.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { clearedValues } from '#server/modules/lookup/judgements.ts';
import { type Claim, loadStandings } from './standing.ts';

const claimOf = ({ type, text }: ListedValue): Claim => ({
  type: type === 'cve' ? 'other' : type,
  value: text,
});

/** Makes a list safe to act on: the innocent become context, and the cleared keep their mark. */
export async function withDefences(intel: IntelView, list: ValueList): Promise<ValueList> {
  const standingOf = await loadStandings(intel, list.values.map(claimOf));
  const values = list.values.map((value): ListedValue => {
    const { defence, isConfirmed } = standingOf(claimOf(value));
    if (!defence || isConfirmed || value.verdict === 'non_malicious') return value;
    return { ...value, role: 'context' };
  });
  return { ...list, values, cleared: await clearedValues(intel.services, intel.tenantId) };
}
