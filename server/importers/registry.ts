import type { Importer } from './importer.ts';
import { suricata } from './suricata/suricata.ts';
import { zeek } from './zeek/zeek.ts';

/** Detection tries them in this order, so a format that accepts almost anything goes last. */
export const importers: readonly Importer[] = [
  // Sensors
  zeek,
  suricata,
];
