import { type FileContent, type FileHead, UnreadableFile } from '#server/importers/importer.ts';

/** A web page or a PDF, reduced to lines of text. Headings start with `= `. */
export interface ReportDocument {
  title: string | null;
  /** As its metadata gives them. */
  date?: string;
  publisher?: string;
  text: string;
}

const UNREAD_ELEMENTS = new Set(['script', 'style', 'nav', 'footer', 'svg', 'template', 'title']);
const BLOCK_ELEMENTS = /^(?:p|div|br|li|tr|h[1-6]|pre|table|section|article|dd|dt|blockquote)$/;
const HTML_START = /^\s*<(?:!doctype html|html|head|meta|body|div|table|h\d|p|pre|ul)[\s>]/i;
const HASH_LENGTHS = [40, 64];

export function isPdf(head: FileHead): boolean {
  return Buffer.from(head.bytes.subarray(0, 5)).toString() === '%PDF-';
}

export function isHtml(head: FileHead): boolean {
  return HTML_START.test(head.text.replace(/<!--[^>]*>|<\?xml[^>]*>/g, ''));
}

/** Only what a reader sees. Where links lead is left out, as those are references. */
async function readHtml(html: string): Promise<ReportDocument> {
  const { Parser } = await import('htmlparser2');
  const open: string[] = [];
  const meta = new Map<string | undefined, string | undefined>();
  let [title, text] = ['', ''];
  const parser = new Parser({
    onopentag(name, attributes) {
      if (name === 'meta') meta.set(attributes.property ?? attributes.name, attributes.content);
      if (UNREAD_ELEMENTS.has(name) || name === 'pre') open.push(name);
      if (BLOCK_ELEMENTS.test(name)) text += /^h\d/.test(name) ? '\n= ' : '\n';
    },
    ontext(piece) {
      if (open.length === 1 && open[0] === 'title') title += piece;
      if (open.some((name) => name !== 'pre')) return;
      text += open.length > 0 ? piece : piece.replace(/\s+/g, ' ');
    },
    onclosetag(name) {
      if (open.at(-1) === name) open.pop();
      if (BLOCK_ELEMENTS.test(name)) text += '\n';
      if (name === 'td' || name === 'th') text += ' | ';
    },
  });
  parser.end(html);
  return {
    title: (meta.get('og:title') ?? title).trim() || null,
    date: meta.get('article:published_time') ?? meta.get('date'),
    publisher: meta.get('og:site_name')?.trim().slice(0, 200) || undefined,
    text,
  };
}

/** A narrow table cell breaks a hash over two lines. Two halves of 32 digits are two MD5s. */
function joinBrokenHashes(text: string): string {
  const broken = /\b([0-9a-f]{8,63})\n(?=([0-9a-f]{1,56})\b)/gi;
  return text.replace(broken, (whole: string, start: string, end: string) =>
    start.length !== 32 && HASH_LENGTHS.includes(start.length + end.length) ? start : whole,
  );
}

async function readPdf(bytes: Uint8Array): Promise<ReportDocument> {
  const { extractText, getDocumentProxy, getMeta } = await import('unpdf');
  try {
    const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
    const [{ text: pages }, { info }] = await Promise.all([extractText(pdf), getMeta(pdf)]);
    await pdf.loadingTask.destroy();
    const text = joinBrokenHashes(pages.join('\n'));
    if (text.trim() === '') throw new Error('it holds no text, only pictures');
    const date = /\d{8}/.exec(String(info.CreationDate))?.[0];
    return { title: typeof info.Title === 'string' ? info.Title.trim() || null : null, date, text };
  } catch (error) {
    const cause = error instanceof Error ? error.message : 'unknown';
    throw new UnreadableFile(`The PDF cannot be read (${cause}).`);
  }
}

/** Null for a file that is neither a PDF nor a web page. */
export async function readDocument(file: FileContent): Promise<ReportDocument | null> {
  if (isPdf(file.head)) return readPdf(await file.bytes());
  return isHtml(file.head) ? readHtml(await file.text()) : null;
}
