import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';

const SENDER = 'spoor@acme.example';

export const SMTP_LOGIN = { username: 'spoor', password: 'marker-password' };

export const SMTP_CLIENT = { clientId: 'spoor-mailer', clientSecret: 'marker~se+cret/1' };
export const SMTP_SCOPE = 'https://outlook.office365.com/.default';
const SMTP_TOKEN = 'marker-token';

/** A token endpoint for `web.serve`. It refuses as Entra ID does, but also repeats a wrong secret. */
export function grantToken({ body }) {
  const form = Object.fromEntries(new URLSearchParams(body));
  const refuse = (status, error, description) => ({
    status,
    body: { error, error_description: `${description}\r\nTrace ID: 1` },
  });
  if (form.grant_type !== 'client_credentials') {
    return refuse(400, 'unsupported_grant_type', 'AADSTS70003: Unsupported grant type.');
  }
  if (form.client_id !== SMTP_CLIENT.clientId || form.client_secret !== SMTP_CLIENT.clientSecret) {
    return refuse(401, 'invalid_client', `AADSTS7000215: Invalid client secret in ${body}`);
  }
  if (form.scope !== SMTP_SCOPE) return refuse(400, 'invalid_scope', 'AADSTS1002012: Bad scope.');
  return { body: { token_type: 'Bearer', expires_in: 3599, access_token: SMTP_TOKEN } };
}

/** Exchange takes a token only for a mailbox that the application was given. */
function checkLogin({ method, username, password, accessToken }, _session, done) {
  if (method !== 'XOAUTH2') {
    if (password === SMTP_LOGIN.password) return done(null, { user: username });
    return done(new Error('Wrong password'));
  }
  if (accessToken === SMTP_TOKEN && username === SENDER) return done(null, { user: username });
  return done(new Error(`5.7.3 Authentication unsuccessful [${accessToken}]`));
}

const unquote = (raw) =>
  Buffer.from(
    raw
      .replace(/=\r\n/g, '')
      .replace(/=([\dA-F]{2})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16))),
    'latin1',
  ).toString();

/** A real SMTP server. With a certificate it demands encryption and `SMTP_LOGIN` or a token. */
export async function startSmtp(tls = undefined) {
  const mails = [];
  const state = { refusing: false };
  const server = new SMTPServer({
    ...(tls ?? { disabledCommands: ['STARTTLS', 'AUTH'] }),
    disableReverseLookup: true,
    closeTimeout: 1,
    authMethods: ['PLAIN', 'LOGIN', 'XOAUTH2'],
    onAuth: checkLogin,
    onMailFrom: (_address, _session, done) =>
      done(state.refusing ? Object.assign(new Error('Try later'), { responseCode: 451 }) : null),
    async onData(stream, { envelope, secure }, done) {
      const [headers, ...body] = (await text(stream)).split('\r\n\r\n');
      const to = envelope.rcptTo.map(({ address }) => address).join();
      mails.push({ to, secure, headers, text: unquote(body.join('\r\n\r\n')) });
      done();
    },
  });
  server.on('error', () => undefined);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.server.address();
  return {
    mails,
    state,
    /** The input of `PUT /api/v1/mail-server`. */
    settings: { host: '127.0.0.1', port, security: 'none', sender: SENDER },
    stop: () => new Promise((resolve) => server.close(resolve)),
  };
}
