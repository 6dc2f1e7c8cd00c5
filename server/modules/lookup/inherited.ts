import { sql, type SqlBool } from 'kysely';
import { readBlock } from '#contract/values/addresses.ts';
import { splitName } from '#contract/values/domains.ts';
import { hostOrSelf, type Value } from '#contract/values/values.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';
import { type KeyRange, valueKey, within } from '#server/records/keys.ts';
import { type Judgement, loadJudgements } from './judgements.ts';
import { IS_BLOCK } from './tables.ts';

/** A classified host, parent domain or block that holds a value. */
export interface Holder extends Judgement {
  text: string;
}

interface Block extends KeyRange {
  text: string;
  prefix: number;
}

/** Narrowest first. */
async function classifiedBlocks(db: WorkspaceDb, tenantId: number): Promise<Block[]> {
  const { rows } = await sql<{ value: string }>`
    select value from verdicts indexed by verdictsOfBlocks
    where tenantId = ${tenantId} and ${sql.raw<SqlBool>(IS_BLOCK)}`.execute(db);
  const blocks = rows.flatMap(({ value: text }) => {
    const block = readBlock(text);
    return block ? { text, prefix: block.prefix, ...within(block) } : [];
  });
  return blocks.sort((a, b) => b.prefix - a.prefix);
}

/** Up to the registered domain: the names under a public suffix have different owners. */
function nameAndParents(name: string): string[] {
  const labels = name.split('.');
  const { primaryDomain } = splitName(name);
  const parents = primaryDomain ? labels.length - primaryDomain.split('.').length : 0;
  return Array.from({ length: parents + 1 }, (_, start) => labels.slice(start).join('.'));
}

/** Nearest first. */
function holdersOf(value: Value, blocks: readonly Block[]): string[] {
  const host = hostOrSelf(value);
  if (host.type === 'domain') return nameAndParents(host.text);
  if (host.type !== 'ip' && host.type !== 'cidr') return [];
  const { from, to } =
    host.type === 'ip' ? { from: valueKey(host), to: valueKey(host) } : within(host);
  const around = blocks.filter((block) => block.from <= from && to <= block.to);
  return [host.text, ...around.map(({ text }) => text)];
}

/** Returns a way to find the nearest holder of each value that an analyst has classified. */
export async function loadClassifiedHolders(
  services: Services,
  tenantId: number,
  values: readonly Value[],
): Promise<(value: Value) => Holder | undefined> {
  const blocks = await classifiedBlocks(services.workspace, tenantId);
  const holders = new Map(
    values.map((value) => [value.text, holdersOf(value, blocks).filter((t) => t !== value.text)]),
  );
  const judgementOf = await loadJudgements(services, tenantId, [...holders.values()].flat());
  return (value) =>
    holders
      .get(value.text)
      ?.map((text) => ({ text, ...judgementOf(text) }))
      .find(({ classification }) => classification !== '');
}
