import { readTime } from '#contract/time.ts';
import { readAddress } from '#contract/values/addresses.ts';
import { sendCertificate } from '#server/importers/certificates/send-certificate.ts';
import type { Entry, EntryImporter, FileContent } from '#server/importers/importer.ts';
import {
  childNamed,
  childrenNamed,
  type XmlElement,
  xmlEntries,
  xmlRoot,
} from '#server/importers/xml-entries.ts';
import { addHostSystem } from '#server/records/products/operating-systems.ts';
import { addScan, addScannedHost, type Scan, scanId } from '#server/records/scans.ts';
import {
  addPointer,
  addResolution,
  addService,
  readProtocol,
  requireAddress,
  requirePort,
} from '#server/records/services.ts';
import type { Sink } from '#server/records/sink.ts';
import { describePort, headersOf, scriptOf, scriptValue, stateOf } from './nmap-port.ts';
import { addPageTraits, analysePage, siteUrl } from './page.ts';

interface Run {
  scan: Scan;
  start: number | null;
}

/** Options whose value stands apart and could pass for a target. */
const TAKES_VALUE =
  /^(?:-o[ANXGS]|-i[LR]|-[DSegp]|--(?:exclude|script|dns-servers|stylesheet|resume|datadir|proxies).*)$/;

function targetsIn(command: string): string[] {
  const words = command.replace(/"[^"]*"/g, '""').split(/\s+/);
  return words.filter(
    (word, index) =>
      index > 0 &&
      /^[\w:][\w.:/,*-]+$/.test(word) &&
      /.[.:]./.test(word) &&
      !TAKES_VALUE.test(words[index - 1] ?? ''),
  );
}

function startRun({ attributes }: XmlElement): Run {
  const { args = '', start } = attributes;
  const id = scanId('nmap', start, args);
  const targets = targetsIn(args);
  return {
    start: readTime(start),
    scan: { id, tool: 'nmap', targets, ports: {}, complete: false, hitsOnly: false },
  };
}

function namesOf(host: XmlElement, type: 'user' | 'PTR'): string[] {
  return childrenNamed(childNamed(host, 'hostnames'), 'hostname')
    .filter(({ attributes }) => attributes.type === type)
    .flatMap(({ attributes }) => attributes.name ?? []);
}

const LEAST_ACCURACY = 90;

/** The best matches of `-O`, and what the services said they run on. */
function systemGuesses(host: XmlElement): string[] {
  const matches = childrenNamed(childNamed(host, 'os'), 'osmatch').map((each) => each.attributes);
  const best = Math.max(LEAST_ACCURACY, ...matches.map(({ accuracy }) => Number(accuracy) || 0));
  const ports = childrenNamed(childNamed(host, 'ports'), 'port');
  return [
    ...matches.flatMap(({ name, accuracy }) => (name && Number(accuracy) === best ? name : [])),
    ...ports.flatMap((port) => childNamed(port, 'service')?.attributes.ostype ?? []),
  ].filter((guess) => guess !== 'Unix');
}

function readHost(sink: Sink, host: XmlElement, run: Run): void {
  if (childNamed(host, 'status')?.attributes.state === 'down') {
    sink.skip('the host was down');
    return;
  }
  const addresses = childrenNamed(host, 'address').map(({ attributes }) => attributes);
  const address = addresses.find(({ addrtype }) => addrtype !== 'mac')?.addr ?? '';
  requireAddress(address);
  const time = readTime(host.attributes.endtime) ?? run.start;
  const hostname = namesOf(host, 'user').find((name) => !readAddress(name)) ?? null;
  // Read in full first, so that a host that is rejected leaves nothing behind.
  const ports = childrenNamed(childNamed(host, 'ports'), 'port').flatMap((element) => {
    const protocol = readProtocol(element.attributes.protocol);
    return protocol ? [{ element, protocol, port: requirePort(element.attributes.portid) }] : [];
  });

  if (hostname) addResolution(sink, hostname, address, time);
  addHostSystem(sink, { hostname, address }, systemGuesses(host), time);
  for (const name of namesOf(host, 'PTR')) addPointer(sink, address, name, time);

  for (const { element, protocol, port } of ports) {
    addService(
      sink,
      { address, hostname, port, protocol, tool: 'nmap', ...describePort(element) },
      time,
    );

    const pem = scriptValue(scriptOf(element, 'ssl-cert'), 'pem');
    if (pem) sendCertificate(sink, { encoded: pem }, { address, host: hostname, port, time });
    const headers = headersOf(element);
    if (headers.length === 0) continue;
    const site = { host: hostname ?? address, address };
    addPageTraits(sink, site, analysePage({ url: siteUrl(site.host), headers }), time);
  }

  if (host.attributes.timedout === 'true') {
    sink.skip('the scan of the host timed out');
    return;
  }
  const open = ports
    .filter(({ element }) => stateOf(element) === 'open')
    .map(({ protocol, port }) => `${protocol}/${port}`);
  addScannedHost(sink, { scan: run.scan.id, address, hostname, open }, time);
}

async function* entries(file: FileContent, sink: Sink): AsyncIterable<Entry> {
  // `--append-output` and `--resume` put several runs in one file.
  const runs = new Map<XmlElement, Run>();
  let number = 0;
  for await (const { element, parents } of xmlEntries(file, sink, [
    'scaninfo',
    'host',
    'finished',
  ])) {
    const root = parents.findLast(({ name }) => name === 'nmaprun');
    if (!root) continue;
    const run = runs.get(root) ?? startRun(root);
    runs.set(root, run);

    if (element.name === 'host') {
      yield { position: `host ${++number}`, read: () => readHost(sink, element, run) };
    } else if (element.name === 'finished') {
      run.scan.complete = element.attributes.exit !== 'error';
    } else {
      const protocol = readProtocol(element.attributes.protocol);
      const { type = '', services } = element.attributes;
      // These kinds of scan never report a port as open.
      const isBlind = ['ack', 'fin', 'null', 'xmas', 'maimon'].includes(type);
      if (protocol && services && !isBlind) run.scan.ports[protocol] = services;
    }
  }
  for (const { scan, start } of runs.values()) addScan(sink, scan, start);
}

export const nmap: EntryImporter = {
  name: 'nmap',
  label: 'Nmap XML',
  howTo: 'Run `nmap -sV --script ssl-cert,http-title -oX scan.xml` against your own hosts.',
  source: { name: 'nmap', kind: 'scan' },
  reads: 'entries',
  detect: (head) => xmlRoot(head) === 'nmaprun' && !/scanner=.masscan/.test(head.text),
  entries,
};
