import {
  CERTIFICATE_FIELDS,
  type CertificateField,
  type CertificateSearchField,
} from '#contract/terms/certificates.ts';
import { readTime, toDay } from '#contract/time.ts';
import { refang } from '#contract/values/defang.ts';
import { readValue } from '#contract/values/values.ts';
import { invalid } from '#server/platform/errors.ts';
import { pageInMemory, type PageRequest } from '#server/platform/http/paging.ts';
import {
  certificateFieldKey,
  certificateFieldValues,
} from '#server/records/certificates/certificate-fields.ts';
import { readSerial } from '#server/records/certificates/certificate-from-fields.ts';
import { foldText } from '#server/records/fold-text.ts';
import { type Key, keyText, textKey } from '#server/records/keys.ts';
import { distinctSubjects } from '#server/store/sightings/distinct-subjects.ts';
import type { Selection } from '#server/store/sightings/model.ts';
import type { View } from '#server/store/sources/view.ts';
import type { KnownCertificate } from './join.ts';
import type { Period } from './presentations.ts';
import { readCertificate, readCertificates, withoutRepeats } from './read.ts';

export interface Search extends Period, PageRequest<'lastSeen' | 'firstSeen'> {
  field: CertificateSearchField;
  query: string;
}

export interface Found {
  total: number;
  partial: boolean;
  certificates: KnownCertificate[];
}

/** Up to this many matches are joined before they are paged. Beyond it the store orders them. */
const MOST_JOINED = 2000;
const SHORTEST_KEYWORD = 3;

const SYNONYMS: Partial<Record<CertificateSearchField, CertificateField>> = {
  subjectAlternativeNames: 'subjectAlternativeName',
  subjectProvince: 'subjectStateOrProvinceName',
  issuerProvince: 'issuerStateOrProvinceName',
};

/** What a table's filter looks in. */
export function searchedTexts(certificate: KnownCertificate): string[] {
  return [...certificate.ids, ...certificateFieldValues(certificate).map(([, value]) => value)];
}

function exactKeys(field: CertificateField, query: string): Key[] {
  if (field === 'serialNumber') {
    // The API writes serial numbers in decimal, and most tools in hex.
    const fromDecimal = /^\d+$/.test(query) ? BigInt(query).toString(16) : null;
    return [readSerial(query), fromDecimal].flatMap((serial) => (serial ? [textKey(serial)] : []));
  }
  if (field === 'issueDate' || field === 'expirationDate') {
    const time = readTime(query) ?? (query.endsWith(' GMT') ? Date.parse(query) : NaN);
    if (Number.isNaN(time)) throw invalid(`"${query}" is not a date; write YYYY-MM-DD`, 'query');
    return [textKey(toDay(time))];
  }
  return [...new Set([query, refang(query)].map((text) => certificateFieldKey(field, text)))];
}

async function select(
  view: View,
  { field, query }: Search,
): Promise<{ selection: Selection; partial: boolean }> {
  const base = { sources: view.sources, kinds: ['certificate-field'], side: 'value' } as const;
  const exact = SYNONYMS[field] ?? CERTIFICATE_FIELDS.find((name) => name === field);
  if (exact) {
    const keys = exactKeys(exact, query);
    return { selection: { ...base, attributes: [exact], keys }, partial: false };
  }
  const keyword = foldText(refang(query));
  if (keyword.length < SHORTEST_KEYWORD) throw invalid('Give at least three characters.', 'query');
  const { keys, partial } = await view.sightings.findTerms('certificate', keyword);
  const attributes =
    field === 'name' ? ['subjectCommonName', 'subjectAlternativeName'] : CERTIFICATE_FIELDS;
  return { selection: { ...base, attributes, keys }, partial };
}

async function searchByHash(view: View, { query, page }: Search): Promise<Found> {
  const certificate = await readCertificate(view, readValue(query)?.text ?? '');
  const certificates = certificate && page === 0 ? [certificate] : [];
  return { total: certificate ? 1 : 0, partial: false, certificates };
}

/** The number of matches, and the ids of so many of the first. */
type ReadFirst = (count: number) => Promise<[total: number, ids: string[]]>;

/** Files may know one certificate by several ids. The total drops as the pages come upon those. */
async function pageOfMany(
  view: View,
  read: ReadFirst,
  first: string[],
  total: number,
  { page, size }: Search,
): Promise<Omit<Found, 'partial'>> {
  const end = (page + 1) * size;
  let ids = first;
  let distinct = await withoutRepeats(view, ids);
  while (distinct.length < end && ids.length < total) {
    [total, ids] = await read(ids.length + 2 * (end - distinct.length));
    distinct = await withoutRepeats(view, ids);
  }
  const shown = await readCertificates(view, distinct.slice(end - size, end));
  return { total: total - (ids.length - distinct.length), certificates: [...shown.values()] };
}

export async function searchCertificates(view: View, search: Search): Promise<Found> {
  const { field, query, start, end, page, size, sort, order, filter } = search;
  if (['sha1', 'sha256', 'fingerprint'].includes(field)) return searchByHash(view, search);
  if (field === 'keyword' && readValue(query)?.type === 'hash') {
    const found = await searchByHash(view, search);
    if (found.total > 0) return found;
  }

  const { selection, partial } = await select(view, search);
  const listing = { start, end, sort, order, distinct: distinctSubjects(selection) };
  const read: ReadFirst = async (count) => {
    const { total, records } = await view.sightings.list(selection, { ...listing, size: count });
    return [total, records.map(({ subject }) => keyText(subject))];
  };

  if (!filter) {
    const [total, ids] = await read((page + 1) * size);
    if (total > MOST_JOINED) {
      return { ...(await pageOfMany(view, read, ids, total, search)), partial };
    }
  }
  const [total, ids] = await read(MOST_JOINED);
  const joined = new Set((await readCertificates(view, ids)).values());
  const kept = pageInMemory([...joined], search, searchedTexts);
  return { total: kept.total, partial: partial || total > ids.length, certificates: kept.results };
}
