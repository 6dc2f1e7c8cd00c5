import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import { deliveryRoutes } from '#contract/routes/casework/deliveries.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useCan, useUser } from '#src/api/session.ts';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { Form } from '#src/ui/form/form.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { ChoiceFields } from './choice-fields.tsx';

const SAVE = 'PUT /api/v1/account/alert-mail';

export function NotificationSettings(): ReactNode {
  const query = useRead('GET /api/v1/account/alert-mail', {});
  const save = useEdit(SAVE, 'Saved');
  const setUp = useCan('admin') && (
    <ButtonLink size="small" to={pages.settings('delivery')}>
      Set one up
    </ButtonLink>
  );
  return (
    <Section
      title="Alerts by e-mail"
      description={`Sent to ${useUser().email}. Monitors write only of the projects that you subscribe to.`}
    >
      <Loaded query={query}>
        {({ available, ...choice }) => (
          <>
            {!available && (
              <Notice action={setUp}>No e-mail is sent until an admin sets a mail server.</Notice>
            )}
            <div className="max-w-sm">
              <Form
                schema={deliveryRoutes[SAVE].input}
                defaults={choice}
                submit="Save"
                onSubmit={save.submit}
              >
                <ChoiceFields />
              </Form>
            </div>
          </>
        )}
      </Loaded>
    </Section>
  );
}
