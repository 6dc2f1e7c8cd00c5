import type { FileContent } from '#server/importers/importer.ts';
import { asText } from '#server/lib/json.ts';
import { type Scan, scanId } from '#server/records/scans.ts';
import type { MasscanRecord } from './masscan-records.ts';

/** What a masscan file says of its run. No form names the targets, and only `-oG` the ports. */
export interface MasscanRun {
  /** Read this one in place of the original, so that its end is seen. */
  file: FileContent;
  /** It has been read to its end, which has no line break. */
  stopsInLine(): boolean;
  /** It has its closing mark. `-oD` writes none, and so never counts as complete. */
  isComplete(): boolean;
  describe(first: MasscanRecord): Scan;
}

const CLOSING_MARK = /(?:<\/nmaprun>|^\]|\}\]|^\{finished: 1\}|^# end|^# Masscan done.*)$/;
const PORTS_SCANNED = /^# Ports scanned: TCP\(\d+;([\d,-]*)\) UDP\(\d+;([\d,-]*)\)/m;
const TAIL_LENGTH = 200;

export function followRun(file: FileContent): MasscanRun {
  let tail = '';
  let hasEnded = false;
  async function* chunks(): AsyncIterable<string> {
    for await (const chunk of file.chunks()) {
      tail = (tail + chunk).slice(-TAIL_LENGTH);
      yield chunk;
    }
    hasEnded = true;
  }
  const isComplete = (): boolean => CLOSING_MARK.test(tail.trim().split('\n').at(-1) ?? '');

  return {
    file: { ...file, chunks },
    stopsInLine: () => hasEnded && !tail.endsWith('\n'),
    isComplete,
    describe({ time, address, port }) {
      const [, tcp, udp] = PORTS_SCANNED.exec(file.head.text) ?? [];
      return {
        id: scanId('masscan', asText(time), address, asText(port)),
        tool: 'masscan',
        targets: [],
        ports: { tcp: tcp || undefined, udp: udp || undefined },
        complete: isComplete(),
        hitsOnly: true,
      };
    },
  };
}
