import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';

export const SMTP_LOGIN = { username: 'spoor', password: 'marker-password' };

const unquote = (raw) =>
  Buffer.from(
    raw
      .replace(/=\r\n/g, '')
      .replace(/=([\dA-F]{2})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16))),
    'latin1',
  ).toString();

/** A real SMTP server. With a certificate it demands encryption and `SMTP_LOGIN`. */
export async function startSmtp(tls = undefined) {
  const mails = [];
  const state = { refusing: false };
  const server = new SMTPServer({
    ...(tls ?? { disabledCommands: ['STARTTLS', 'AUTH'] }),
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth: ({ username, password }, _session, done) =>
      password === SMTP_LOGIN.password
        ? done(null, { user: username })
        : done(new Error('Wrong password')),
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
    settings: { host: '127.0.0.1', port, security: 'none', sender: 'spoor@acme.example' },
    stop: () => new Promise((resolve) => server.close(resolve)),
  };
}
