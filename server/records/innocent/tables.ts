import { KNOWN_RESOLVERS, MORE_PLATFORMS, MORE_POPULAR } from './corrections.ts';

/** The subdomains of `platforms` belong to tenants. `services` are shared under one host name. */
export type TableName = 'popular' | 'platforms' | 'services' | 'resolvers';

export type Tables = Record<TableName, ReadonlySet<string>>;

interface BuiltIn {
  tables: Tables;
  /** The warning list that `tables.popular` was generated from. */
  ranking: { name: string; version: number };
}

const toSet = (lines: string[], more: string[] = []): Set<string> =>
  new Set([...lines.flatMap((line) => line.split(' ')), ...more]);

async function load(): Promise<BuiltIn> {
  const { default: generated } = await import('./tables.json', { with: { type: 'json' } });
  const tables = {
    popular: toSet(generated.popular, MORE_POPULAR),
    platforms: toSet(generated.platforms, MORE_PLATFORMS),
    services: toSet(generated.services),
    resolvers: toSet(generated.resolvers, KNOWN_RESOLVERS),
  };
  return { tables, ranking: generated.ranking };
}

let loaded: Promise<BuiltIn> | undefined;

/** The tables that Spoor ships. They are read on first use, since most commands need none. */
export function builtInTables(): Promise<BuiltIn> {
  return (loaded ??= load());
}
