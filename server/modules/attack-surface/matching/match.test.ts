import { describe, expect, test } from 'vitest';
import {
  readAffected,
  readConfigurations,
} from '#server/importers/vulnerabilities/applicability.ts';
import { anyOf, cpe } from '#testing/cve-files.ts';
import { matchVersion, settle } from './match.ts';
import { exactVersion, identify, indexTerm, searchTerms } from './products.ts';

function installed(text) {
  const [vendor, name, version = null] = text.split(':');
  const product = identify(vendor || null, name);
  return { product, version: exactVersion(product, version) };
}

/** The match for the first piece of software, on an asset that runs all of them. */
function match({ configurations = [], affected = [] }, ...software) {
  const cve = {
    configurations: readConfigurations(configurations),
    affected: readAffected(affected),
  };
  const all = software.map(installed);
  return settle(matchVersion(cve, all[0].product, all[0].version), { installed: all, systems: [] });
}

const listing = (...matches) => ({ configurations: [{ nodes: [anyOf(...matches)] }] });
const matching = (cve, product, versions) =>
  versions.split(' ').filter((version) => match(cve, `${product}:${version}`));

test('ranges go by version order and not by text', () => {
  const ssh = listing(cpe('a:openbsd:openssh', { versionEndExcluding: '7.8' }));
  expect(matching(ssh, 'openbsd:openssh', '10.0 7.8p1 7.7p1')).toEqual(['7.7p1']);
  const bounds = { versionStartIncluding: '1.1.1', versionEndExcluding: '1.1.1l' };
  const ssl = listing(cpe('a:openssl:openssl', bounds));
  expect(matching(ssl, 'openssl:openssl', '1.1.0g 1.1.1k 1.1.1l')).toEqual(['1.1.1k']);
});

test("a patch level is compared with the CPE's update field", () => {
  const cve = listing(
    cpe('a:openbsd:openssh', { versionEndIncluding: '7.7' }),
    cpe('a:openbsd:openssh:9.3:p1'),
    cpe('a:openbsd:openssh:9.4:-'),
    cpe('a:openbsd:openssh:9.5:rc1'),
  );
  const versions = '7.7p1 9.3p1 9.3p2 9.4 9.4p1 9.5';
  expect(matching(cve, 'openbsd:openssh', versions)).toEqual(['7.7p1', '9.3p1', '9.4']);
});

test('a vendor may go by another name, but a namesake of another vendor does not match', () => {
  const nginx = listing(cpe('a:f5:nginx', { versionEndExcluding: '1.20.1' }));
  for (const vendor of ['igor_sysoev', 'nginx', '']) {
    expect(match(nginx, `${vendor}:nginx:1.19.0`)).toMatchObject({ fixedIn: '1.20.1' });
  }
  expect(match(listing(cpe('a:oracle:http_server')), 'apache:http_server:2.4.7')).toBeNull();
  expect(searchTerms(identify('igor_sysoev', 'nginx'))).toContain(
    indexTerm('F5', 'NGINX Open Source'),
  );
});

test('a branch is no version, and a CPE with no version matches none', () => {
  expect(installed('apache:http_server:2.4').version).toBeNull();
  expect(match(listing(cpe('a:example:shop:-')), 'example:shop:1.0')).toBeNull();
});

describe('a configuration with a platform', () => {
  const platform = anyOf(cpe('o:example:os:7.0', { vulnerable: false }));
  const on = (node) => ({
    configurations: [{ operator: 'AND', nodes: [anyOf(cpe('a:example:shop:1.0')), node] }],
  });

  test('matches with a note when the platform cannot be seen', () => {
    expect(match(on(platform), 'example:shop:1.0').note).toMatch(/only with example os, which/);
  });

  test('is settled when the platform is seen', () => {
    expect(match(on(platform), 'example:shop:1.0', 'example:os:7.0').note).toBeNull();
    expect(match(on(platform), 'example:shop:1.0', 'example:os:8.0')).toBeNull();
  });

  test('is turned round by negate', () => {
    const without = on({ ...platform, negate: true });
    expect(match(without, 'example:shop:1.0', 'example:os:7.0')).toBeNull();
    expect(match(without, 'example:shop:1.0', 'example:os:8.0').note).toBeNull();
    expect(match(without, 'example:shop:1.0').note).toMatch(/only without example os/);
  });

  test('does not make the platform itself vulnerable', () => {
    expect(match(on(platform), 'example:os:7.0', 'example:shop:1.0')).toBeNull();
  });
});

describe("a CVE's own ranges", () => {
  const stated = (fields, ...versions) => ({
    affected: [{ ...fields, versions: versions.map((each) => ({ status: 'affected', ...each })) }],
  });

  test('match by the names that people write', () => {
    const names = { vendor: 'Apache Software Foundation', product: 'Apache HTTP Server' };
    const cve = stated(names, { version: '2.4.0', lessThanOrEqual: '2.4.59' });
    expect(matching(cve, 'apache:http_server', '2.2.22 2.4.7 2.4.60')).toEqual(['2.4.7']);
  });

  test('follow changes of status within a range', () => {
    const changes = [{ at: '1.26.2', status: 'unaffected' }];
    const cve = stated({ product: 'nginx' }, { version: '1.5.13', lessThan: '*', changes });
    expect(match(cve, 'f5:nginx:1.19.0').fixedIn).toBe('1.26.2');
    expect(match(cve, 'f5:nginx:1.26.2')).toBeNull();
  });

  test('"affected by default" does not include the fixed versions', () => {
    const fields = { vendor: 'PHP Group', product: 'PHP', defaultStatus: 'affected' };
    const cve = stated(fields, { version: '8.1.*', lessThan: '8.1.29' });
    expect(matching(cve, 'php:php', '5.6.40 8.1.2 8.1.29 8.4.1')).toEqual(['5.6.40', '8.1.2']);
  });
});

test.each([
  [[{ version: '2.4.17', lessThan: '2.4.17*' }], '2.4.20 2.4.49 2.6.0'],
  [[{ version: '2.4.17', lessThan: 'Apache HTTP Server 2.4*' }], '2.4.20 2.4.49'],
  [[{ version: 'Apache HTTP Server 2.4', lessThanOrEqual: '2.4.48' }], '2.4.7 2.4.20'],
  [[{ version: 'Apache HTTP Server 2.4 2.4.49' }], '2.4.49'],
  [
    [
      { version: '2.4.17', lessThan: 'unspecified' },
      { version: 'unspecified', lessThan: '2.4.49' },
    ],
    '2.4.20',
  ],
  [[{ version: 'next of 2.4.20', lessThan: 'unspecified' }], '2.4.49 2.6.0'],
  [[{ version: '>= 2.4.8 < 2.4.49' }], '2.4.20'],
  [[{ version: '2.4.0-2.4.20' }], '2.4.7 2.4.20'],
  [[{ version: '2.4.7 and 2.6.0' }], '2.4.7 2.6.0'],
  [[{ version: '2.4.x before 2.4.20' }], '2.4.7'],
  [[{ version: '2.4.49 and later' }], '2.4.49 2.6.0'],
  [[{ version: 'R4', lessThan: '*' }], ''],
])('the versions %j cover %s', (entries, expected) => {
  const versions = entries.map((each) => ({ status: 'affected', ...each }));
  const cve = { affected: [{ vendor: 'Apache', product: 'Apache HTTP Server', versions }] };
  const found = matching(cve, 'apache:http_server', '2.2.34 2.4.7 2.4.20 2.4.49 2.6.0');
  expect(found.join(' ')).toBe(expected);
});
