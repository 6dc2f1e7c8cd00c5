import { finished } from 'node:stream/promises';
import { describeSize } from '#server/lib/sizes.ts';
import { type FileHead, UnreadableFile } from './importer.ts';
import { LIMITS } from './limits.ts';

export interface Sheet {
  name: string;
  rows: string[][];
}

/** An Excel workbook is a zip archive with its parts under `xl/`. */
export function isWorkbook(head: FileHead): boolean {
  const bytes = Buffer.from(head.bytes.buffer, head.bytes.byteOffset, head.bytes.length);
  const hasParts = ['xl/workbook', 'xl/worksheets/'].some((part) => bytes.includes(part));
  return bytes.toString('latin1', 0, 4) === 'PK\x03\x04' && hasParts;
}

/** The sheet reader expands everything in memory, so the archive is measured first. */
async function checkExpandedSize(bytes: Buffer): Promise<void> {
  const { default: yauzl } = await import('yauzl');
  const archive = await yauzl.fromBufferPromise(bytes);
  let size = 0;
  for await (const entry of archive.eachEntry()) {
    size += entry.uncompressedSize;
    if (size > LIMITS.documentBytes) {
      const limit = describeSize(LIMITS.documentBytes);
      throw new UnreadableFile(`The workbook expands past ${limit}. Save it as CSV instead.`);
    }
    // Reading an entry fails if it is larger than it declared.
    await finished((await archive.openReadStreamPromise(entry)).resume());
  }
}

function cellText(cell: unknown): string {
  if (cell instanceof Date) return Number.isNaN(cell.getTime()) ? '' : cell.toISOString();
  return String(cell ?? '').trim();
}

/** Every sheet of an .xlsx file, with cells as text and dates in ISO form. */
export async function readWorkbook(content: Uint8Array): Promise<Sheet[]> {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  try {
    await checkExpandedSize(bytes);
    const { default: readExcelFile } = await import('read-excel-file/node');
    const sheets = await readExcelFile(bytes);
    return sheets.map(({ sheet, data }) => ({
      name: sheet,
      rows: data.map((row) => row.map(cellText)),
    }));
  } catch (error) {
    if (error instanceof UnreadableFile || !(error instanceof Error)) throw error;
    throw new UnreadableFile(`The workbook is damaged (${error.message}).`);
  }
}
