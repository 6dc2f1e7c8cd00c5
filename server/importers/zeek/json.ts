import { requireTime } from '#server/importers/json.ts';
import { asObject, asText, asTexts, type JsonObject } from '#server/lib/json.ts';
import type { ZeekRow } from './log.ts';

export class JsonRow implements ZeekRow {
  private readonly object: JsonObject;

  constructor(object: JsonObject) {
    this.object = object;
  }

  has(field: string): boolean {
    return this.value(field) !== undefined;
  }

  text(field: string): string | null {
    const value = this.value(field);
    if (typeof value === 'boolean') return value ? 'T' : 'F';
    return asText(value);
  }

  list(field: string): string[] {
    return asTexts(this.value(field));
  }

  time(): number {
    return requireTime(this.object.ts, 'ts');
  }

  /** Sites rename `id.orig_h` to `id_orig_h`, or nest it, for stores that forbid dots. */
  private value(field: string): unknown {
    const value = this.object[field];
    if (value !== undefined || !field.includes('.')) return value;
    return (
      this.object[field.replaceAll('.', '_')] ??
      field.split('.').reduce<unknown>((outer, part) => asObject(outer)[part], this.object)
    );
  }
}
