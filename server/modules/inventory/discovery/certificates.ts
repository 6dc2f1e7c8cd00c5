import type { KnownCertificate } from '#server/modules/certificates/join.ts';
import { readCertificates } from '#server/modules/certificates/read.ts';
import { type Identity, nameIdentity, ownersDomain } from '#server/modules/inventory/identity.ts';
import { hostNamesOf } from '#server/records/certificates/certificate.ts';
import { type Key, keyText, nameKey, textKey } from '#server/records/keys.ts';
import { areaOf, type Survey } from './survey.ts';

/** A certificate that names more owners' domains than this, beside ours, is a hoster's. */
const MOST_STRANGERS = 5;
/** Hosters that put a few customers on one certificate name themselves on it too. */
const HOSTER =
  /(?:cloudflaressl\.com|cloudflare\.com|fastly\.net|incapsula\.com|imperva\.com|akamai\.net|firebaseapp\.com|pantheonsite\.io|statuspage\.io|wordpress\.com)$/;

function examine({ territory, claims }: Survey, certificate: KnownCertificate): void {
  for (const id of certificate.ids) claims.examined.add(textKey(id));
  const names = hostNamesOf(certificate)
    .flatMap((name) => nameKey(name.replace(/^\*\./, '')) ?? [])
    .sort();
  const own = names.find((name) => territory.isOwnHost(name));
  if (!own) return;

  const strangers = names.filter((name) => territory.isStranger(name));
  const domains = new Set(strangers.flatMap((name) => ownersDomain(name) ?? []));
  const isShared =
    domains.size > MOST_STRANGERS || strangers.some((name) => HOSTER.test(keyText(name)));
  const asset: Identity = { type: 'SSL_CERT', key: textKey(certificate.sha1 ?? certificate.id) };
  const origin = asset.key;
  const rule = isShared ? 'hosting-certificate' : 'certifies';
  claims.add({ ...asset, rule, parent: nameIdentity(own), origin });

  if (isShared || territory.rejects(asset) || territory.excludes(asset)) return;
  const reason = { rule: 'shared-certificate', parent: asset, detail: keyText(own) } as const;
  for (const domain of domains) claims.add({ ...nameIdentity(domain), ...reason, origin });
}

/** Claims the certificates that name our hosts, and the other domains on them. */
export async function examineCertificates(survey: Survey, ids: Iterable<Key>): Promise<void> {
  for (const keys of areaOf(ids)) {
    const certificates = await readCertificates(survey, keys.map(keyText));
    for (const certificate of new Set(certificates.values())) examine(survey, certificate);
  }
}
