import { comparableStatus } from '#contract/terms/registration.ts';
import { readValue } from '#contract/values/values.ts';
import { isPlaceholder } from '#server/importers/registration/contact.ts';
import { readCurrent, type Version } from '#server/modules/whois/read.ts';
import { foldText } from '#server/records/fold-text.ts';
import type { Registration } from '#server/records/registrations/registration.ts';
import type { View } from '#server/store/sources/view.ts';
import type { Change } from './changes.ts';
import type { Focus } from './focus.ts';

interface Field {
  label: string;
  read(record: Registration): (string | null | undefined)[];
  comparable?: (value: string) => string;
}

/** By the name of each change on the wire. Sources differ in whether a date has a time. */
const FIELDS: Record<string, Field> = {
  nameserver: { label: 'name servers', read: ({ nameServers }) => nameServers },
  registrar: { label: 'registrar', read: ({ registrar }) => [registrar] },
  registrant_organization: {
    label: 'registrant organization',
    read: ({ contacts }) => [contacts.registrant?.organization],
  },
  registrant_name: { label: 'registrant', read: ({ contacts }) => [contacts.registrant?.name] },
  registrant_email: {
    label: 'registrant e-mail',
    read: ({ contacts }) => [contacts.registrant?.email],
  },
  status: { label: 'status', read: ({ statuses }) => statuses, comparable: comparableStatus },
  registered: { label: 'registration date', read: ({ registered }) => [registered?.slice(0, 10)] },
  expiresAt: { label: 'expiry date', read: ({ expires }) => [expires?.slice(0, 10)] },
  registrarUpdatedAt: { label: 'update date', read: ({ updated }) => [updated?.slice(0, 10)] },
};

/** The last value seen of each field. One that a reply leaves out or redacts has not changed. */
export type RegistrationState = Record<string, string[]>;

export function stateAfter(
  known: RegistrationState | null,
  record: Registration,
): RegistrationState {
  const given = Object.entries(FIELDS)
    .map(([name, field]) => [name, field.read(record).flatMap((value) => value || [])] as const)
    .filter(([, values]) => values.length > 0);
  return { ...known, ...Object.fromEntries(given) };
}

/** Sources differ in case and punctuation, as in `Example, Inc.` and `EXAMPLE INC`. */
const comparableText = (value: string): string => foldText(value).replace(/[\s.,]/g, '');

function areSame(
  before: string[],
  after: string[],
  { comparable = comparableText }: Field,
): boolean {
  const [old, now] = [before, after].map((values) =>
    [...new Set(values.map(comparable))].sort().join(),
  );
  return old === now;
}

/** A redaction notice was no holder, and sources differ in whether a holder is a name or an organization. */
function isSameHolder(before: string[], { contacts: { registrant } }: Version): boolean {
  const now = [registrant?.name, registrant?.organization].map((text) =>
    comparableText(text ?? ''),
  );
  return before.every((text) => isPlaceholder(text) || now.includes(comparableText(text)));
}

export function registrationChanges(known: RegistrationState | null, latest: Version): Change[] {
  const { name, sources, lastSeen: seenAt } = latest;
  const state = stateAfter(known, latest);
  const common = { sources, seenAt, tab: 'whois' };
  if (!known) {
    const after = [state.registrar, state.registered].flatMap((values) => values ?? []);
    const title = `${name} has a registration`;
    return [{ ...common, change: 'registered', title, content: 'text', before: [], after }];
  }

  const changes = Object.entries(FIELDS).flatMap(([change, field]): Change[] => {
    const [before, after] = [known[change], state[change]];
    if (!before || !after || areSame(before, after, field)) return [];
    if (change.startsWith('registrant_') && isSameHolder(before, latest)) return [];
    const content = change === 'nameserver' ? 'hosts' : 'text';
    return [
      { ...common, change, title: `The ${field.label} of ${name} changed`, content, before, after },
    ];
  });
  // The update date moves with every other change, and says something only by itself.
  return changes.filter(({ change }) => change !== 'registrarUpdatedAt' || changes.length === 1);
}

export interface LatestRegistration extends Version {
  /** The name was known to be free before, so its registration is news from any source. */
  wasFree: boolean;
}

/** The newest registration of each monitored name that is registered. */
export async function latestRegistrations(
  view: View,
  foci: readonly Focus[],
): Promise<(focus: Focus) => LatestRegistration | undefined> {
  const values = foci.flatMap(
    (focus) => (focus.registration && readValue(focus.monitor.query)) || [],
  );
  const found = await readCurrent(view, values);
  return ({ registration, monitor: { query } }) => {
    const current = registration ? found.get(query) : undefined;
    if (current?.state !== 'registered') return undefined;
    return { ...current.version, wasFree: current.absence !== undefined };
  };
}
