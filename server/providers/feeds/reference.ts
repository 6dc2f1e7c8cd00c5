import { DAY_MS, toDay } from '#contract/time.ts';
import { requireOk, unexpected } from '#server/providers/replies.ts';
import { joinPath } from '#server/providers/service.ts';
import { type Feed, oneFile } from './feed.ts';

export const attack: Feed = {
  name: 'attack',
  label: 'MITRE ATT&CK',
  description: 'Groups and software, and which uses which. © The MITRE Corporation.',
  website: 'https://attack.mitre.org/',
  address:
    'https://raw.githubusercontent.com/mitre-attack/attack-stix-data/master/enterprise-attack/enterprise-attack.json',
  format: 'attack',
  everyHours: 168,
  run: oneFile('enterprise-attack.json'),
};

export const ipToAs: Feed = {
  name: 'ip-to-as',
  label: 'IP to AS',
  description: 'Which network announces each address.',
  website: 'https://iptoasn.com/',
  address: 'https://iptoasn.com/data/ip2asn-combined.tsv.gz',
  format: 'ip-to-as',
  everyHours: 168,
  run: oneFile('ip2asn-combined.tsv.gz'),
};

export const newDomains: Feed = {
  name: 'new-domains',
  label: 'New domains',
  description:
    'The last week’s registrations, from HaGeZi and Stamus Labs. Only look-alikes are kept.',
  website: 'https://github.com/hagezi/nrd',
  address: 'https://raw.githubusercontent.com/hagezi/nrd/main/domains/nrd7.txt',
  format: 'new-domains',
  everyHours: 24,
  keepsOnlyLookAlikes: true,
  run: oneFile('nrd7.txt'),
};

export const tranco: Feed = {
  name: 'tranco',
  label: 'Tranco',
  description: 'The million most popular domains, by rank.',
  website: 'https://tranco-list.eu/',
  address: 'https://tranco-list.eu',
  terms: 'One of its inputs is licensed for non-commercial use only (CC BY-NC).',
  format: 'tranco',
  everyHours: 168,

  async run(call) {
    // A day's list is ready only once that day has ended.
    const url = joinPath(call.address, `daily_list_id?date=${toDay(call.now - 2 * DAY_MS)}`);
    const reply = requireOk(await call.outbound.http({ url }), { keyed: false });
    const id = reply.body.toString().trim();
    if (!/^\w{1,16}$/.test(id)) throw unexpected(id);
    if (call.marks.get('list') === id) return;
    call.marks.clear();
    await call.importUrl('top-1m.csv', { url: joinPath(call.address, `download/${id}/1000000`) });
    call.marks.set('list', id);
  },
};
