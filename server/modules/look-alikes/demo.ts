import { toDay } from '#contract/time.ts';
import { daysAgo } from '#server/demo/story.ts';
import type { DemoPart } from '#server/modules/demo/demo-part.ts';
import { DEMO_AUTHOR } from '#server/modules/demo/demo.ts';
import { restate } from './states.ts';

/** Beside the campaign's lures: a domain made for mail, a parked one, a florist and one of our own. */
const PERMUTATIONS = [
  { fuzzer: 'homoglyph', domain: '1arkspur.example', age: 3, dns_mx: ['mx.quickname.test'] },
  { fuzzer: 'omission', domain: 'larkspr.example', age: 1400, dns_a: ['198.51.100.160'] },
  { fuzzer: 'transposition', domain: 'larksupr.example', age: 16 },
  {
    fuzzer: 'dictionary',
    domain: 'larkspur-flowers.example',
    age: 3100,
    dns_a: ['198.51.100.161'],
  },
  { fuzzer: 'tld-swap', domain: 'larkspur.test', age: 2000 },
];

const MARKS = [
  { name: 'larkspur-flowers.example', state: 'harmless' },
  { name: 'larkspur.test', state: 'ours' },
] as const;

export const lookAlikesDemo: DemoPart = {
  files(today) {
    const rows = PERMUTATIONS.map(({ age, ...row }) => ({
      ...row,
      dns_ns: ['ns.quickname.test'],
      whois_created: toDay(daysAgo(today, age)),
    }));
    return [{ name: 'dnstwist.json', content: JSON.stringify(rows) }];
  },

  async seed(services, { tenantId }) {
    const mark = { tenantId, markedBy: DEMO_AUTHOR, before: '', after: '' } as const;
    const marks = MARKS.map((each) => ({ ...mark, ...each }));
    await services.workspace.insertInto('lookAlikeMarks').values(marks).orIgnore().execute();
    await restate(
      services,
      tenantId,
      MARKS.map(({ name }) => name),
    );
  },

  async remove({ workspace }, tenantId) {
    await workspace
      .deleteFrom('lookAlikeMarks')
      .where((where) => where.and({ tenantId, markedBy: DEMO_AUTHOR }))
      .execute();
  },
};
