import type { ReactNode } from 'react';
import { type Tlp, tlpLabel } from '#contract/terms/intel.ts';
import { Badge, type Tone } from './badge.tsx';

const TLP_LOOKS: Record<Tlp, [Tone, meaning: string]> = {
  clear: ['neutral', 'May be shared with anyone'],
  green: ['success', 'May be shared within your community, but not in public'],
  amber: ['warning', 'Only for your organization and its clients, on a need-to-know basis'],
  'amber+strict': ['warning', 'Only for your organization, on a need-to-know basis'],
  red: ['danger', 'Only for those who received it'],
};

export function TlpBadge({ tlp }: { tlp: Tlp | null | undefined }): ReactNode {
  if (!tlp) return null;
  const [tone, meaning] = TLP_LOOKS[tlp];
  return (
    <Badge tone={tone} title={meaning}>
      {tlpLabel(tlp)}
    </Badge>
  );
}
