import { certSpotter } from './certspotter.ts';
import { circl } from './circl.ts';
import { crtSh } from './crtsh.ts';
import { directDns } from './direct-dns.ts';
import { directPage } from './direct-page.ts';
import { directTls } from './direct-tls.ts';
import { internetDb } from './internetdb.ts';
import { mnemonic } from './mnemonic.ts';
import { otx } from './otx.ts';
import { peer } from './peer.ts';
import type { Provider } from './provider.ts';
import { rdap } from './rdap.ts';
import { shodan } from './shodan.ts';
import { urlscan } from './urlscan.ts';
import { virusTotal } from './virustotal.ts';

/** In the order in which pages list them. */
export const providers: readonly Provider[] = [
  rdap,
  crtSh,
  mnemonic,
  certSpotter,
  circl,
  otx,
  virusTotal,
  urlscan,
  shodan,
  internetDb,
  peer,
  directDns,
  directTls,
  directPage,
];
