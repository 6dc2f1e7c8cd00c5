import { Flag, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EnrichmentRecord } from '#contract/routes/lookup/enrichment.ts';
import type { Value, ValueType } from '#contract/values/values.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Fact } from '#src/ui/layout/facts.tsx';
import { Menu, MenuChoice } from '#src/ui/overlays/menu.tsx';
import { Badge } from '#src/ui/text/badge.tsx';

interface FlagKind {
  field: 'everCompromised' | 'dynamicDns' | 'sinkhole';
  label: string;
  route: `POST /pt/v2/actions/${'ever-compromised' | 'dynamic-dns' | 'sinkhole'}`;
  types: ValueType[];
}

const FLAGS: FlagKind[] = [
  {
    field: 'everCompromised',
    label: 'Ever compromised',
    route: 'POST /pt/v2/actions/ever-compromised',
    types: ['domain', 'ip'],
  },
  {
    field: 'dynamicDns',
    label: 'Dynamic DNS',
    route: 'POST /pt/v2/actions/dynamic-dns',
    types: ['domain'],
  },
  {
    field: 'sinkhole',
    label: 'Sinkhole',
    route: 'POST /pt/v2/actions/sinkhole',
    types: ['domain', 'ip'],
  },
];

function FlagChoice({ flag, record }: { flag: FlagKind; record: EnrichmentRecord }): ReactNode {
  const edit = useEdit(flag.route);
  const checked = edit.pending?.status ?? record[flag.field];
  return (
    <MenuChoice
      multiple
      checked={checked}
      onSelect={() => edit.run({ query: record.queryValue, status: !checked })}
    >
      {flag.label}
    </MenuChoice>
  );
}

export function FlagsFact({
  value,
  record,
}: {
  value: Value;
  record: EnrichmentRecord;
}): ReactNode {
  const canEdit = useCan('analyst');
  const flags = FLAGS.filter((flag) => flag.types.includes(value.type));
  const raised = flags.filter((flag) => record[flag.field]);
  if (flags.length === 0) return null;

  const trigger = (
    <Button variant="ghost" size="small" icon={Plus} className="first:-ml-2">
      {raised.length > 0 ? 'Edit flags' : 'Add flag'}
    </Button>
  );
  return (
    <Fact label="Flags">
      <span className="-mt-0.5 flex min-h-6 flex-wrap items-center gap-1">
        {raised.map((flag) => (
          <Badge key={flag.field} tone="warning" icon={Flag}>
            {flag.label}
          </Badge>
        ))}
        {!canEdit && raised.length === 0 && <span className="text-muted">None</span>}
        {canEdit && (
          <Menu trigger={trigger}>
            {flags.map((flag) => (
              <FlagChoice key={flag.field} flag={flag} record={record} />
            ))}
          </Menu>
        )}
      </span>
    </Fact>
  );
}
