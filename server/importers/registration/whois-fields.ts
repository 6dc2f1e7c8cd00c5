import { isHeading, LABELS, LINE_FORMS, type Opener, OPENERS, splitRole } from './whois-labels.ts';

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
const COMMENTED_HEADING = /^% ([A-Za-z ]{1,40}):$/;
const LONGEST_LINE = 2000;

function foldLabel(label: string): string {
  return label
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim();
}

function splitLine(text: string): { label: string; value: string } {
  for (const form of LINE_FORMS) {
    const [, label, value = ''] = form.exec(text) ?? [];
    if (label) return { label: foldLabel(label), value };
  }
  const label = foldLabel(text);
  return isHeading(label) ? { label, value: '' } : { label: '', value: text };
}

function commentedHeading(text: string): string | null {
  const label = foldLabel(COMMENTED_HEADING.exec(text)?.[1] ?? '');
  return splitRole(label)?.rest === '' || LABELS.registrar.test(label) ? label : null;
}

function openerOf(
  label: string,
  value: string,
  labelBefore = '',
  lineAfter = '',
): Opener | undefined {
  return OPENERS.find(
    (opener) =>
      opener.label.test(label) &&
      opener.value.test(value) &&
      (opener.after?.test(labelBefore) ?? true) &&
      (opener.before?.test(splitLine(lineAfter.slice(0, LONGEST_LINE).trim()).label) ?? true),
  );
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
      const heading = commentedHeading(text);
      if (heading) section = { label: heading, indent: 0 };
      previous = null;
      block++;
      continue;
    }

    const indent = raw.search(/\S/);
    const { label, value } = splitLine(text);
    const opensParagraph = !previous && section.label === '';
    if (value === '') {
      if (opensParagraph && LABELS.holder.test(label)) {
        section = { label: `registrant ${label}`, indent };
      }
      if (!isHeading(label)) continue;
      section = { label: LABELS.group.test(label) ? '' : label, indent };
      previous = null;
      continue;
    }
    const opener = opensParagraph && openerOf(label, value, fields.at(-1)?.label, lines[line + 1]);
    if (opener) {
      const named: Record<string, string> = { $label: label, $value: value };
      section = { label: named[opener.section] ?? opener.section, indent };
      if (!opener.isKept) continue;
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
