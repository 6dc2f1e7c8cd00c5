import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readContent, samplePath } from '#testing/read-file.ts';

const corpus = (path) => samplePath(`../corpora/whois/${path}`);
const read = (folder, name) => readContent(readFileSync(corpus(`${folder}/${name}`)), { name });

/** IANA's records of top-level domains, which are not registrations. */
const TOP_LEVEL = ['cn_cn', 'com_com', 'google_google', 'swiss_swiss'];

/** Where the expected parse is wrong, with the value that the reply gives. */
const CORRECTIONS = {
  // It takes the "8" of "(UTC+8)" for the hour.
  'tw_google.com.tw': { registered: '2000-08-29T02:22:50Z', expires: '2021-11-08T16:00:00Z' },
  'tw_google.net.tw': { registered: '2010-08-13T15:16:40Z', expires: '2021-08-12T16:00:00Z' },
  'tw_google.org.tw': { registered: '2017-01-14T11:27:47Z', expires: '2022-01-13T16:00:00Z' },
  'tw_specialized.com.tw': { registered: '2015-12-09T04:30:05Z', expires: '2021-12-09T04:30:05Z' },
  // It reads the expiry day first, though the other date of the same reply has the month first.
  'tk_google.tk': { expires: '2020-03-02' },
  'tk_zcore.tk': { expires: '2022-01-03' },
  // It takes the date on which the name servers' own record changed.
  'ee_git.ee': { updated: '2019-12-13T18:50:04+02:00' },
  'ee_google.ee': { updated: '2020-10-20T20:40:09+03:00' },
  'ee_telia.ee': { updated: '2020-08-03T00:41:44+03:00' },
  // It takes a handle for a name.
  'it_git.it': { registrar: 'Algorithmedia S.r.l.' },
  'it_google.it': { registrar: 'MarkMonitor International Limited' },
  'nu_google.nu': { organization: null },
  'nu_nic.nu': { organization: null },
  'se_git.se': { organization: null },
  'se_google.se': { organization: null },
  // "before 1 January 1996" is no date.
  'ch_switch.ch': { registered: null },
};

/** The expected parse keeps redaction notices as holders. Spoor must give no holder for them. */
const NOTICE =
  /redacted|not (?:disclosed|displayed|shown)|^hidden|data protected|^private (?:person|whois)|^whois (?:privacy|agent)$|registration private|^see \S+$|masked|^n\/a$|ano nymous/i;

const fold = (text) => text?.toLowerCase().replace(/\s+/g, ' ').trim() ?? null;

/** The expected parse leaves some dates as the registry wrote them. These make them readable by `Date`. */
const UNPARSED_DATES = [
  [/^(\d{4})(\d\d)(\d\d)(?: #\d+)?$/, '$1-$2-$3'],
  [/^(\d+)\.(\d+)\.(\d{4})$/, '$3-$2-$1 UTC'],
  [/^\d+ \w+ \d{4}$/, '$& UTC'],
  ['-T', 'T'],
  ['(JST)', '+09:00'],
  ['(GMT+0:00)', 'UTC'],
  [' (YYYY-MM-DD)', ''],
];
const tidyDate = (text) =>
  text && UNPARSED_DATES.reduce((date, rule) => date.replace(...rule), text);

function expectedOf(file) {
  const parse = JSON.parse(readFileSync(corpus(`noterror/${file}.json`), 'utf8'));
  const { domain, registrar, registrant } = parse;
  const date = (name) => domain[`${name}_date_in_time`] ?? tidyDate(domain[`${name}_date`]);
  const fields = {
    registered: date('created'),
    updated: date('updated'),
    expires: date('expiration'),
    // Spoor leaves out the web address or the tag after a registrar's name.
    registrar: registrar?.name?.replace(/\(http.*\)$|\[Tag = .*\]$/, ''),
    nameServers: domain.name_servers,
    name: registrant?.name,
    organization: registrant?.organization,
    ...CORRECTIONS[file],
  };
  return { domain: domain.punycode, fields };
}

function agrees(record, field, expected) {
  if (field === 'nameServers') {
    return record.nameServers.join() === [...new Set(expected)].sort().join();
  }
  if (field === 'registrar') return fold(record.registrar) === fold(expected);
  if (field === 'name' || field === 'organization') {
    // Many registries give one holder, and do not say whether it is a person.
    const holder = record.contacts.registrant ?? {};
    if (expected === null) return !holder[field];
    const isGiven = [holder.name, holder.organization].map(fold).includes(fold(expected));
    return NOTICE.test(expected) ? !isGiven : isGiven;
  }
  const seconds = (date) => date && Math.floor(Date.parse(date) / 1000);
  return seconds(record[field]) === seconds(expected);
}

test("every domain's reply is read, and 99.5% of the fields agree with the expected parse", async () => {
  const files = readdirSync(corpus('noterror')).filter(
    (file) => !file.endsWith('.json') && !TOP_LEVEL.includes(file),
  );
  const wrong = [];
  let compared = 0;
  for (const file of files) {
    const { domain, fields } = expectedOf(file);
    const { format, documents, rejections } = await read('noterror', file);
    const record = documents.find(({ key }) => key === domain)?.body;
    expect.soft([file, format, record?.name, rejections]).toEqual([file, 'whois', domain, []]);

    for (const [field, expected] of Object.entries(fields)) {
      if (expected === undefined) continue;
      compared++;
      if (!record || !agrees(record, field, expected)) wrong.push(`${file} ${field}: ${expected}`);
    }
  }
  expect(compared).toBeGreaterThan(1000);
  expect(wrong.length / compared, wrong.join('\n')).toBeLessThanOrEqual(0.005);
});

test.each(readdirSync(corpus('notfound')))('%s is stored as not registered', async (file) => {
  const { format, documents, sightings } = await read('notfound', file);
  expect([format, sightings]).toEqual(['whois', []]);
  expect(documents).toMatchObject([{ kind: 'no-registration', key: file.split('_')[1] }]);
});
