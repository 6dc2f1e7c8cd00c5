import { useQuery } from '@tanstack/react-query';
import type { Input } from '#contract/routes.ts';
import type { MachineName } from '#contract/routes/intel/machines.ts';
import { api } from '#src/api/client.ts';

const ROUTE = 'POST /api/v1/machines/names';

type Asked = Input<typeof ROUTE>['machines'][number];

let batch: { machines: Asked[]; reply: Promise<{ results: MachineName[] }> } | null = null;

function startBatch(): NonNullable<typeof batch> {
  const machines: Asked[] = [];
  const reply = new Promise((resolve) => setTimeout(resolve)).then(() => {
    batch = null;
    return api(ROUTE, { machines });
  });
  return { machines, reply };
}

/** The machines that are drawn together share one request. */
async function fetchName(asked: Asked): Promise<MachineName | null> {
  batch ??= startBatch();
  const place = batch.machines.push(asked) - 1;
  return (await batch.reply).results[place] ?? null;
}

/** What the machine at an address was called at a time, or is called now. */
export function useMachineName(address: string, at?: string): MachineName | undefined {
  const queryFn = (): Promise<MachineName | null> => fetchName({ address, at });
  return useQuery({ queryKey: [ROUTE, address, at], queryFn }).data ?? undefined;
}
