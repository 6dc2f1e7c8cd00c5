import { readTime } from '#contract/time.ts';
import { sendCertificate } from '#server/importers/certificates/send-certificate.ts';
import {
  ENDS_EARLY,
  type Entry,
  type EntryImporter,
  type FileContent,
  type FileHead,
  UnreadableFile,
} from '#server/importers/importer.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { headHasKeys, isJson } from '#server/importers/json.ts';
import { splitLines } from '#server/importers/lines.ts';
import { xmlEntries, xmlRoot } from '#server/importers/xml-entries.ts';
import { productsInBanner, productsInHeaders, readHeaders } from '#server/records/banners.ts';
import { addNames } from '#server/records/known-names.ts';
import { addScan } from '#server/records/scans.ts';
import {
  addService,
  readProtocol,
  requireAddress,
  requirePort,
  type Service,
} from '#server/records/services.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { fromJson, fromLine, fromXml, LIST_LINE, type MasscanRecord } from './masscan-records.ts';
import { followRun, type MasscanRun } from './masscan-run.ts';
import { addPageTraits, analysePage, siteUrl } from './page.ts';

const PINGS = new Set(['icmp', 'arp']);
const HEADING = /^\s*# ?masscan\b/i;
const BINARY_MARK = 'masscan/1.';

/** masscan reports the parts of one answer as records of their own. */
function describeBanner(service: string, banner: string): Partial<Service> {
  if (service === 'title') return { name: 'http', title: banner };
  if (service === 'http.server') {
    return { name: 'http', products: productsInHeaders([['server', banner]]) };
  }
  if (service === 'ssl') return { tls: true, banner };
  return { name: service, banner, products: productsInBanner(banner) };
}

function addRecord(sink: Sink, record: MasscanRecord): void {
  const address = record.address ?? '';
  requireAddress(address);
  const port = requirePort(record.port);
  const protocol = readProtocol(record.protocol);
  if (!protocol) {
    if (!PINGS.has(record.protocol ?? '')) {
      throw new Rejection('the protocol is missing or unknown');
    }
    sink.skip('an answer to a ping is no service');
    return;
  }
  const time = readTime(record.time);
  const { service, banner } = record;
  if (service?.startsWith('X509') && banner) {
    // X509CA marks the rest of the chain, which is not the server's own.
    const server = service === 'X509' ? { address, port } : {};
    if (!sendCertificate(sink, { encoded: banner }, { ...server, time })) {
      sink.skip('the certificate is cut short or unreadable');
    }
    return;
  }

  const state = record.status === 'closed' ? 'closed' : 'open';
  const details = service && banner ? describeBanner(service, banner) : {};
  addService(sink, { ...details, address, port, protocol, state, tool: 'masscan' }, time);
  // After the cipher, this banner lists the names in the certificate.
  if (service === 'ssl' && banner) addNames(sink, banner.split(', ').slice(1), time);
  if (service === 'http' && banner) {
    const facts = analysePage({ url: siteUrl(address), headers: readHeaders(banner) });
    addPageTraits(sink, { host: address, address }, facts, time);
  }
}

/** Before version 1.0.5 the JSON ended with an object that is not JSON. */
async function* withoutTrailer(file: FileContent): AsyncIterable<string> {
  for await (const lines of splitLines(file.chunks())) {
    yield `${lines.join('\n').replace('{finished: 1}', '')}\n`;
  }
}

type Add = (records: MasscanRecord[]) => void;

async function* textEntries(run: MasscanRun, sink: Sink, add: Add): AsyncIterable<Entry> {
  const hasHeading = HEADING.test(run.file.head.text);
  let number = 0;
  for await (const lines of splitLines(run.file.chunks())) {
    // What is left of a cut line can look sound, with a shorter time or version.
    if (hasHeading && run.stopsInLine()) break;
    for (const line of lines.map((each) => each.trim())) {
      number++;
      if (line === '' || line.startsWith('#')) continue;
      yield { position: `line ${number}`, read: () => add([fromLine(line)]) };
    }
  }
  if (hasHeading && !run.isComplete()) sink.warn(ENDS_EARLY);
}

async function* entries(file: FileContent, sink: Sink): AsyncIterable<Entry> {
  if (file.head.text.startsWith(BINARY_MARK)) {
    throw new UnreadableFile(
      'This is masscan’s binary form. Convert it: masscan --readscan FILE -oJ scan.json',
    );
  }
  const run = followRun(file);
  let first: MasscanRecord | undefined;
  const add: Add = (records) => {
    for (const record of records) addRecord(sink, record);
    first ??= records[0];
  };

  if (xmlRoot(file.head) !== null) {
    let number = 0;
    for await (const { element } of xmlEntries(run.file, sink, ['host'])) {
      yield { position: `host ${++number}`, read: () => add(fromXml(element)) };
    }
  } else if (isJson(file.head)) {
    const json = { ...file, chunks: () => withoutTrailer(run.file) };
    yield* jsonEntries(json, sink, (object) => add(fromJson(object)));
  } else {
    yield* textEntries(run, sink, add);
  }
  if (first) addScan(sink, run.describe(first), readTime(first.time));
}

function detect(head: FileHead): boolean {
  if (xmlRoot(head) === 'nmaprun') return /scanner=.masscan/.test(head.text);
  const isText = HEADING.test(head.text) || LIST_LINE.test(head.lines[0] ?? '');
  const hasPorts =
    headHasKeys(head, 'ip', 'port', 'proto') &&
    (headHasKeys(head, 'ports') || headHasKeys(head, 'rec_type'));
  return isText || hasPorts || head.text.startsWith(BINARY_MARK);
}

export const masscan: EntryImporter = {
  name: 'masscan',
  label: 'masscan',
  howTo: 'Run `masscan --banners` with `-oJ`, `-oD`, `-oL`, `-oG` or `-oX`.',
  source: { name: 'masscan', kind: 'scan' },
  reads: 'entries',
  detect,
  entries,
};
