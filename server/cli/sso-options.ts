import { InvalidArgumentError, type Option } from 'commander';
import type { SsoConfig } from '#server/platform/config.ts';
import { invalid } from '#server/platform/errors.ts';
import { isSafeForSecrets } from '#server/platform/outbound/address-rules.ts';
import { setting } from './options.ts';

export interface SsoOptions {
  oidcIssuer?: string;
  oidcClientId?: string;
  oidcClientSecret?: string;
}

function readIssuer(text: string): string {
  const url = URL.parse(text);
  if (url && isSafeForSecrets(url)) return text;
  throw new InvalidArgumentError('Give the https address that the provider calls its issuer.');
}

export function ssoOptions(): Option[] {
  return [
    setting('--oidc-issuer <url>', 'an OpenID Connect provider to sign in with').argParser(
      readIssuer,
    ),
    setting('--oidc-client-id <id>', "Spoor's client id there"),
    setting('--oidc-client-secret <secret>', 'its secret; better given as the variable'),
  ];
}

export function toSsoConfig({
  oidcIssuer,
  oidcClientId,
  oidcClientSecret,
}: SsoOptions): SsoConfig | null {
  if (!oidcIssuer && !oidcClientId) return null;
  if (!oidcIssuer || !oidcClientId) {
    throw invalid('Give --oidc-issuer and --oidc-client-id together.');
  }
  return { issuer: oidcIssuer, clientId: oidcClientId, clientSecret: oidcClientSecret ?? null };
}
