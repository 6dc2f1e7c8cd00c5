// The text goes to outsiders, so it says nothing of our machines or of the reports that we hold.
import type { Output } from '#contract/routes.ts';
import { LOOK_ALIKE_REASON_LABELS, type LookAlikeSign } from '#contract/terms/look-alikes.ts';
import { toDay } from '#contract/time.ts';
import { defang, defangWords } from '#contract/values/defang.ts';
import { readCertificates } from '#server/modules/certificates/read.ts';
import { readCurrent, type Version } from '#server/modules/whois/read.ts';
import type { Services } from '#server/platform/services.ts';
import { openView, type View } from '#server/store/sources/view.ts';
import { detailsOf } from './scoring/assess.ts';
import type { Sign } from './scoring/signs.ts';
import { requireLookAlikes } from './states.ts';
import type { LookAlikeRow } from './tables.ts';

const PHRASES: Partial<Record<LookAlikeSign, string>> = {
  'our-trackers': 'Its page carries identifiers copied from our site:',
  'loads-from-us': 'Its page loads content from, or leads to, our hosts:',
  resolves: 'It resolves to',
  'takes-mail': 'It takes mail at',
};

const oneLine = (text: string): string => text.replace(/\s+/g, ' ');

async function describeSign(view: View, { sign, at, values, total }: Sign): Promise<string[]> {
  if (sign === 'certificate') {
    const certificates = new Set((await readCertificates(view, values)).values());
    return [...certificates].map(({ serial, issuer, notBefore }) => {
      const [authority] = issuer.OrganizationName ?? issuer.CommonName ?? [];
      const parts = [
        authority && `issued by ${defangWords(oneLine(authority))}`,
        notBefore && `valid from ${toDay(notBefore)}`,
        serial && `serial number ${serial}`,
      ];
      return ['It has a certificate', ...parts.filter(Boolean)].join(', ');
    });
  }

  const phrase = PHRASES[sign];
  const more = total > values.length ? ` and ${total - values.length} more` : '';
  const listed = values.map((value) => defang(oneLine(value))).join(', ');
  return phrase ? [`${phrase} ${listed}${more} (last seen ${toDay(at)})`] : [];
}

function describeRegistration(row: LookAlikeRow, signs: Sign[], record?: Version): string[] {
  const lately = signs.find(({ sign }) => sign === 'registered-lately');
  const domain = defang(row.domain);
  if (record?.registered) return [`${domain} was registered on ${record.registered.slice(0, 10)}`];
  return lately ? [`${domain} was registered on or shortly before ${toDay(lately.at)}`] : [];
}

function describeContact(record: Version | undefined): string[] {
  const { email, telephone } = record?.contacts.abuse ?? {};
  return [
    `To: ${oneLine(email ?? '(the registrar’s abuse address is not known)')}`,
    ...(record?.registrar ? [`Registrar: ${oneLine(record.registrar)}`] : []),
    ...(telephone ? [`Telephone: ${oneLine(telephone)}`] : []),
  ];
}

export async function abuseReport(
  services: Services,
  tenantId: number,
  name: string,
): Promise<Output<'GET /api/v1/look-alikes/report'>> {
  const [row] = (await requireLookAlikes(services.workspace, tenantId, [name])) as [LookAlikeRow];
  const { reasons, signs } = detailsOf(row);
  const view = await openView(services, tenantId);
  const current = await readCurrent(view, [{ type: 'domain', text: name }]);
  const [record] = current.get(name)?.versions ?? [];

  const how = reasons.map((reason) => LOOK_ALIKE_REASON_LABELS[reason].toLowerCase()).join(', ');
  const evidence = [
    `It resembles ${row.resembles}: ${how}`,
    ...(row.unicodeName ? [`Browsers show it as ${defang(row.unicodeName)}`] : []),
    ...describeRegistration(row, signs, record),
    `It has been known to us since ${toDay(row.firstSeen)}`,
  ];
  for (const sign of signs) evidence.push(...(await describeSign(view, sign)));

  const remedy = row.site === row.domain ? 'suspend the domain' : 'have the name taken down';
  const text = [
    ...describeContact(record),
    `Subject: Abuse report: ${defang(name)} imitates ${row.resembles}`,
    '',
    `${defang(name)} imitates ${row.resembles}. It is not ours, and we have not authorized it.`,
    '',
    'Evidence (dates are UTC, and names and addresses are defanged):',
    ...evidence.map((line) => `- ${line}.`),
    '',
    `Please investigate, ${remedy}, and tell us the outcome.`,
    '',
  ];
  return {
    registrar: record?.registrar ?? null,
    email: record?.contacts.abuse?.email ?? null,
    telephone: record?.contacts.abuse?.telephone ?? null,
    text: text.join('\n'),
  };
}
