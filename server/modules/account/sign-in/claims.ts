export type Claims = Record<string, unknown>;

/** What a provider says of a person, beside the subject that identifies them. */
export interface Profile {
  name: string;
  /** What they would know the account by. Anyone may have chosen it, so it is only shown. */
  label: string;
  /** Only an address that the provider says it has verified. */
  email: string | null;
}

const textOf = (claim: unknown, most: number): string =>
  typeof claim === 'string' ? claim.slice(0, most) : '';

export function profileOf(claims: Claims): Profile {
  // Entra ID has no `email_verified`. Its `xms_edov` says that the domain's owner vouches for it.
  const isVerified = ['true', '1'].includes(String(claims.email_verified ?? claims.xms_edov));
  return {
    name: textOf(claims.name, 100),
    label: textOf(claims.preferred_username, 320) || textOf(claims.email, 320),
    email: isVerified && typeof claims.email === 'string' ? claims.email.toLowerCase() : null,
  };
}
