import { SaxesParser } from 'saxes';
import { describeSize } from '#server/lib/sizes.ts';
import { ENDS_EARLY, type FileContent, type FileHead, UnreadableFile } from './importer.ts';
import { LIMITS } from './limits.ts';

export interface XmlElement {
  name: string;
  attributes: Record<string, string | undefined>;
  children: XmlElement[];
  text: string;
}

/** A wanted element, whole, with the elements around it (outermost first, without children). */
export interface XmlEntry {
  element: XmlElement;
  parents: XmlElement[];
}

const PROLOG = /^(?:\s|<\?[^>]*>|<!--[^]*?-->|<!DOCTYPE[^>[]*(?:\[[^]*?\]\s*)?>)*/;
/** Scanners copy control characters out of banners, and append one run's file to another's. */
const HARMLESS_FAULTS = [
  'disallowed character.',
  'malformed character entity',
  'malformed comment',
  'only one root',
  'XML declaration',
  'expected one of',
  'doctype declaration',
  'text data outside of root',
  'processing instructions are not allowed',
];

/** The name of a file's root element, for detection. */
export function xmlRoot(head: FileHead): string | null {
  const prolog = PROLOG.exec(head.text)?.[0] ?? '';
  return /^<([\w:.-]+)/.exec(head.text.slice(prolog.length))?.[1] ?? null;
}

export function childrenNamed(parent: XmlElement | undefined, name: string): XmlElement[] {
  return parent?.children.filter((child) => child.name === name) ?? [];
}

export function childNamed(parent: XmlElement | undefined, name: string): XmlElement | undefined {
  return parent?.children.find((child) => child.name === name);
}

/** Empty if there is no such child. */
export function childText(parent: XmlElement | undefined, name: string): string {
  return childNamed(parent, name)?.text.trim() ?? '';
}

class ElementCollector {
  readonly parser = new SaxesParser();
  readonly open: XmlElement[] = [];
  fault: string | null = null;
  private whole: XmlEntry[] = [];
  /** How many elements stand around the wanted one that is open; -1 outside any. */
  private wantedDepth = -1;
  private lastEnd = -1;

  constructor(wanted: readonly string[]) {
    const { parser, open } = this;
    // A damaged file can have a fault at each byte, and a real Error records a stack for each.
    parser.makeError = (fault) => ({
      name: 'XmlFault',
      message: `${parser.line}:${parser.column}: ${fault}`,
    });
    parser.on('doctype', (doctype) => {
      if (!doctype.includes('<!ENTITY')) return;
      throw new UnreadableFile('The file declares XML entities, which Spoor refuses to expand.');
    });
    parser.on('error', ({ message }) => {
      if (this.fault !== null || HARMLESS_FAULTS.some((fault) => message.includes(fault))) return;
      this.fault = message;
      // Another element's end tag closes an unfinished one before the parser complains.
      if (parser.position === this.lastEnd) this.whole.pop();
    });
    parser.on('opentag', ({ name, attributes }) => {
      if (open.length >= LIMITS.nesting) {
        throw new UnreadableFile(`The file is nested more than ${LIMITS.nesting} levels deep.`);
      }
      const element = { name, attributes, children: [], text: '' };
      if (this.wantedDepth >= 0) open.at(-1)?.children.push(element);
      else if (wanted.includes(name)) this.wantedDepth = open.length;
      open.push(element);
    });
    parser.on('text', (text) => this.addText(text));
    parser.on('cdata', (text) => this.addText(text));
    parser.on('closetag', () => {
      const element = open.pop();
      if (!element || open.length !== this.wantedDepth) return;
      this.wantedDepth = -1;
      this.lastEnd = parser.position;
      if (this.fault === null) this.whole.push({ element, parents: [...open] });
    });
  }

  take(): XmlEntry[] {
    return this.whole.splice(0);
  }

  private addText(text: string): void {
    const element = this.open.at(-1);
    if (element && this.wantedDepth >= 0) element.text += text;
  }
}

/**
 * Streams the elements of these names, holding one at a time. A file that is cut off or damaged
 * yields what is whole before that point, with a warning.
 */
export async function* xmlEntries(
  file: FileContent,
  sink: { warn(message: string): void },
  wanted: readonly string[],
): AsyncIterable<XmlEntry> {
  const collector = new ElementCollector(wanted);
  let held = 0;
  for await (const chunk of file.chunks()) {
    collector.parser.write(chunk);
    const entries = collector.take();
    held = entries.length > 0 ? 0 : held + chunk.length;
    if (held > LIMITS.documentBytes) {
      throw new UnreadableFile(`One XML element is over ${describeSize(LIMITS.documentBytes)}.`);
    }
    yield* entries;
    if (collector.fault !== null) {
      const where = collector.fault.replace(/^(\d+):\d+: (.*?)\.?$/, 'line $1 ($2)');
      sink.warn(`The XML is damaged at ${where}; only the entries before that were read.`);
      return;
    }
  }
  if (collector.open.length > 0) sink.warn(ENDS_EARLY);
}
