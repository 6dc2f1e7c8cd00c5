/** What the sources page says of a provider or a feed. */
export interface OutsideService {
  /** Also the name of the source that holds its data. */
  name: string;
  label: string;
  description: string;
  website: string | null;
  /** The base address, unless a setting gives another. Empty if there is no usual one. */
  address: string;
  key?: { label: string; required: boolean };
  /** A service with terms stays off until an admin accepts them. */
  terms?: string;
}

export type FaultState = 'cut-short' | 'rate-limited' | 'needs-key' | 'failed';

/** A reply that is no whole answer. What a provider yielded before throwing it is kept. */
export class ServiceFault extends Error {
  constructor(
    readonly state: FaultState,
    message: string,
    readonly retryAt: number | null = null,
  ) {
    super(message);
  }
}

export function joinPath(base: string, path: string): string {
  return `${base.replace(/\/+$/, '')}/${path}`;
}

export function basicAuthorization(credentials: string): string {
  return `Basic ${Buffer.from(credentials).toString('base64')}`;
}
