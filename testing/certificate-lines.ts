// Lines of the tools that report certificates, and WHOIS replies, for tests to import.

const TIME = '2024-03-01T10:00:00Z';
const line = (object) => `${JSON.stringify(object)}\n`;

export const tlsxLine = (fields) =>
  line({ timestamp: TIME, ip: '192.0.2.1', port: '443', probe_status: true, ...fields });

export const suricataTlsLine = (address, tls, timestamp = TIME) =>
  line({ timestamp, event_type: 'tls', src_ip: '10.0.0.5', dest_ip: address, dest_port: 443, tls });

export const zeekSslLine = (address, fields) =>
  line({ _path: 'ssl', ts: TIME, 'id.resp_h': address, 'id.resp_p': 443, ...fields });

export const zeekX509Line = ({ subject, issuer, serial, ...fields }) =>
  line({
    _path: 'x509',
    ts: TIME,
    'certificate.subject': subject,
    'certificate.issuer': issuer,
    'certificate.serial': serial,
    ...fields,
  });

export function whoisReply(domain, fields, time = TIME) {
  const lines = Object.entries(fields).map(([label, value]) => `${label}: ${value}\n`);
  return `Domain Name: ${domain}\n${lines.join('')}>>> Last update of WHOIS database: ${time} <<<\n`;
}
