import { Pencil, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { z } from 'zod';
import type { OwnerRule, Team } from '#contract/routes/attack-surface/ownership.ts';
import { MOST_DAYS_TO_FIX, PRIORITIES } from '#contract/terms/findings.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useCan, useDenied } from '#src/api/session.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { TextField } from '#src/ui/form/fields.tsx';
import { Form } from '#src/ui/form/form.tsx';
import { List, ListItem, Panel } from '#src/ui/layout/panel.tsx';
import { Loaded, State } from '#src/ui/layout/states.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { MenuItem, RowMenu } from '#src/ui/overlays/menu.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { capitalize, countOf } from '#src/ui/text/format.ts';
import { RuleDialog, TeamDialog } from './owner-dialogs.tsx';

const days = z.int().min(1).max(MOST_DAYS_TO_FIX);
const periodsSchema = z.object({ high: days, medium: days, low: days });

function DuePeriods(): ReactNode {
  const query = useRead('GET /api/v1/attack-surface/due-periods', {});
  const edit = useEdit('PUT /api/v1/attack-surface/due-periods', 'Due periods saved');
  const isAdmin = useCan('admin');
  return (
    <Panel
      title="Due periods"
      description="Days from when a finding is raised. Open fixes follow a change."
    >
      <Loaded query={query}>
        {(periods) =>
          isAdmin ? (
            <Form
              schema={periodsSchema}
              defaults={periods}
              submit="Save periods"
              onSubmit={edit.submit}
            >
              <div className="grid max-w-xl gap-3 sm:grid-cols-3">
                {PRIORITIES.map((name) => (
                  <TextField
                    key={name}
                    name={name}
                    label={`${capitalize(name)} priority`}
                    type="number"
                    min={1}
                  />
                ))}
              </div>
            </Form>
          ) : (
            <p>
              {PRIORITIES.map(
                (name) => `${capitalize(name)}: ${countOf(periods[name], 'day')}`,
              ).join(' · ')}
              <span className="text-muted"> · Only an admin can change them.</span>
            </p>
          )
        }
      </Loaded>
    </Panel>
  );
}

function EditMenu(props: { label: string; onEdit: () => void; onDelete: () => void }): ReactNode {
  const denied = useDenied('analyst');
  return (
    <RowMenu label={`Actions for ${props.label}`}>
      <MenuItem icon={Pencil} disabledReason={denied} onSelect={props.onEdit}>
        Edit
      </MenuItem>
      <MenuItem icon={Trash2} disabledReason={denied} onSelect={props.onDelete}>
        Delete
      </MenuItem>
    </RowMenu>
  );
}

function AddButton(props: { label: string; dialog: (close: () => void) => ReactNode }): ReactNode {
  const show = useDialog();
  return (
    <Button
      size="small"
      icon={Plus}
      disabledReason={useDenied('analyst')}
      onClick={() => show(props.dialog)}
    >
      {props.label}
    </Button>
  );
}

function Teams({ teams }: { teams: Team[] }): ReactNode {
  const show = useDialog();
  const confirm = useConfirm();
  const remove = useEdit('DELETE /api/v1/attack-surface/teams/:id', 'Team deleted');
  const askToDelete = ({ id, name }: Team): void =>
    confirm({
      title: `Delete ${name}?`,
      body: 'Its rules are deleted too, and its fixes lose their owner.',
      action: 'Delete team',
      run: () => remove.submit({ id }),
    });

  const add = <AddButton label="Add team" dialog={(close) => <TeamDialog onClose={close} />} />;
  return (
    <Panel
      title="Teams"
      description="Members find a team’s fixes under My fixes"
      flush
      actions={add}
    >
      {teams.length === 0 && <State kind="nothing-yet" title="No teams yet" />}
      <List>
        {teams.map((team) => (
          <ListItem
            key={team.id}
            aside={
              <>
                <span className="wrap-anywhere">
                  {team.members.join(', ') || 'No members, so nobody is told'}
                </span>
                <EditMenu
                  label={team.name}
                  onEdit={() => show((close) => <TeamDialog team={team} onClose={close} />)}
                  onDelete={() => askToDelete(team)}
                />
              </>
            }
          >
            <span className="font-medium wrap-anywhere">{team.name}</span>
          </ListItem>
        ))}
      </List>
    </Panel>
  );
}

function Rules({ rules }: { rules: OwnerRule[] }): ReactNode {
  const show = useDialog();
  const remove = useEdit('DELETE /api/v1/attack-surface/owner-rules/:id', 'Rule deleted');
  const add = <AddButton label="Add rule" dialog={(close) => <RuleDialog onClose={close} />} />;
  return (
    <Panel
      title="Rules"
      description="The first that fits an asset owns its fixes"
      flush
      actions={add}
    >
      {rules.length === 0 && <State kind="nothing-yet" title="No tag or brand has an owner yet" />}
      <List>
        {rules.map((rule) => (
          <ListItem
            key={rule.id}
            aside={
              <>
                <span className="text-text wrap-anywhere">{rule.owner}</span>
                <EditMenu
                  label={`the ${rule.kind} ${rule.label}`}
                  onEdit={() => show((close) => <RuleDialog rule={rule} onClose={close} />)}
                  onDelete={() => remove.run({ id: rule.id })}
                />
              </>
            }
          >
            <Badge>{capitalize(rule.kind)}</Badge>
            <span className="font-medium wrap-anywhere">{rule.label}</span>
          </ListItem>
        ))}
      </List>
    </Panel>
  );
}

export function OwnerSettings(): ReactNode {
  const query = useRead('GET /api/v1/attack-surface/owners', {});
  return (
    <div className="flex flex-col gap-4">
      <DuePeriods />
      <Loaded query={query}>
        {({ teams, rules }) => (
          <>
            <Teams teams={teams} />
            <Rules rules={rules} />
          </>
        )}
      </Loaded>
    </div>
  );
}
