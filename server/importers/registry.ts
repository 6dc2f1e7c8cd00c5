import type { Importer } from './importer.ts';

/** Detection tries them in this order, so a format that accepts almost anything goes last. */
export const importers: readonly Importer[] = [];
