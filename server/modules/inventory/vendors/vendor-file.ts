import { VENDOR_TIERS, type VendorTier } from '#contract/terms/inventory.ts';
import type { TableRow } from '#server/importers/table.ts';
import { readEach, type Rejected } from '#server/modules/inventory/rejections.ts';
import { readSeeds } from '#server/modules/inventory/seeds.ts';
import { invalid } from '#server/platform/errors.ts';
import { keyText } from '#server/records/keys.ts';
import type { NewVendor } from './vendors.ts';

export const VENDOR_LAYOUT = {
  columns: {
    name: [
      'vendor',
      'vendor name',
      'supplier',
      'supplier name',
      'company',
      'company name',
      'third party',
      'name',
      'organization',
      'organisation',
    ],
    domains: [
      'domains',
      'domain',
      'domain names',
      'domain name',
      'primary domain',
      'seeds',
      'website',
      'web site',
      'url',
      'homepage',
    ],
    blocks: ['ip ranges', 'ip range', 'ip blocks', 'blocks', 'cidr', 'networks'],
    tier: ['tier', 'vendor tier', 'risk tier', 'criticality', 'priority', 'importance'],
    owner: ['owner', 'business owner', 'vendor owner', 'relationship owner', 'manager'],
  },
  required: ['domains'],
} as const;

type VendorRow = TableRow<keyof typeof VENDOR_LAYOUT.columns>;

const MAX_NAME_LENGTH = 100;
const TIER_WORDS: Record<VendorTier, RegExp> = {
  critical: /^(?:critical|high|(?:tier|t)? ?1)\b/i,
  important: /^(?:important|medium|moderate|(?:tier|t)? ?2)\b/i,
  standard: /^(?:standard|low|normal|(?:tier|t)? ?[3-5])\b/i,
};

const NO_TIER = /^(?:n\/?a|none|tbd|unknown|[-–?]*)$/i;

/** Names are compared, so a cell's line breaks and odd spaces must not make a second vendor. */
function tidy(cell = ''): string {
  return cell
    .normalize('NFKC')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

function readTier(text: string): VendorTier | undefined {
  const tier = VENDOR_TIERS.find((each) => TIER_WORDS[each].test(text));
  if (tier || NO_TIER.test(text)) return tier;
  throw invalid(
    `"${text.slice(0, 40)}" is not a tier. Use critical, important or standard, or 1 to 3.`,
  );
}

/** Without a header, the columns are name, domains, tier and owner, or only a domain. */
function cellsOf(row: VendorRow): (string | undefined)[] {
  if (!row.header) return row.cells.length === 1 ? ['', ...row.cells] : row.cells;
  return [
    row.get('name'),
    `${row.get('domains')} ${row.get('blocks')}`,
    row.get('tier'),
    row.get('owner'),
  ];
}

export interface ListedVendor extends NewVendor {
  position: string;
  /** Its domains as the file writes them. */
  websites: string[];
}

function readVendor(row: VendorRow): ListedVendor {
  const [name = '', domains = '', tier = '', owner = ''] = cellsOf(row).map(tidy);
  // A vendor list gives the website, and means the company's domain.
  const values = domains
    .split(/[\s,;|]+/)
    .filter(Boolean)
    .map((text) => text.replace(/^(\w+:\/\/)?www\.(?=.+\..+)/i, '$1'));
  const seeds = readSeeds(values, 'domains');
  if (!seeds[0]) throw invalid(`${name || 'This vendor'} has no domain.`);
  return {
    name: (name || keyText(seeds[0].key)).slice(0, MAX_NAME_LENGTH),
    tier: readTier(tier),
    owner: owner.slice(0, MAX_NAME_LENGTH) || undefined,
    seeds,
    position: row.position,
    websites: values,
  };
}

export function readVendorRows(rows: readonly VendorRow[]): {
  accepted: ListedVendor[];
  rejected: Rejected[];
} {
  return readEach(rows, readVendor);
}
