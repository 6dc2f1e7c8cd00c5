import {
  CloudDownload,
  Copy,
  FileBadge,
  History,
  Landmark,
  type LucideIcon,
  Server,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '#src/api/hooks.ts';

interface Party {
  icon: LucideIcon;
  who: string;
  what: string;
  /** The provider that it stands for, if an admin can switch that off. */
  provider?: string;
}

const PARTIES: Party[] = [
  {
    icon: Landmark,
    provider: 'rdap',
    who: 'Registries',
    what: 'Who holds your domains, addresses and look-alikes, and until when.',
  },
  {
    icon: FileBadge,
    provider: 'crt.sh',
    who: 'crt.sh',
    what: 'Which public certificates name your domains, or names like them.',
  },
  {
    icon: History,
    provider: 'mnemonic',
    who: 'mnemonic',
    what: 'Where your hosts have pointed, from its archive of DNS answers.',
  },
  {
    icon: Server,
    who: 'Your own hosts',
    what: 'Their DNS records, certificate and front page. No port is scanned.',
  },
  {
    icon: Copy,
    who: 'Name servers',
    what: 'Whether look-alikes exist. Their owners can see the query.',
  },
  {
    icon: CloudDownload,
    who: 'Feed publishers',
    what: 'CISA, NVD, MITRE and others, for several hundred MB of public data. They are told none of your names.',
  },
];

/** What the consent covers. It follows the switches under "Providers and feeds". */
export function WhoIsAsked({ title }: { title: string }): ReactNode {
  const sources = useRead('GET /api/v1/live-sources', {}).data?.results ?? [];
  const isOff = (provider?: string): boolean =>
    sources.some(({ name, enabled }) => name === provider && !enabled);
  const others = sources
    .filter(({ kind, enabled }) => kind === 'provider' && enabled)
    .filter(({ name }) => !PARTIES.some(({ provider }) => provider === name))
    .map(({ label }): Party => ({
      icon: History,
      who: label,
      what: 'What it knows of your hosts.',
    }));

  return (
    <section aria-label={title} className="flex flex-col gap-1.5">
      <h2 className="font-medium">{title}</h2>
      <dl className="divide-y rounded-lg border">
        {[...PARTIES.filter(({ provider }) => !isOff(provider)), ...others].map(
          ({ icon: Icon, who, what }) => (
            <div key={who} className="grid gap-x-4 px-3 py-2 sm:grid-cols-[9rem_1fr]">
              <dt className="flex items-start gap-2 font-medium">
                <Icon className="mt-0.5 text-muted" />
                {who}
              </dt>
              <dd className="text-muted max-sm:pl-6">{what}</dd>
            </div>
          ),
        )}
      </dl>
    </section>
  );
}
