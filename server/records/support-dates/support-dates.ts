import { readCpe } from '#server/records/products/cpe.ts';

/** When the support of each release branch of a product ends, as endoflife.date publishes it. */
export interface SupportDates {
  /** The product's name there. */
  id: string;
  /** Each is `vendor:product`, from its CPE names. */
  names: string[];
  /** By branch: the day, or whether it has ended where no day is known. */
  ends: Record<string, string | boolean>;
}

declare module '#server/records/sink.ts' {
  interface ReferenceRecords {
    'support-dates': SupportDates & { published: number | null };
  }
}

export interface PublishedProduct {
  id: string;
  category: string;
  cpes: string[];
  releases: { branch: string; latest: string | null; end: string | boolean }[];
}

/** A scan only guesses at the release of a system or a device, and a service has no version. */
const SOFTWARE = new Set(['app', 'database', 'framework', 'lang', 'server-app']);
const BRANCH = /^\d+(?:\.\d+)*$/;

/** Null unless a version tells its branch, as that of Exchange 2019 or a service pack does not. */
export function toSupportDates({
  id,
  category,
  cpes,
  releases,
}: PublishedProduct): SupportDates | null {
  const numbered = releases.filter(({ branch }) => /^\d/.test(branch));
  const isTold = numbered.every(
    ({ branch, latest }) =>
      BRANCH.test(branch) && Number.parseInt(latest ?? branch) === Number.parseInt(branch),
  );
  if (!SOFTWARE.has(category) || numbered.length === 0 || !isTold) return null;
  const names = cpes
    .flatMap((text) => readCpe(text) ?? [])
    .map(({ vendor, product }) => `${vendor}:${product}`);
  return {
    id,
    names: [...new Set(names)],
    ends: Object.fromEntries(numbered.map(({ branch, end }) => [branch, end])),
  };
}

/** The dates that Spoor ships, read on first use. */
export async function builtInSupportDates(): Promise<SupportDates[]> {
  const { default: table } = await import('./table.json', { with: { type: 'json' } });
  return table.products.map((line) => {
    const [id = '', names = '', branches = ''] = line.split(' | ');
    const ends = branches.split(' ').map((each) => {
      const [branch = '', end = ''] = each.split('=');
      return [branch, /^\d/.test(end) ? end : end === 'true'] as const;
    });
    return { id, names: names.split(' ').filter(Boolean), ends: Object.fromEntries(ends) };
  });
}
