import type { Entry, EntryImporter, FileContent } from '#server/importers/importer.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { headHasKeys, requireTime } from '#server/importers/json.ts';
import { readCvss } from '#server/importers/vulnerabilities/cve-fields.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { asNumber, asObject, asText, asTexts, type JsonObject } from '#server/lib/json.ts';
import {
  addScannerFinding,
  addTarget,
  readSeverity,
  requireTarget,
  shorten,
  type Target,
} from '#server/records/scanner-finding.ts';
import { addPassedCheck } from '#server/records/scanner-visits.ts';
import { addService } from '#server/records/services.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { readCveId, readCwes } from '#server/records/vulnerabilities.ts';
import { LONGEST_PAUSE_MS, trackVisits } from './visits.ts';

const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443 };
/** These templates ask somebody other than the host, so they say nothing about its ports. */
const INDIRECT_TYPES = new Set(['dns', 'whois']);
const CONNECTING_TYPES = new Set(['http', 'headless', 'ssl', 'tcp', 'network', 'websocket']);
const WEB_TYPES = new Set(['http', 'headless']);
const VERSION_TAGS = new Set(['passive', 'version', 'detect', 'eol']);
const HOLDS_VERSION = /^v?\d+(?:\.\d+)+\S*$|^SSH-\d|^[\w .-]+[/_ ]v?\d+(?:\.\d+)+/;

function readPlace(text: string): { host: string | null; port: number | null } {
  // With no scheme, a made-up one keeps `:80` from being dropped as the default.
  const url = URL.parse(text.includes('://') ? text : `tcp://${text}`);
  if (!url) return { host: text || null, port: null };
  const port = url.port === '' ? DEFAULT_PORTS[url.protocol] : Number(url.port);
  return { host: url.hostname.replace(/^\[|\]$/g, ''), port: port ?? null };
}

/** Old versions write a list as one text with commas. */
function readList(value: unknown): string[] {
  return asTexts(value).flatMap((text) => text.split(',').map((item) => item.trim()));
}

/** A template does not say how it decides, but one that compares versions shows it in these ways. */
function isInferred(info: JsonObject, template: string, extracted: string[]): boolean {
  return (
    readList(info.tags).some((tag) => VERSION_TAGS.has(tag)) ||
    /version|-detect$/i.test(template) ||
    extracted.some((text) => HOLDS_VERSION.test(text.trim()))
  );
}

/** What a hit and a miss both say. */
interface Attempt {
  template: string;
  type: string;
  target: Target;
  port: number | null;
  time: number | null;
}

function readAttempt(result: JsonObject): Attempt {
  const template = asText(result['template-id'] ?? result.templateID);
  if (!template) throw new Rejection('template-id is missing');

  const matched = asText(result['matched-at'] ?? result.matched ?? result.url);
  const given = readPlace(asText(result.host) ?? matched ?? '');
  const reached = readPlace(matched ?? '');
  // After a redirect the match is on another host, and says nothing about this one's ports.
  const isSameHost = reached.host === given.host;
  const type = asText(result.type) ?? '';
  const isDirect = !INDIRECT_TYPES.has(type);
  const port = (isSameHost ? reached.port : null) ?? asNumber(result.port) ?? given.port;
  return {
    template,
    type,
    target: requireTarget(given.host, isDirect && isSameHost ? asText(result.ip) : null),
    port: isDirect ? port : null,
    time: result.timestamp ? requireTime(result.timestamp, 'timestamp') : null,
  };
}

const isMiss = (result: JsonObject): boolean => result['matcher-status'] === false;
const idOf = ({ template, target }: Attempt): string =>
  `${template} ${target.hostname ?? target.address}`;

/** A template that sends several requests can miss with one and hit with another. */
async function readHits(file: FileContent, sink: Sink): Promise<Map<string, Attempt[]>> {
  const hits: Attempt[] = [];
  for await (const entry of jsonEntries(
    file,
    sink,
    (each) => isMiss(each) || hits.push(readAttempt(each)),
  )) {
    try {
      entry.read();
    } catch {
      // The second reading reports the entry.
    }
  }
  return groupBy(hits, idOf);
}

function readMiss(sink: Sink, attempt: Attempt, hits: Attempt[]): void {
  const { template, type, target, port, time } = attempt;
  const isSameRun = (hit: Attempt): boolean =>
    Math.abs((hit.time ?? 0) - (time ?? 0)) < LONGEST_PAUSE_MS;
  if (hits.some((hit) => isSameRun(hit) && (port ?? hit.port) === hit.port)) return;

  const ports = port === null && WEB_TYPES.has(type) ? Object.values(DEFAULT_PORTS) : [port];
  for (const each of ports) {
    addPassedCheck(sink, { ...target, tool: 'nuclei', check: template, port: each }, time);
  }
}

function readHit(
  sink: Sink,
  result: JsonObject,
  { template, type, target, port, time }: Attempt,
): void {
  const matched = asText(result['matched-at'] ?? result.matched);
  const info = asObject(result.info);
  const classification = asObject(info.classification);
  const matcher = asText(result['matcher-name'] ?? result.matcher_name);
  const extracted = asTexts(result['extracted-results'] ?? result.extracted_results);
  const cves = [...readList(classification['cve-id']), template].flatMap(
    (id) => readCveId(id) ?? [],
  );
  const name = asText(info.name) ?? template;

  addTarget(sink, target, time);
  if (target.address && port !== null && CONNECTING_TYPES.has(type)) {
    addService(sink, { ...target, address: target.address, port, tool: 'nuclei' }, time);
  }
  addScannerFinding(
    sink,
    {
      ...target,
      tool: 'nuclei',
      check: matcher ? `${template}:${matcher}` : template,
      title: matcher ? `${name} (${matcher})` : name,
      severity: readSeverity(asText(info.severity)) ?? 'info',
      port,
      protocol: 'tcp',
      cves: [...new Set(cves)],
      cwes: readCwes(readList(classification['cwe-id'])),
      cvss: readCvss(classification['cvss-score']),
      inferred: isInferred(info, template, extracted),
      cpe: asText(classification.cpe),
      solution: shorten(asText(info.remediation)),
      output: shorten([matched ?? '', ...extracted].join('\n')),
    },
    time,
  );
}

async function* entries(file: FileContent, sink: Sink): AsyncIterable<Entry> {
  const hits = await readHits(file, sink);
  const noteVisit = trackVisits(sink, 'nuclei');

  yield* jsonEntries(file, sink, (result) => {
    if (result.type === 'file') return sink.skip('a result about a file, not a host');
    if (isMiss(result) && result.error) return sink.skip('the template could not be run');

    const attempt = readAttempt(result);
    if (isMiss(result)) readMiss(sink, attempt, hits.get(idOf(attempt)) ?? []);
    else readHit(sink, result, attempt);

    // Only some of a host's results name its address.
    const { hostname, address } = attempt.target;
    noteVisit({ hostname, address: hostname ? null : address }, attempt.time);
  });
}

export const nuclei: EntryImporter = {
  name: 'nuclei',
  label: 'nuclei',
  howTo: 'Run `nuclei -jsonl -o FILE`, and add `-ms` so that misses close findings.',
  source: { name: 'nuclei', kind: 'scan' },
  reads: 'entries',
  detect: (head) => headHasKeys(head, 'template-id') || headHasKeys(head, 'templateID', 'info'),
  entries,
};
