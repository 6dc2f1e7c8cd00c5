import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import ipaddr from 'ipaddr.js';

const TYPES = { A: 1, NS: 2, CNAME: 5, SOA: 6, PTR: 12, MX: 15, TXT: 16, AAAA: 28 };
const [SERVER_FAILURE, NO_SUCH_NAME] = [2, 3];

const words = (...numbers) => Buffer.from(numbers.flatMap((number) => [number >> 8, number & 255]));
const counted = (text) =>
  Buffer.concat([Buffer.from([Buffer.byteLength(text)]), Buffer.from(text)]);
const wireName = (name) => Buffer.concat([...name.split('.'), ''].map(counted));

function wireData(type, data) {
  if (type === 'A' || type === 'AAAA') return Buffer.from(ipaddr.parse(data).toByteArray());
  if (type === 'TXT') return counted(data);
  if (type === 'MX') return Buffer.concat([words(10), wireName(data)]);
  if (type !== 'SOA') return wireName(data);
  return Buffer.concat([wireName(data), wireName(`hostmaster.${data}`), Buffer.alloc(20)]);
}

function readQuestion(packet) {
  const labels = [];
  let at = 12;
  for (; packet[at] > 0; at += packet[at] + 1) {
    labels.push(packet.toString('ascii', at + 1, at + 1 + packet[at]));
  }
  const type = Object.keys(TYPES).find((each) => TYPES[each] === packet.readUInt16BE(at + 1));
  return { name: labels.join('.').toLowerCase(), type, bytes: packet.subarray(12, at + 5) };
}

/** A name server for `zone`: `{ name: { A: ['127.0.0.1'] } }`. A name may be `'fail'` or `'hang'`. */
export async function startDns(delayMs = 0) {
  const zone = {};
  const queries = [];
  let isOpen = true;
  const socket = createSocket('udp4').on('message', (packet, from) => {
    const { name, type, bytes } = readQuestion(packet);
    queries.push({ name, type });
    if (zone[name] === 'hang') return;
    const answers = (zone[name]?.[type] ?? []).map((data) => {
      const content = wireData(type, data);
      return Buffer.concat([words(0xc00c, TYPES[type], 1, 0, 0, content.length), content]);
    });
    const failure = zone[name] === 'fail' ? SERVER_FAILURE : 0;
    const flags = 0x8180 | (name in zone ? failure : NO_SUCH_NAME);
    const header = words(packet.readUInt16BE(0), flags, 1, answers.length, 0, 0);
    const reply = Buffer.concat([header, bytes, ...answers]);
    const send = () => isOpen && socket.send(reply, from.port, from.address);
    if (delayMs > 0) setTimeout(send, delayMs);
    else send();
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  function stop() {
    isOpen = false;
    return once(socket.close(), 'close');
  }
  return { server: `127.0.0.1:${socket.address().port}`, zone, queries, stop };
}
