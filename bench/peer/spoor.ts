import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { nameOf } from '#bench/dns-data.ts';
import { cachedFile, scratchFolder } from '#bench/harness.ts';
import { memoryMb, serve, spoor } from '#bench/spoor.ts';
import type { Output } from '#contract/routes.ts';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import { diskMb, type Figures, IMPORT_RATE, lookupFigures } from './figures.ts';
import type { Target, Workload } from './queries.ts';

/** So that matching has work to do: a thousand indicators, of which ten are in the log. */
function indicatorList(): Promise<string> {
  return cachedFile('peer-indicators.txt', function* () {
    for (let index = 0; index < 1000; index++) {
      yield `${index < 10 ? nameOf(index) : `bad-${index}.example`}\n`;
    }
  });
}

function targetAt(url: string, authorization: string): Target {
  return {
    url,
    headers: { authorization },
    requestFor: (_, value) => ({ path: `/pt/v2/dns/passive?query=${value}` }),
    recordsIn(reply) {
      const { results, queryType } = reply as Output<'GET /pt/v2/dns/passive'>;
      return results.map(({ value, resolve, count }) =>
        queryType === 'domain'
          ? { name: value, address: resolve, count }
          : { name: resolve, address: value, count },
      );
    },
  };
}

export async function measureSpoor(
  log: string,
  workload: Workload,
  { contacts = false, lookups = false },
): Promise<Figures> {
  const dataDir = scratchFolder();
  await spoor('import', await indicatorList(), '--data', dataDir);
  const flags = contacts ? [] : ['--no-contacts'];
  const { output, seconds, peakMb } = await spoor(
    'import',
    log,
    ...flags,
    '--json',
    '--data',
    dataDir,
  );
  const { read, added } = JSON.parse(output) as ImportRecord;
  assert.deepEqual([read, added], [workload.lines, workload.records * (contacts ? 2 : 1)]);
  const figures: Figures = {
    [IMPORT_RATE]: workload.lines / seconds,
    'Import, peak memory MB': peakMb,
    'Disk right after, MB': diskMb(dataDir),
  };

  if (lookups) {
    const server = await serve(dataDir);
    figures['Idle server, MB'] = memoryMb(server.pid, 'VmRSS');
    assert.equal((await server.call('GET /api/v1/matches', {})).total, 10);
    Object.assign(
      figures,
      await lookupFigures(targetAt(server.url, server.authorization), workload),
    );
    await server.stop();
  }
  rmSync(dataDir, { recursive: true });
  return figures;
}
