import type { SeenCertificate } from '#server/modules/attack-surface/insights/evidence.ts';
import { readCertificates } from '#server/modules/certificates/read.ts';
import { type Key, keyText } from '#server/records/keys.ts';
import type { Observations } from './observations.ts';
import { closedAt, type Coverage, replacedAt } from './timeline.ts';

/** A server may hold several certificates for one port, and a scan meets them moments apart. */
const SIDE_BY_SIDE_MS = 3_600_000;

/** The certificates that each server presented, less those that `namesakes` presented too. */
export async function readCertificateEvidence(
  observations: Observations,
  keys: readonly Key[],
): Promise<(key: Key, coverage: Coverage[], namesakes: readonly Key[]) => SeenCertificate[]> {
  const presented = await observations.facts('certificate', keys);
  const ids = new Set(keys.flatMap(presented).map(({ value }) => keyText(value)));
  const known = await readCertificates(observations, [...ids]);

  return (key, coverage, namesakes) => {
    const counted = new Set(namesakes.flatMap(presented).map(({ value }) => value));
    const served = presented(key).flatMap((fact) => {
      const certificate = known.get(keyText(fact.value));
      return certificate ? { ...fact, port: Number(fact.attribute) || null, certificate } : [];
    });
    return served
      .filter(({ value }) => !counted.has(value))
      .map((item) => {
        const rivals = served.filter(
          ({ port, certificate }) => port === item.port && certificate !== item.certificate,
        );
        const shutAt = closedAt({ ...item, address: null, protocol: 'tcp' }, coverage);
        return { ...item, endedAt: replacedAt(item, rivals, SIDE_BY_SIDE_MS) ?? shutAt };
      });
  };
}
