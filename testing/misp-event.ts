/** A numbered version of one MISP event, which names these domains and addresses. */
export function mispEvent(version, values) {
  const timestamp = String(1_700_000_000 + version);
  const Attribute = values.map((value) => ({
    type: /^[\d.]+$/.test(value) ? 'ip-dst' : 'domain',
    category: 'Network activity',
    to_ids: true,
    timestamp,
    value,
  }));
  const uuid = '5f0c1d2e-0000-4000-8000-000000000001';
  return JSON.stringify({
    Event: { uuid, info: 'Campaign', date: '2024-01-01', timestamp, Attribute },
  });
}
