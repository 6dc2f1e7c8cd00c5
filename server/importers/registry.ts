import { certificateFile } from './certificates/certificate-file.ts';
import { certSpotter } from './certificates/certspotter.ts';
import { crtSh } from './certificates/crtsh.ts';
import { tlsx } from './certificates/tlsx.ts';
import { cof } from './dns/cof.ts';
import { dnstwist } from './dns/dnstwist.ts';
import { dnsx } from './dns/dnsx.ts';
import { passivedns } from './dns/passivedns.ts';
import { subfinder } from './dns/subfinder.ts';
import { har } from './hosts/har.ts';
import { httpx } from './hosts/httpx.ts';
import { internetDb } from './hosts/internetdb.ts';
import { ipToAs } from './hosts/ip-to-as.ts';
import { masscan } from './hosts/masscan.ts';
import { nmap } from './hosts/nmap.ts';
import { shodan } from './hosts/shodan.ts';
import { tranco } from './hosts/tranco.ts';
import type { Importer } from './importer.ts';
import { indicatorList } from './intel/indicator-list.ts';
import { malwareBazaar } from './intel/malware-bazaar.ts';
import { mispGalaxy } from './intel/misp/misp-galaxy.ts';
import { mispEvent, mispManifest } from './intel/misp/misp.ts';
import { attack, stix } from './intel/stix/stix.ts';
import { threatFox } from './intel/threatfox.ts';
import { urlhaus } from './intel/urlhaus.ts';
import { warningList } from './intel/warning-list.ts';
import { mapped } from './mapped/mapped.ts';
import { newDomains } from './registration/new-domains.ts';
import { rdap } from './registration/rdap.ts';
import { whois } from './registration/whois.ts';
import { adGuard } from './resolvers/adguard.ts';
import { bind } from './resolvers/bind.ts';
import { dnsmasq } from './resolvers/dnsmasq.ts';
import { route53 } from './resolvers/route53.ts';
import { squid } from './resolvers/squid.ts';
import { unbound } from './resolvers/unbound.ts';
import { windowsDns } from './resolvers/windows-dns.ts';
import { greenboneCsv, greenboneXml } from './scanners/greenbone.ts';
import { nessusCsv } from './scanners/nessus-csv.ts';
import { nessusXml } from './scanners/nessus-xml.ts';
import { nuclei } from './scanners/nuclei.ts';
import { qualysCsv } from './scanners/qualys-csv.ts';
import { qualysXml } from './scanners/qualys-xml.ts';
import { testssl } from './scanners/testssl.ts';
import { suricata } from './suricata/suricata.ts';
import { cve5 } from './vulnerabilities/cve5.ts';
import { endOfLife } from './vulnerabilities/end-of-life.ts';
import { epss } from './vulnerabilities/epss.ts';
import { kev } from './vulnerabilities/kev.ts';
import { nvd } from './vulnerabilities/nvd.ts';
import { zeek } from './zeek/zeek.ts';

/** Detection tries them in this order, so a format that accepts almost anything goes last. */
export const importers: readonly Importer[] = [
  // Sensors
  zeek,
  suricata,
  passivedns,
  adGuard,
  route53,
  // Vulnerabilities and their scanners
  nvd,
  cve5,
  kev,
  endOfLife,
  nuclei,
  nessusXml,
  nessusCsv,
  greenboneXml,
  greenboneCsv,
  qualysXml,
  qualysCsv,
  testssl,
  epss,
  // Hosts and networks
  nmap,
  masscan,
  har,
  httpx,
  shodan,
  internetDb,
  ipToAs,
  tranco,
  // DNS tools and services
  cof,
  dnsx,
  subfinder,
  dnstwist,
  newDomains,
  // Intelligence
  attack,
  stix,
  mispEvent,
  mispManifest,
  mispGalaxy,
  warningList,
  threatFox,
  urlhaus,
  malwareBazaar,
  // Certificates and registration
  tlsx,
  crtSh,
  certSpotter,
  rdap,
  certificateFile,
  whois,
  // Text logs, whose lines other files may quote
  dnsmasq,
  unbound,
  bind,
  windowsDns,
  squid,
  mapped,
  // Last, since it reads free text
  indicatorList,
];
