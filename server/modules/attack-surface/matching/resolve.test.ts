import { expect, test } from 'vitest';
import { identify, isSameProduct, productKey } from './products.ts';
import { resolveProduct } from './resolve.ts';

const named = (text) => identify(text.split(':')[0] || null, text.split(':')[1]);

function resolve(seenName, ...recordedNames) {
  const [seen, recorded] = [named(seenName), recordedNames.map(named)];
  const found = seen.known
    ? recorded.filter((each) => isSameProduct(seen, each))
    : resolveProduct(seen, recorded).products;
  return found.map(productKey);
}

test.each([
  ['rejetto:httpfileserver', 'rejetto:http_file_server'],
  ['ipswitch:ws_ftp', 'progress:ws_ftp_server'],
  ['linoma:goanywhere_mft', 'fortra:goanywhere_managed_file_transfer'],
  ['openresty:ngx_openresty', 'openresty:openresty'],
  ['serv-u:serv-u', 'solarwinds:serv-u_file_server'],
  ['zimbra:zimbra_collaboration_suite', 'synacor:zimbra_collaboration_suite'],
  ['goahead:goahead_webserver', 'embedthis:goahead'],
  ['alt-n:mdaemon', 'mdaemon:email_server'],
  ['trend_micro:officescan', 'trendmicro:office_scan'],
  ['oldco:heronbridge', 'newco:heron_bridge'],
  [':Apache Solr', 'apache:solr'],
  [':OpenSMTPD', 'openbsd:opensmtpd'],
])('%s is %s', (seen, recorded) => expect(resolve(seen, recorded)).toHaveLength(1));

test.each([
  ['ibm:http_server', 'apache:http_server'],
  ['cerberusftp:ftp_server', 'windriver:ftp_server'],
  ['filezilla-project:filezilla_server', 'filezilla-project:filezilla'],
  ['openvpn:openvpn', 'openvpn:openvpn_access_server'],
  ['apache:spark', 'cisco:spark'],
  ['hashicorp:vault', 'autodesk:vault'],
  ['openbsd:ftpd', 'openbsd:openbsd'],
  ['nagios:nagios', 'nagios:nagios_xi'],
  ['apache:traffic_server', 'inktomi:traffic_server'],
  ['microsoft:.net_framework', 'microsoft:.net'],
  ['angular:angular', 'angularjs:angular.js'],
  [':Privoxy http proxy', 'php:php'],
  ['sybase:adaptive_server_anywhere', 'cisco:asa'],
  ['hp:integrated_lights-out', 'oracle:integrated_lights_out'],
  [':gateway', 'citrix:gateway'],
  ['kerio:connect', ':connect'],
])('%s is not %s', (seen, recorded) => expect(resolve(seen, recorded)).toEqual([]));

test('a namesake gives way to the maker’s own product, and two namesakes to doubt', () => {
  expect(resolve('a:heron_bridge', 'a:heron_bridge', 'b:heron_bridge')).toEqual(['a:heron_bridge']);
  expect(resolve('a:heron_bridge', 'b:heron_bridge', 'c:heron_bridge')).toEqual([]);
  expect(resolve(':spark', 'apache:spark', 'cisco:spark')).toEqual([]);
});
