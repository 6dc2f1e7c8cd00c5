import type { ReactNode } from 'react';
import { type Role, ROLES } from '#contract/route.ts';
import { type Invitation, memberRoutes } from '#contract/routes/workspace/members.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { ListTable } from '#src/entity/tables.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { SelectField, TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { actionsColumn, type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { capitalize } from '#src/ui/text/format.ts';
import { useShowLink } from './secrets.tsx';

const POWERS: Record<Role, string> = {
  viewer: 'looks things up',
  analyst: 'also imports, tags and edits',
  admin: 'also runs the workspace',
};

const roleOptions = ROLES.map((value) => ({
  value,
  label: `${capitalize(value)}: ${POWERS[value]}`,
}));

export function InviteDialog({ onClose }: { onClose: () => void }): ReactNode {
  const invite = useEdit('POST /api/v1/invitations');
  const showLink = useShowLink();
  return (
    <FormDialog
      title="Invite a member"
      description="You get a link to pass on, with which they choose a password."
      schema={memberRoutes['POST /api/v1/invitations'].input}
      defaults={{ email: '', role: 'analyst' }}
      submit="Create link"
      onSubmit={async (values) =>
        showLink(`Invitation for ${values.email}`, await invite.submit(values))
      }
      onClose={onClose}
    >
      <TextField name="email" label="E-mail" type="email" autoComplete="off" />
      <SelectField name="role" label="Role" options={roleOptions} />
    </FormDialog>
  );
}

function WithdrawButton({ invitation: { id, email } }: { invitation: Invitation }): ReactNode {
  const withdraw = useEdit('DELETE /api/v1/invitations/:id', 'Invitation withdrawn');
  return (
    <Button
      size="small"
      aria-label={`Withdraw the invitation for ${email}`}
      onClick={() => withdraw.run({ id })}
    >
      Withdraw
    </Button>
  );
}

const columns: Column<Invitation>[] = [
  { id: 'email', header: 'E-mail', value: (row) => row.email },
  { id: 'role', header: 'Role', value: (row) => capitalize(row.role) },
  { id: 'createdBy', header: 'Invited by', value: (row) => row.createdBy },
  timeColumn('expiresAt', 'Expires', (row) => row.expiresAt),
  actionsColumn((row) => <WithdrawButton invitation={row} />),
];

export function OpenInvitations(): ReactNode {
  const query = useRead('GET /api/v1/invitations', {});
  if (!query.error && !query.data?.results.length) return null;
  return (
    <Section title="Open invitations">
      <ListTable
        plain
        name="invitations"
        noun="invitation"
        rows={query.data?.results}
        query={query}
        columns={columns}
        rowId={(row) => row.id}
      />
    </Section>
  );
}
