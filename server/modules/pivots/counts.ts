import type { Sharing } from '#contract/routes/lookup/pivots.ts';
import { CERTIFICATE_FIELDS } from '#contract/terms/certificates.ts';
import { MOST_SHARERS, type Pivot } from '#contract/terms/pivots.ts';
import { REGISTRATION_FIELDS } from '#contract/terms/registration.ts';
import {
  presentationsOf,
  presentedIds,
  readCertificate,
  readCertificates,
} from '#server/modules/certificates/read.ts';
import {
  type Sought,
  withComponent,
  withCookie,
  withCookieDomain,
  withTracker,
} from '#server/modules/hosts/selections.ts';
import { RESOLUTIONS } from '#server/modules/lookup/passive-dns.ts';
import { invalid } from '#server/platform/errors.ts';
import { certificateFieldKey } from '#server/records/certificates/certificate-fields.ts';
import { hostKey, type Key, keyText, textKey } from '#server/records/keys.ts';
import { registrationFieldKey } from '#server/records/registrations/registration-facts.ts';
import { otherSide, type Side } from '#server/store/sightings/model.ts';
import type { View } from '#server/store/sources/view.ts';

function fieldAmong<Field extends string>(fields: readonly Field[], name?: string): Field {
  const field = fields.find((each) => each === name);
  if (field) return field;
  throw invalid(`The attribute of this pivot must be one of ${fields.join(', ')}.`, 'pivots');
}

const keyOf = (text: string): Key => hostKey(text) ?? textKey(text);

async function soughtBy(view: View, { kind, value, attribute }: Pivot): Promise<Sought> {
  switch (kind) {
    case 'address':
      return { ...RESOLUTIONS, side: 'value', keys: [keyOf(value)] };
    case 'pair-parent':
      return { kinds: ['pair'], side: 'subject', keys: [keyOf(value)] };
    case 'pair-child':
      return { kinds: ['pair'], side: 'value', keys: [keyOf(value)] };
    case 'tracker':
      return withTracker(value, attribute);
    case 'cookie':
      return withCookie(value);
    case 'cookie-domain':
      return withCookieDomain(value);
    case 'component':
      return withComponent(value, attribute);
    case 'certificate': {
      const certificate = await readCertificate(view, value);
      const [ids = [value]] = certificate ? await presentedIds(view, [certificate]) : [];
      return presentationsOf(view, ids);
    }
    case 'certificate-field': {
      const field = fieldAmong(CERTIFICATE_FIELDS, attribute);
      const keys = [certificateFieldKey(field, value)];
      return { kinds: ['certificate-field'], side: 'value', keys, attributes: [field] };
    }
    case 'whois': {
      const field = fieldAmong(REGISTRATION_FIELDS, attribute);
      const keys = [registrationFieldKey(field, value)];
      return { kinds: ['registration'], side: 'value', keys, attributes: [field] };
    }
  }
}

/** One certificate may be stored under several ids. Joining them is worth it only for a few. */
const FEW_CERTIFICATES = 50;

async function countCertificates(view: View, keys: Key[], except = ''): Promise<number> {
  const ids = keys.map(keyText);
  if (ids.length > FEW_CERTIFICATES) return ids.filter((id) => id !== except).length;
  const certificates = new Set((await readCertificates(view, ids)).values());
  return [...certificates].filter((certificate) => !certificate.ids.includes(except)).length;
}

/** What web pages give is stored for both host and address, so only one of the two is counted. */
function unitsOf({ kind }: Pivot): [Sharing['of'], ...Sharing['of'][]] {
  if (kind === 'whois') return ['registration'];
  if (kind === 'certificate-field') return ['certificate'];
  if (kind === 'certificate') return ['address', 'name'];
  return kind === 'address' || kind.startsWith('pair') ? ['name'] : ['name', 'address'];
}

/** How many entities share a value, `except` apart. */
export async function countSharers(view: View, pivot: Pivot, except?: string): Promise<Sharing> {
  const selection = { ...(await soughtBy(view, pivot)), sources: view.sources };
  const counted = otherSide(selection.side as Side);
  const units = unitsOf(pivot);
  const excepted = except === undefined ? null : keyOf(except);

  for (const of of units) {
    const type = of === 'name' ? 'domain' : 'ip';
    const subjects = units.length > 1 ? type : undefined;
    const keys = await view.sightings.distinct(
      { ...selection, subjects },
      counted,
      MOST_SHARERS + 2,
    );
    if (keys.length === 0) continue;
    const count =
      of === 'certificate'
        ? await countCertificates(view, keys, except)
        : keys.filter((key) => key !== excepted).length;
    return { of, count: Math.min(count, MOST_SHARERS), capped: count > MOST_SHARERS };
  }
  return { of: units[0], count: 0, capped: false };
}
