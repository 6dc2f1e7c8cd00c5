import type { Output } from '#contract/routes.ts';
import type { liveRoutes } from '#contract/routes/data/live.ts';
import type { Value } from '#contract/values/values.ts';
import { audit } from '#server/platform/auth/audit.ts';
import { refusal } from '#server/platform/auth/caller.ts';
import { conflict, forbidden } from '#server/platform/errors.ts';
import type { Handlers } from '#server/platform/module.ts';
import { contactOf, whyNoContact } from '#server/platform/outbound/contact.ts';
import type { Services } from '#server/platform/services.ts';
import { answersAbout } from './answers.ts';
import { requestAnswers } from './requests.ts';
import { findWithheld } from './withheld.ts';

async function describeAnswers(
  services: Services,
  tenantId: number,
  value: Value,
): Promise<Output<'GET /api/v1/answers'>> {
  const withholding = (await findWithheld(services, tenantId, [value])).get(value.text);
  return {
    results: await answersAbout(services, tenantId, value),
    withheld: withholding?.reason ?? null,
    private: withholding?.isPrivate ?? false,
  };
}

export const answerHandlers = {
  'GET /api/v1/answers': ({ services, caller, input }) =>
    describeAnswers(services, caller.tenantId, input.query),

  async 'POST /api/v1/answers'({ services, caller, input }) {
    const { tenantId, username } = caller;
    const { query: value, touch, anyway, again } = input;
    if (touch || anyway) {
      const lacksRole = refusal(caller, 'analyst');
      if (lacksRole) throw forbidden(lacksRole);
      const held = whyNoContact(await contactOf(services, tenantId), touch ? 'target' : 'provider');
      if (held) throw conflict(held);
      const action = touch ? 'value.touch' : 'value.send';
      await audit(services.workspace, caller, { action, target: value.text });
    }
    await requestAnswers(services, {
      tenantId,
      values: [value],
      priority: 'person',
      reason: `${touch ? 'Touched' : 'Lookup'} by ${username}`,
      only: ({ kind }) => !touch || kind === 'target',
      touch,
      anyway,
      freshMs: again || touch ? 0 : undefined,
    });
    return describeAnswers(services, tenantId, value);
  },
} satisfies Partial<Handlers<typeof liveRoutes>>;
