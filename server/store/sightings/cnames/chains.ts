import { groupBy } from '#server/lib/group-by.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import { type Key, keyType } from '#server/records/keys.ts';
import type { Row, Selection, Side } from '#server/store/sightings/model.ts';
import { groupRows } from '#server/store/sightings/records.ts';
import type { SightingsDb } from '#server/store/sightings/schema.ts';
import { scanRows, selectRows } from '#server/store/sightings/select.ts';

/** One or more CNAMEs in a row, and the time in which all of them held. */
export interface Chain {
  alias: Key;
  target: Key;
  length: number;
  firstSeen: number;
  lastSeen: number;
}

type LinkSelection = Selection & { side: Side };

const NAMES_A_QUERY = 500;
const FEW_LINK_ROWS = 1000;

function toLink(rows: [Row, ...Row[]]): Chain {
  return {
    alias: rows[0].subject,
    target: rows[0].value,
    length: 1,
    firstSeen: Math.min(...rows.map((row) => row.firstSeen)),
    lastSeen: Math.max(...rows.map((row) => row.lastSeen)),
  };
}

/** Each CNAME record as a chain of one. */
async function* readLinks(db: SightingsDb, selection: LinkSelection): AsyncIterable<Chain[]> {
  const few = await selectRows(db, selection, FEW_LINK_ROWS);
  // The months of a page's last record may go on in the next page.
  let unfinished: Row[] = few ?? [];
  for await (const page of few ? [] : scanRows(db, selection)) {
    const records = groupRows([...unfinished, ...page]);
    unfinished = records.pop() ?? [];
    yield records.map(toLink);
  }
  yield groupRows(unfinished).map(toLink);
}

/** The chain that goes through `first` and then `second`, if the two ever held together. */
function join(first: Chain, second: Chain): Chain[] {
  const firstSeen = Math.max(first.firstSeen, second.firstSeen);
  const lastSeen = Math.min(first.lastSeen, second.lastSeen);
  const [alias, target] = [first.alias, second.target];
  if (firstSeen > lastSeen || alias === target || keyType(target) !== 'domain') return [];
  return [{ alias, target, length: first.length + second.length, firstSeen, lastSeen }];
}

/**
 * Every chain that starts at these names (side `subject`) or ends at them (side `value`), shortest
 * first. No chain is followed twice, so a loop of CNAMEs ends.
 */
export async function* findChains(
  db: SightingsDb,
  { sources, side }: Pick<LinkSelection, 'sources' | 'side'>,
  names: readonly Key[],
): AsyncIterable<Chain[]> {
  const isForwards = side === 'subject';
  const cnames = { sources, side, kinds: ['dns'], attributes: ['CNAME'] } as const;
  const always = { length: 0, firstSeen: -Infinity, lastSeen: Infinity };
  const found = new Set<string>();

  function isNew({ alias, target, firstSeen, lastSeen }: Chain): boolean {
    const id = `${alias} ${target} ${firstSeen} ${lastSeen}`;
    return !found.has(id) && Boolean(found.add(id));
  }

  let chains = names.map((name): Chain => ({ alias: name, target: name, ...always }));
  while (chains.length > 0) {
    const byOpenEnd = groupBy(chains, (chain) => (isForwards ? chain.target : chain.alias));
    const extend = (link: Chain): Chain[] =>
      isForwards
        ? (byOpenEnd.get(link.alias) ?? []).flatMap((chain) => join(chain, link))
        : (byOpenEnd.get(link.target) ?? []).flatMap((chain) => join(link, chain));

    const longer: Chain[][] = [];
    for (const keys of chunksOf([...byOpenEnd.keys()], NAMES_A_QUERY)) {
      for await (const links of readLinks(db, { ...cnames, keys })) {
        const extended = links.flatMap(extend).filter(isNew);
        longer.push(extended);
        yield extended;
      }
    }
    chains = longer.flat();
  }
}
