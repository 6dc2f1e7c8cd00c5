import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { Select } from '#src/ui/controls/inputs.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { countOf } from '#src/ui/text/format.ts';

const PERIODS = [7, 30, 90, 180, 365, 730];

function RetentionChoice({ days }: { days: number | null }): ReactNode {
  const save = useEdit('PUT /api/v1/contacts/retention', 'Retention saved');
  const confirm = useConfirm();
  const periods = [...new Set([...PERIODS, days ?? []].flat())].sort((a, b) => a - b);
  const options = [
    { value: '', label: 'As long as their source' },
    ...periods.map((period) => ({ value: String(period), label: countOf(period, 'day') })),
  ];

  function choose(chosen: number | null): void {
    if (chosen === null || (days !== null && chosen > days)) return save.run({ days: chosen });
    confirm({
      title: `Delete contacts older than ${countOf(chosen, 'day')}?`,
      body: 'They and their events are deleted now, and daily from now on. New reports can then no longer be matched against them. DNS records stay.',
      action: 'Delete older contacts',
      run: () => save.submit({ days: chosen }),
    });
  }

  return (
    <div className="flex w-64 max-w-full flex-col gap-1">
      <label htmlFor="contact-retention" className="font-medium">
        Keep contacts for
      </label>
      <Select
        id="contact-retention"
        options={options}
        value={days ?? ''}
        disabled={!useCan('admin')}
        onChange={(event) => choose(Number(event.target.value) || null)}
      />
      <p className="text-xs text-muted">Only an admin can change this.</p>
    </div>
  );
}

export function ContactsSection(): ReactNode {
  const description = (
    <>
      A contact says which of your machines reached a name or an address, and when. The events
      behind contacts are kept for the same time. Neither ever leaves your organization, even from a
      shared source. Switch them off for a sensor under{' '}
      <Link className="link" to={pages.data('sources')}>
        Sources
      </Link>
      .
    </>
  );
  return (
    <Section title="Contacts" description={description}>
      <Loaded query={useRead('GET /api/v1/contacts/retention', {})}>
        {({ days }) => <RetentionChoice days={days} />}
      </Loaded>
    </Section>
  );
}
