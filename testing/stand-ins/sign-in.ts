import { createHash, generateKeyPairSync, randomUUID, sign } from 'node:crypto';
import { startWeb } from './web.ts';

const json = (body, status = 200) => ({
  status,
  body,
  headers: { 'content-type': 'application/json' },
});
const encoded = (part) => Buffer.from(JSON.stringify(part)).toString('base64url');

/** How each provider differs, after its documentation. `person` is `{id, email, username, verified}`. */
const DIALECTS = {
  entra: {
    path: '/00000000-0000-4000-8000-000000000001/v2.0',
    decode: decodeURIComponent,
    // No `email_verified`; `email` only with a mailbox; `xms_edov` only as an optional claim.
    claims: ({ email, verified }) => ({ email, xms_edov: verified }),
    // It is Microsoft Graph, on a host of its own that a proxy may not allow.
    userInfo: () => ({ status: 403, body: '<html>Access denied</html>' }),
    wrongClient: json(
      {
        error: 'invalid_client',
        error_description: 'AADSTS7000215: Invalid secret.\r\nTrace ID: 1',
      },
      401,
    ),
  },
  authentik: {
    path: '/application/o/spoor/',
    // It takes the parts of HTTP Basic as they come.
    decode: (text) => text,
    claims: ({ email = '' }) => ({ email, email_verified: false }),
    userInfo: json,
    wrongClient: json(
      { error: 'invalid_client', error_description: 'Client authentication failed' },
      400,
    ),
  },
};

/** An OpenID Connect provider that answers as Entra ID or as stock Authentik does. */
export async function startSignInProvider(dialect) {
  const { path, decode, claims, userInfo, wrongClient } = DIALECTS[dialect];
  const web = await startWeb();
  const issuer = web.url + path;
  const sso = { issuer, clientId: 'spoor-prod', clientSecret: 'marker~se.cret_1' };
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const grants = new Map();

  function idToken(payload) {
    const signed = `${encoded({ alg: 'RS256' })}.${encoded(payload)}`;
    return `${signed}.${sign('sha256', Buffer.from(signed), privateKey).toString('base64url')}`;
  }

  web.serve(
    `${path.replace(/\/$/, '')}/.well-known/openid-configuration`,
    json({
      issuer,
      authorization_endpoint: `${web.url}/authorize`,
      token_endpoint: `${web.url}/token`,
      userinfo_endpoint: `${web.url}/userinfo`,
      id_token_signing_alg_values_supported: ['RS256'],
    }),
  );
  web.serve('/userinfo', ({ headers }) =>
    userInfo(grants.get(headers.authorization.slice(7)).payload),
  );
  web.serve('/token', ({ headers, body }) => {
    const [id, secret] = atob(headers.authorization.slice(6))
      .split(':')
      .map((part) => decode(part));
    if (id !== sso.clientId || secret !== sso.clientSecret) return wrongClient;
    const { code, code_verifier: verifier } = Object.fromEntries(new URLSearchParams(body));
    const grant = grants.get(code);
    const challenge = createHash('sha256').update(verifier).digest('base64url');
    if (grant?.challenge !== challenge) return json({ error: 'invalid_grant' }, 400);

    grant.challenge = null;
    return json({ token_type: 'Bearer', access_token: code, id_token: idToken(grant.payload) });
  });

  /** The query string with which the browser comes back from `url`, once `person` has logged in. */
  function logIn(url, person) {
    const {
      state,
      nonce,
      code_challenge: challenge,
    } = Object.fromEntries(new URL(url).searchParams);
    const [code, iat] = [randomUUID(), Math.floor(Date.now() / 1000)];
    const token = {
      iss: issuer,
      aud: sso.clientId,
      sub: person.id,
      iat,
      exp: iat + 300,
      nonce,
    };
    const about = { name: 'Pat Example', preferred_username: person.username ?? person.id };
    grants.set(code, { challenge, payload: { ...token, ...about, ...claims(person) } });
    return new URLSearchParams({ code, state }).toString();
  }

  return { sso, logIn, stop: web.stop };
}
