import { isHeading, LABELS } from './whois-labels.ts';

/** One value of a WHOIS reply. */
export interface WhoisField {
  line: number;
  /** Counts the paragraphs of the reply. */
  block: number;
  /** The heading above it, or ''. */
  section: string;
  /** '' for a bare line under a heading. */
  label: string;
  value: string;
}

const COMMENT = /^\s*(?:[%#]|>>>|\[ )/;
const LABELLED_FORMS = [
  /^(?:[a-z]\. )?\[([^\]]{1,40})\]\s*(.*)$/,
  /^(Record (?:created|expires|last updated) on) (.*)$/i,
  // The colons of a URL or an IPv6 address end no label.
  /^([^:]{1,60}):(?!\/\/)(?![0-9a-f]{0,4}:[0-9a-f:])\s*(.*)$/i,
  /^([a-z][a-z ]{0,40})\t+(.+)$/i,
];
const LONGEST_LINE = 2000;

function foldLabel(label: string): string {
  return label
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim();
}

function splitLine(text: string): { label: string; value: string } {
  for (const form of LABELLED_FORMS) {
    const [, label, value = ''] = form.exec(text) ?? [];
    if (label) return { label: foldLabel(label), value };
  }
  const label = foldLabel(text);
  return isHeading(label) ? { label, value: '' } : { label: '', value: text };
}

/** Reads the layouts that registries use: `Label: value`, `[Label] value`, and headed sections. */
export function readWhoisFields(lines: readonly string[]): WhoisField[] {
  const fields: WhoisField[] = [];
  let block = 0;
  let section = { label: '', indent: 0 };
  let previous: (WhoisField & { indent: number }) | null = null;

  for (const [line, raw] of lines.entries()) {
    const text = raw.slice(0, LONGEST_LINE).trim();
    if (text === '' || COMMENT.test(raw)) {
      // Some registries leave a blank line under a heading.
      if (previous) section = { label: '', indent: 0 };
      previous = null;
      block++;
      continue;
    }

    const indent = raw.search(/\S/);
    const { label, value } = splitLine(text);
    if (value === '') {
      if (!isHeading(label)) continue;
      section = { label: LABELS.group.test(label) ? '' : label, indent };
      previous = null;
      continue;
    }
    const hasLeftSection = previous && previous.indent > section.indent && indent <= section.indent;
    if (hasLeftSection) section = { label: '', indent: 0 };

    if (label === '' && previous?.label && indent > previous.indent) {
      fields.push({ line, block, section: section.label, label: previous.label, value });
      continue;
    }
    previous = { line, block, section: section.label, label, value, indent };
    fields.push(previous);
    // In the RIPE layout this is an object's last line, whether or not a blank one follows.
    if (label === 'source') block++;
  }
  return fields;
}
