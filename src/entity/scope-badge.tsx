import type { ReactNode } from 'react';
import type { AddressScope } from '#contract/values/addresses.ts';
import { Badge } from '#src/ui/text/badge.tsx';

const SCOPES = {
  private: { label: 'Private', title: 'Reachable only inside a network' },
  loopback: { label: 'Loopback', title: 'Points back at the machine that asked' },
  blocked: {
    label: 'Resolver block',
    title: 'What a filtering resolver answers in place of the real address',
  },
  special: { label: 'Special use', title: 'A multicast or broadcast address' },
};

/** Marks an address that is no place on the internet. */
export function ScopeBadge({ scope }: { scope: AddressScope | null }): ReactNode {
  if (!scope || scope === 'public') return null;
  return <Badge title={SCOPES[scope].title}>{SCOPES[scope].label}</Badge>;
}
