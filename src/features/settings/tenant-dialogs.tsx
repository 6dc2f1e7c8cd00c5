import type { ReactNode } from 'react';
import { z } from 'zod';
import { memberRoutes, type Tenant } from '#contract/routes/workspace/members.ts';
import { QUOTA_LABELS, QUOTA_NAMES, QUOTA_SCOPES } from '#contract/terms/quotas.ts';
import { tenantName } from '#contract/user-fields.ts';
import { useEdit } from '#src/api/hooks.ts';
import { TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { useShowLink } from './secrets.tsx';

interface DialogProps {
  tenant: Tenant;
  onClose: () => void;
}

const creation = memberRoutes['POST /api/v1/tenants'].input;

export function NewTenantDialog({ onClose }: { onClose: () => void }): ReactNode {
  const create = useEdit('POST /api/v1/tenants');
  const showLink = useShowLink();
  return (
    <FormDialog
      title="New organization"
      schema={creation}
      defaults={{ name: '', email: '' }}
      submit="Create organization"
      onSubmit={async (values) =>
        showLink(`Invitation for ${values.email}`, await create.submit(values))
      }
      onClose={onClose}
    >
      <TextField name="name" label="Name" autoComplete="off" />
      <TextField name="email" label="E-mail of its first admin" type="email" autoComplete="off" />
    </FormDialog>
  );
}

export function InviteAdminDialog({ tenant: { id, name }, onClose }: DialogProps): ReactNode {
  const invite = useEdit('POST /api/v1/tenants/:id/invitations');
  const showLink = useShowLink();
  return (
    <FormDialog
      title={`Invite an admin to ${name}`}
      schema={creation.pick({ email: true })}
      defaults={{ email: '' }}
      submit="Create link"
      onSubmit={async ({ email }) =>
        showLink(`Invitation for ${email}`, await invite.submit({ id, email }))
      }
      onClose={onClose}
    >
      <TextField name="email" label="E-mail" type="email" autoComplete="off" />
    </FormDialog>
  );
}

const WHOLE_NUMBER = 'Enter a whole number, 0 or more';
const limits = z.record(z.enum(QUOTA_NAMES), z.int(WHOLE_NUMBER).min(0, WHOLE_NUMBER));
const settings = z.object({ name: tenantName, user: limits, organization: limits });

export function EditTenantDialog({ tenant, onClose }: DialogProps): ReactNode {
  const change = useEdit('POST /api/v1/tenants/:id', 'Organization saved');
  return (
    <FormDialog
      wide
      title={`Edit ${tenant.name}`}
      description="Lookups are limited by the month, and projects and monitors in total."
      schema={settings}
      defaults={{ name: tenant.name, ...tenant.limits }}
      submit="Save"
      onSubmit={(values) => change.submit({ id: tenant.id, ...values })}
      onClose={onClose}
    >
      <TextField name="name" label="Name" autoComplete="off" />
      {QUOTA_SCOPES.map((scope) => (
        <fieldset key={scope} className="grid gap-3 sm:grid-cols-3">
          <legend className="mb-2 text-base font-semibold">
            {scope === 'user' ? 'Limits for each member' : 'Limits for all members together'}
          </legend>
          {QUOTA_NAMES.map((name) => (
            <TextField
              key={name}
              type="number"
              min={0}
              name={`${scope}.${name}`}
              label={QUOTA_LABELS[name]}
            />
          ))}
        </fieldset>
      ))}
    </FormDialog>
  );
}
