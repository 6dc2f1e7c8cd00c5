import { withoutSecrets } from '#server/platform/log.ts';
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

const MOST_QUOTED = 300;

/** The first line of what the other side said, which may repeat a secret, also encoded. */
export function quoteWithout(secrets: readonly string[], said: string): string {
  const hidden = withoutSecrets(secrets, said);
  const [line = ''] = hidden.replace(/[A-Za-z\d+/]{40,}=*/g, '…').split(/[\r\n]/);
  return line.trim().slice(0, MOST_QUOTED);
}
