export interface Cpe {
  vendor: string;
  product: string;
  /** Null for any; `-` where none applies. */
  version: string | null;
  update: string | null;
}

function decodeUriPart(part: string): string {
  return part.replace(/%([\da-f]{2})/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
}

function readParts(text: string): string[] {
  if (text.startsWith('cpe:/')) return text.slice(5).split(':').map(decodeUriPart);
  if (!text.startsWith('cpe:2.3:')) return [];
  const parts = text.slice(8);
  if (!parts.includes('\\')) return parts.split(':');
  return parts.split(/(?<!\\):/).map((part) => part.replace(/\\(.)/g, '$1'));
}

const unlessAny = (part: string | undefined): string | null => (part && part !== '*' ? part : null);

/** Reads a CPE name in the 2.2 form (`cpe:/a:…`) or the 2.3 form. Null if it names no product. */
export function readCpe(text: string): Cpe | null {
  const [, vendor, product, version, update] = readParts(text.trim().toLowerCase());
  if (!vendor || !product) return null;
  return { vendor, product, version: unlessAny(version), update: unlessAny(update) };
}
