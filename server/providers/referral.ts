import {
  type Registration,
  type RegistryReply,
  withGapsFilled,
} from '#server/records/registrations/registration.ts';

/** A registry's reply, and why the server that it refers to added nothing, if it did not. */
export interface ReferredReply {
  reply: RegistryReply;
  missing?: string;
}

function joined(registry: Registration, fuller: Registration): Registration {
  // A network that moved to another registry has its whole record there.
  if (registry.type !== 'domain') return fuller;
  const rawText = `${registry.rawText}\n\n${fuller.rawText}`;
  return { ...withGapsFilled(registry, fuller), rawText };
}

function whyMissing(reply: RegistryReply): string {
  if (reply.outcome === 'throttled') return 'It refused: too many queries.';
  return reply.outcome === 'not-found' ? 'It has no such record.' : 'Its reply is no such record.';
}

/** Adds the record of the server that a registry refers to. If that fails, the registry's is kept. */
export async function followReferral(
  reply: RegistryReply,
  ask: () => Promise<RegistryReply>,
): Promise<ReferredReply> {
  if (reply.outcome !== 'found') {
    // Only a registry can say that a domain is not registered.
    const other = await ask();
    return { reply: other.outcome === 'found' ? other : reply };
  }
  const own = reply.registration;
  const partly = (missing: string): ReferredReply => ({
    reply: { ...reply, registration: { ...own, partial: true } },
    missing,
  });

  try {
    const fuller = await ask();
    const isOwn =
      fuller.outcome === 'found' &&
      (own.type !== 'domain' || fuller.registration.name === own.name);
    if (!isOwn) return partly(whyMissing(fuller));
    return { reply: { ...reply, registration: joined(own, fuller.registration) } };
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    return partly(error.message);
  }
}
