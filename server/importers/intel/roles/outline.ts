import { type Clue, plainLabel, readHeading } from './labels.ts';

interface Heading {
  level: number;
  text: string;
  clue: Clue;
}

const MARKED_HEADING = /^(=+|#{1,6}) +(\S.*)$/;
const BULLET = /^(?:[-*•]|\d{1,4}[.)])\s+/;
const LABEL_LINE = /:\W{0,3}$|^\.\p{Lu}|^\*\*.*\*\*$/u;
const SHORT_TITLE = /^\p{Lu}[^\s/\\.]*(?: \S+){0,5}(?<![.,;])$/u;
const MARKUP = /^(?:\[.*=.*\]|\[source.*|```.*|:[\w-]+:.*)$/;
const FINITE_VERB = /\b(?:is|are|was|were|may|can|should|will|have|has)\b/i;
const MAX_HEADING_LENGTH = 200;
const MAX_LEAD_IN_WORDS = 10;
/** A line that introduces a list stands beneath every marked heading. */
const LEAD_IN = 9;

export function withoutBullet(line: string): string {
  return line.replace(BULLET, '');
}

/** The headings above the line of a report that is being read. */
export class Outline {
  private headings: Heading[] = [];
  private hasListed = false;
  private isInParagraph = false;
  private followsComment = false;
  /** The paragraph or heading before this line; empty if the last line listed an indicator. */
  previous = '';

  get heading(): string {
    return this.headings.at(-1)?.text ?? '';
  }

  /** The nearest heading that says anything decides. A title speaks only for its own text. */
  get clue(): Clue {
    const hasSections = this.headings.some(({ level }) => level > 1 && level < LEAD_IN);
    const deciding = this.headings.findLast(
      ({ clue, level }) => clue && (level > 1 || !hasSections),
    );
    return deciding?.clue ?? null;
  }

  /** Takes a line that holds no value. Returns whether it is a marked heading. */
  readText(line: string): boolean {
    const [, marks, marked = ''] = MARKED_HEADING.exec(line) ?? [];
    // The comments at the top of a blocklist look like headings, and say nothing of its entries.
    const isRemark = marks === '#' && (this.followsComment || FINITE_VERB.test(marked));
    this.followsComment = /^#(?!#)/.test(line);

    if (marks) this.open(marks.length, marked, isRemark ? null : readHeading(marked));
    else if (line === '') this.endParagraph();
    else if (/\p{L}/u.test(line) && !MARKUP.test(line)) this.readPlainText(line);
    return marks !== undefined;
  }

  /** Takes a line whose values have been judged. */
  readValues(line: string, isListed: boolean): void {
    // In a blocklist, `# Sources` heads only the comments beneath it.
    this.followsComment = line.startsWith('#');
    if (this.followsComment) this.headings = [];
    this.hasListed = true;
    this.isInParagraph = false;
    this.previous = isListed ? '' : line;
  }

  private readPlainText(line: string): void {
    const text = withoutBullet(line);
    const isLabel = LABEL_LINE.test(text) || (text === line && SHORT_TITLE.test(text));
    const goesOn = this.isInParagraph || /^\p{Ll}/u.test(line);
    const paragraph = goesOn ? `${this.previous} ${text}` : text;
    const lead = this.headings.at(-1);
    const interruptsList = text === line && this.hasListed && lead?.clue !== 'reference';

    if (isLabel) {
      const clue = readHeading(text.split(/(?<=\.) (?=\p{Lu})/u).at(-1) ?? '');
      const standsOut = !this.isInParagraph && text.split(' ').length <= MAX_LEAD_IN_WORDS;
      if (clue ?? standsOut) this.open(LEAD_IN, text, clue);
    } else if (lead?.level === LEAD_IN && interruptsList) this.headings.pop();
    this.previous = paragraph.slice(-MAX_HEADING_LENGTH * 2);
    this.isInParagraph = text === line && !isLabel;
  }

  /** A lead-in speaks for one list. */
  private endParagraph(): void {
    this.isInParagraph = false;
    const last = this.headings.at(-1);
    const isBounded = last?.level === LEAD_IN && last.clue !== 'reference';
    if (isBounded && this.hasListed) last.clue = null;
  }

  private open(level: number, written: string, clue: Clue): void {
    const text = written.replace(/^[.*\s]+|[:*=#\s]{1,9}$|`/g, '').slice(0, MAX_HEADING_LENGTH);
    this.headings = [...this.headings.filter((each) => each.level < level), { level, text, clue }];
    this.hasListed = false;
    this.isInParagraph = false;
    this.previous = plainLabel(written);
  }
}
