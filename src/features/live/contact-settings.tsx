import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import { useEdit } from '#src/api/hooks.ts';
import { type Contact, useContact } from '#src/entity/contact.ts';
import { RouteTable, type RowOf } from '#src/entity/tables.tsx';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { Switch } from '#src/ui/controls/inputs.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { Loaded, State } from '#src/ui/layout/states.tsx';
import type { Column } from '#src/ui/table/columns.tsx';
import { Time } from '#src/ui/text/time.tsx';
import { ContactForm } from './contact-form.tsx';

type Vendor = RowOf<'GET /api/v1/contact/vendors'>;

function TouchSwitch({ id, name, touch }: Vendor): ReactNode {
  const change = useEdit('PUT /api/v1/contact/vendors/:id');
  return (
    <Switch
      hideLabel
      label={`Touch the assets of ${name}`}
      checked={change.pending?.touch ?? touch}
      onChange={(event) => change.run({ id, touch: event.target.checked })}
    />
  );
}

const columns: Column<Vendor>[] = [
  { id: 'name', header: 'Vendor', value: (row) => row.name, sort: 'asc' },
  {
    id: 'touch',
    header: 'May be touched',
    align: 'right',
    value: (row) => row.touch,
    cell: (row) => <TouchSwitch {...row} />,
  },
];

function VendorOptIns(): ReactNode {
  return (
    <Section
      title="Vendors"
      description="Vendors are reviewed through third parties. Their hosts are touched only where you switch that on."
    >
      <RouteTable
        route="GET /api/v1/contact/vendors"
        input={{}}
        noun="vendor"
        columns={columns}
        rowId={(row) => row.id}
        sort={{ by: 'name', order: 'asc' }}
        empty={
          <State
            title="No vendors yet"
            action={<ButtonLink to={pages.addVendor()}>Add a vendor</ButtonLink>}
          />
        }
      />
    </Section>
  );
}

function describeChoice({ chosenBy, chosenAt }: Contact): ReactNode {
  if (!chosenBy) return 'Nobody has chosen yet, so nothing leaves this server.';
  return (
    <>
      Chosen by {chosenBy}, <Time value={chosenAt} age="only" />.
    </>
  );
}

export function ContactSettings(): ReactNode {
  const sources = <ButtonLink to={pages.data('live')}>Providers and feeds</ButtonLink>;
  return (
    <Loaded query={useContact()}>
      {(contact) => (
        <>
          <Section title="Contact level" description={describeChoice(contact)} actions={sources}>
            {contact.offline && (
              <Notice>
                This server runs with --offline, so nothing leaves it whatever is chosen.
              </Notice>
            )}
            <ContactForm current={contact.level} />
          </Section>
          {contact.level === 'target' && <VendorOptIns />}
        </>
      )}
    </Loaded>
  );
}
