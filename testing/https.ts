import { writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { selfSigned } from './stand-ins/certificate.ts';

/** A certificate for a name, as files in the folder, and a client that trusts it alone. */
export function httpsIdentity(folder, name) {
  const { cert, key } = selfSigned(name);
  const [certFile, keyFile] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  writeFileSync(certFile, cert);
  writeFileSync(keyFile, key);

  /** Calls that name at a port on loopback. */
  const send = (port, path, { headers = {}, body = '', ...rest } = {}) =>
    new Promise((resolve, reject) => {
      const options = { host: '127.0.0.1', port, path, ca: cert, servername: name, ...rest };
      request({ ...options, agent: false, headers: { host: name, ...headers } }, async (reply) =>
        resolve({ status: reply.statusCode, headers: reply.headers, text: await text(reply) }),
      )
        .on('error', reject)
        .end(body);
    });
  return { certFile, keyFile, send };
}
