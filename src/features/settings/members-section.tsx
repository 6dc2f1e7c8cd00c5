import { KeyRound, Unlink, UserCheck, UserPlus, UserX } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Role, ROLES } from '#contract/route.ts';
import type { Member } from '#contract/routes/workspace/members.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useCan, useDenied, useUser } from '#src/api/session.ts';
import { ListTable } from '#src/entity/tables.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { Intro } from '#src/ui/layout/intro.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { MenuChoice, MenuItem, MenuLabel, MenuSeparator, RowMenu } from '#src/ui/overlays/menu.tsx';
import { actionsColumn, type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { capitalize } from '#src/ui/text/format.ts';
import { InviteDialog, OpenInvitations } from './invitations.tsx';
import { useShowLink } from './secrets.tsx';

function MemberMenu({ member }: { member: Member }): ReactNode {
  const { id, email, active, operator, linkedTo } = member;
  const change = useEdit('POST /api/v1/members/:id', 'Member saved');
  const reset = useEdit('POST /api/v1/members/:id/password-reset');
  const unlink = useEdit('DELETE /api/v1/members/:id/sso', 'Member unlinked');
  const [user, isAdmin, confirm, showLink] = [
    useUser(),
    useCan('admin'),
    useConfirm(),
    useShowLink(),
  ];
  if (!isAdmin || (operator && !user.operator)) return null;

  function setRole(role: Role): void {
    if (role === member.role) return;
    if (id !== user.id) return change.run({ id, role });
    confirm({
      title: 'Give up your admin role?',
      body: 'Only another admin can give it back.',
      action: `Become ${role}`,
      run: () => change.submit({ id, role }),
    });
  }
  const askToReset = (): void =>
    confirm({
      harmless: true,
      title: `Reset the password of ${email}?`,
      body: `You get a link to pass on. The old password ${linkedTo ? 'and single sign-on work' : 'works'} until the link is used.`,
      action: 'Create link',
      run: async () => showLink(`Password link for ${email}`, await reset.submit({ id })),
    });
  const askToUnlink = (): void =>
    confirm({
      title: `Unlink ${email} from ${linkedTo}?`,
      body: 'They are signed out. To get back in they need a password, or an address that the provider has verified.',
      action: 'Unlink',
      run: () => unlink.submit({ id }),
    });
  const askToDeactivate = (): void =>
    confirm({
      title: `Deactivate ${email}?`,
      body: 'They are signed out, and their API keys stop working. Their work stays.',
      action: 'Deactivate',
      run: () => change.submit({ id, active: false }),
    });
  return (
    <RowMenu label={`Actions for ${email}`}>
      <MenuLabel>Role</MenuLabel>
      {ROLES.map((role) => (
        <MenuChoice key={role} checked={role === member.role} onSelect={() => setRole(role)}>
          {capitalize(role)}
        </MenuChoice>
      ))}
      <MenuSeparator />
      {linkedTo && (
        <MenuItem icon={Unlink} onSelect={askToUnlink}>
          Unlink single sign-on
        </MenuItem>
      )}
      {active ? (
        <>
          <MenuItem icon={KeyRound} onSelect={askToReset}>
            Reset password
          </MenuItem>
          <MenuItem
            danger
            icon={UserX}
            disabledReason={operator && 'The operator stays'}
            onSelect={askToDeactivate}
          >
            Deactivate
          </MenuItem>
        </>
      ) : (
        <MenuItem icon={UserCheck} onSelect={() => change.run({ id, active: true })}>
          Reactivate
        </MenuItem>
      )}
    </RowMenu>
  );
}

function drawEmail({ email, operator, active, linkedTo }: Member): ReactNode {
  return (
    <span className="flex items-center gap-2 font-medium">
      {email}
      {operator && <Badge tone="accent">Operator</Badge>}
      {linkedTo && <Badge>Single sign-on</Badge>}
      {!active && <Badge tone="warning">Deactivated</Badge>}
    </span>
  );
}

const columns: Column<Member>[] = [
  { id: 'email', header: 'E-mail', value: (row) => row.email, cell: drawEmail, sort: 'asc' },
  { id: 'name', header: 'Name', value: (row) => row.name, sort: 'asc' },
  { id: 'role', header: 'Role', value: (row) => capitalize(row.role), sort: 'asc' },
  { id: 'active', header: 'Active', value: (row) => row.active, visible: false },
  timeColumn('lastActiveAt', 'Last active', (row) => row.lastActiveAt, { age: true }),
  actionsColumn((row) => <MemberMenu member={row} />),
];

export function MembersSection(): ReactNode {
  const members = useRead('GET /api/v1/members', {});
  const [show, denied, { organization }] = [useDialog(), useDenied('admin'), useUser()];
  const invite = (
    <Button
      variant="primary"
      icon={UserPlus}
      disabledReason={denied}
      onClick={() => show((close) => <InviteDialog onClose={close} />)}
    >
      Invite member
    </Button>
  );
  return (
    <>
      <Intro
        text={`The people of ${organization}. A change of role holds from their next request.`}
        action={invite}
      >
        <ListTable
          noun="member"
          rows={members.data?.results}
          query={members}
          columns={columns}
          rowId={(row) => row.id}
          sort={{ by: 'email', order: 'asc' }}
        />
      </Intro>
      {!denied && <OpenInvitations />}
    </>
  );
}
