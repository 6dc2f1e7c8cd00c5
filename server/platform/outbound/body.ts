import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { describeSize } from '#server/lib/sizes.ts';
import { OutboundError } from './outbound.ts';

interface Cap {
  maxBytes: number;
  truncate?: boolean;
}

async function* capped(chunks: AsyncIterable<Buffer>, cap: Cap): AsyncIterable<Buffer> {
  let left = cap.maxBytes;
  for await (const chunk of chunks) {
    if (chunk.length > left && !cap.truncate) {
      throw new OutboundError('failed', `The reply is larger than ${describeSize(cap.maxBytes)}.`);
    }
    yield chunk.subarray(0, left);
    left -= chunk.length;
    if (left < 0) return;
  }
}

export async function readBody(chunks: AsyncIterable<Buffer>, cap: Cap): Promise<Buffer> {
  const taken: Buffer[] = [];
  for await (const chunk of capped(chunks, cap)) taken.push(chunk);
  return Buffer.concat(taken);
}

export function saveBody(chunks: AsyncIterable<Buffer>, cap: Cap, path: string): Promise<void> {
  return pipeline(capped(chunks, cap), createWriteStream(path, { mode: 0o600 }));
}
