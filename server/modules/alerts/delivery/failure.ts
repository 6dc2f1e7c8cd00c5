import { openSecret } from '#server/platform/outbound/secrets.ts';

/** The other side turned a delivery down, or it cannot be sent. The message is fit for the log. */
export class DeliveryFailure extends Error {
  constructor(
    message: string,
    /** When the other side asked to be called again. */
    readonly retryAt: number | null = null,
  ) {
    super(message);
  }
}

export function unseal(dataDir: string, sealed: string): string {
  const secret = openSecret(dataDir, sealed);
  if (secret !== null) return secret;
  throw new DeliveryFailure('Its saved secret cannot be decrypted. Set it up again.');
}
