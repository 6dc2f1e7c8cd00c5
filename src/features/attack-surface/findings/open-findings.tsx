import type { ReactNode } from 'react';
import { OWN_SURFACE } from '#contract/terms/findings.ts';
import type { Value } from '#contract/values/values.ts';
import { useRead } from '#src/api/hooks.ts';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { surfacePage } from '../surface.ts';

/** On the lookup page of one of our own assets, says that it has findings. */
export function OpenFindings({ value }: { value: Value }): ReactNode {
  const asset = value.text;
  const { data } = useRead('GET /api/v1/attack-surface/findings', { asset, size: 1 });
  const worst = data?.results[0];
  if (!worst) return null;
  const action = (
    <ButtonLink size="small" to={surfacePage(OWN_SURFACE, '/findings', { asset })}>
      See findings
    </ButtonLink>
  );
  return (
    <Notice tone={worst.priority === 'high' ? 'warning' : 'info'} action={action}>
      This asset of ours has {countOf(data.total, 'open finding')}
      {data.total > 1 ? '. The most urgent is' : ','} of {worst.priority} priority: {worst.title}.
    </Notice>
  );
}
