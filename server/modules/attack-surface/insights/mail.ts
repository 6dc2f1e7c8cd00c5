import type { EmptyAnswer, Evidence, SeenDnsRecord } from './evidence.ts';
import { checkEach, type Hit, type Insight } from './insight.ts';

const isSpf = ({ value }: SeenDnsRecord): boolean => /^v=spf1(?:\s|$)/i.test(value);
const isDmarc = ({ value }: SeenDnsRecord): boolean => /^v\s*=\s*DMARC1\b/i.test(value);

function textsOf({ dns, kind }: Evidence, name: string): SeenDnsRecord[] {
  if (kind !== 'domain') return [];
  return dns.filter((record) => record.name === name && record.type === 'TXT');
}

const ownTexts = (evidence: Evidence): SeenDnsRecord[] => textsOf(evidence, evidence.name);
const dmarcTexts = (evidence: Evidence): SeenDnsRecord[] =>
  textsOf(evidence, `_dmarc.${evidence.name}`);

function emptyTextsOf({ emptyAnswers, kind }: Evidence, name: string): EmptyAnswer[] {
  if (kind !== 'domain') return [];
  return emptyAnswers.filter((answer) => answer.name === name && answer.type === 'TXT');
}

/** A record is missing for as long as other answers were seen without it. */
function missing(
  kind: 'SPF' | 'DMARC',
  answers: EmptyAnswer[],
  wanted: SeenDnsRecord[],
  details: Pick<Hit, 'certainty' | 'detail' | 'note'>,
): Hit[] | null {
  const latest = answers.toSorted((a, b) => a.lastSeen - b.lastSeen).at(-1);
  if (!latest) return wanted.length > 0 ? [] : null;
  const firstSeen = Math.min(...answers.map((answer) => answer.firstSeen));
  const published = wanted.find(({ endedAt }) => endedAt === null)?.firstSeen ?? null;
  const wasAlwaysThere = wanted.some((record) => record.firstSeen <= firstSeen);
  if (published !== null && (wasAlwaysThere || details.certainty === 'potential')) return [];
  const seen = { ...latest, firstSeen, endedAt: published };
  const [title, fix] = [`No ${kind} record`, `Publish a strict ${kind} record`];
  return [{ subject: `${kind}:missing`, title, fix, seen, ...details }];
}

function weakHit(kind: 'SPF' | 'DMARC', record: SeenDnsRecord, title: string | null): Hit | null {
  if (title === null) return null;
  const fix = `Publish a strict ${kind} record`;
  const detail = `${record.name} TXT ${record.value}`;
  return { subject: `${kind}:weak`, title, fix, certainty: 'confirmed', seen: record, detail };
}

function spfFlaw(record: SeenDnsRecord, all: SeenDnsRecord[]): string | null {
  // RFC 7208, section 4.5: two records are an error, and then neither applies.
  const hasTwin = all.some(
    ({ value, lastSeen }) => value !== record.value && lastSeen === record.lastSeen,
  );
  if (hasTwin) return 'More than one SPF record, so none applies';
  const terms = record.value.toLowerCase().split(/\s+/);
  const ending = terms.find((term) => /^[+?~-]?all$/.test(term));
  if (ending) return /^[~-]/.test(ending) ? null : `SPF record ends in ${ending}`;
  return terms.some((term) => term.startsWith('redirect='))
    ? null
    : 'SPF record has no -all or ~all';
}

function dmarcFlaw({ value }: SeenDnsRecord): string | null {
  const policy = /;\s*p\s*=\s*(\w+)/i.exec(value)?.[1]?.toLowerCase();
  if (policy !== 'quarantine' && policy !== 'reject') return 'DMARC policy is none';
  return /;\s*pct\s*=\s*0+\s*(?:;|$)/i.test(value) ? 'DMARC policy applies to no mail' : null;
}

export const mailInsights: Insight[] = [
  {
    id: 701,
    name: 'Domains with no SPF record',
    priority: 'medium',
    description:
      'The domain does not say which servers may send its mail, so **anyone can forge it**. Domains that send no mail need a record too.',
    remediation:
      'Publish a TXT record that lists your senders and ends in `-all`. For a domain that sends no mail, use `v=spf1 -all`.',
    needs: "the domain's TXT records, as from dnsx -txt",
    check(evidence) {
      const texts = ownTexts(evidence);
      const answers = [...texts, ...emptyTextsOf(evidence, evidence.name)];
      const detail = `No TXT record of ${evidence.name} starts with v=spf1`;
      return missing('SPF', answers, texts.filter(isSpf), { certainty: 'confirmed', detail });
    },
  },
  {
    id: 702,
    name: 'SPF records that allow any sender',
    priority: 'medium',
    description:
      'The SPF record ends in `+all` or `?all`, has no ending, or is one of several. Receivers then have no reason to refuse forged mail.',
    remediation: 'Keep one record, list your senders in it, and end it in `-all` or `~all`.',
    needs: "the domain's SPF record, as from dnsx -txt",
    check(evidence) {
      const records = ownTexts(evidence).filter(isSpf);
      return checkEach(records, (record) => weakHit('SPF', record, spfFlaw(record, records)));
    },
  },
  {
    id: 703,
    name: 'Domains with no DMARC record',
    priority: 'medium',
    description:
      'Without DMARC, receivers do not compare the visible **From** address with SPF or DKIM, and nobody tells you when the domain is forged.',
    remediation:
      'Publish `v=DMARC1; p=none; rua=mailto:…` at `_dmarc`, read the reports, then move to `p=reject`.',
    needs: 'the TXT records of the domain and of its _dmarc name',
    check(evidence) {
      const texts = dmarcTexts(evidence);
      const empty = emptyTextsOf(evidence, `_dmarc.${evidence.name}`);
      if (empty.length > 0) {
        const detail = `_dmarc.${evidence.name} has no TXT record`;
        return missing('DMARC', [...empty, ...texts], texts.filter(isDmarc), {
          certainty: 'confirmed',
          detail,
        });
      }
      return missing('DMARC', [...ownTexts(evidence), ...texts], texts.filter(isDmarc), {
        certainty: 'potential',
        detail: `TXT records were collected, and none is a DMARC record at _dmarc.${evidence.name}`,
        note: 'Logs and files hold no empty answers, so that name may never have been asked for.',
      });
    },
  },
  {
    id: 704,
    name: 'DMARC policies that are not enforced',
    priority: 'low',
    description: 'The DMARC record only asks for reports. Forged mail is **still delivered**.',
    remediation:
      'Once the reports show that your own mail passes, set `p=quarantine` and then `p=reject`.',
    needs: "the TXT record of the domain's _dmarc name",
    check: (evidence) =>
      checkEach(dmarcTexts(evidence).filter(isDmarc), (record) =>
        weakHit('DMARC', record, dmarcFlaw(record)),
      ),
  },
];
