import { sql } from 'kysely';
import { asWord, isObject, type JsonObject } from '#server/lib/json.ts';
import type { InventoryRef } from '#server/modules/inventory/tables.ts';
import { isRemoval, readStatus, shown } from '#server/modules/inventory/words.ts';
import { AppError, invalid } from '#server/platform/errors.ts';
import { FIELDS } from './fields.ts';
import { allOf, anyOf, type Condition, readOperator } from './operators.ts';

const MOST_FILTERS = 100;

export interface AssetQuery {
  /** Holds for the inventory's assets that pass the filters, removed or not. */
  matches: Condition;
  /** Dismissed and archived assets are left out unless a filter asks for them. */
  withRemoved: boolean;
}

class FilterReader {
  withRemoved = false;
  private count = 0;

  constructor(private readonly tenantId: number) {}

  read(filter: unknown): Condition {
    if (++this.count > MOST_FILTERS) {
      throw invalid(`A search takes at most ${MOST_FILTERS} filters.`, 'filters');
    }
    if (Array.isArray(filter)) return allOf(filter.map((each) => this.read(each)));
    if (!isObject(filter)) {
      throw invalid(
        `${shown(filter)} is not a filter. Give {name, operator, value} or {condition, value}.`,
        'filters',
      );
    }
    if ('filters' in filter) return this.read(filter.filters ?? []);
    if (Object.keys(filter).length === 0) return sql`true`;
    return 'condition' in filter && !filter.name ? this.readGroup(filter) : this.readLeaf(filter);
  }

  private readGroup({ condition, value }: JsonObject): Condition {
    const word = asWord(condition).toUpperCase();
    if (word !== 'AND' && word !== 'OR') {
      throw invalid(`${shown(condition)} is not a condition. Use AND or OR.`, 'filters');
    }
    if (!Array.isArray(value)) {
      throw invalid(`The value of an ${word} group must be a list of filters.`, 'filters');
    }
    return (word === 'AND' ? allOf : anyOf)(value.map((each) => this.read(each)));
  }

  private readLeaf({ name, operator, value }: JsonObject): Condition {
    const known = Object.entries(FIELDS).find(
      ([each]) => each.toLowerCase() === asWord(name).toLowerCase(),
    );
    if (!known) {
      throw invalid(
        `${shown(name)} cannot be filtered by. Use one of ${Object.keys(FIELDS).join(', ')}.`,
        'filters',
      );
    }
    const [fieldName, field] = known;
    try {
      const { test, negated } = readOperator(operator);
      const values = test === 'NOT_NULL' ? [] : [value].flat();
      const unusable = values.findIndex((each) => each === undefined || typeof each === 'object');
      if (unusable >= 0) {
        throw invalid('It needs a text or a number as its value, or a list of them.');
      }

      const asksForRemoved =
        fieldName === 'state' && !negated && values.map(readStatus).some(isRemoval);
      this.withRemoved ||= asksForRemoved || fieldName === 'removedState' || fieldName === 'uuid';
      const condition = field(test, values, this.tenantId);
      return negated ? sql`(${condition}) is not true` : sql`(${condition})`;
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      throw invalid(`In the filter on ${fieldName}: ${error.message}`, 'filters');
    }
  }
}

/** Reads filters as clients send them, or throws the 400 that names the one at fault. */
export function readQuery({ tenantId, vendorId }: InventoryRef, filters: unknown): AssetQuery {
  const reader = new FilterReader(tenantId);
  const condition = reader.read(filters ?? []);
  return {
    matches: sql`assets.tenantId = ${tenantId} and vendorId = ${vendorId} and ${condition}`,
    withRemoved: reader.withRemoved,
  };
}

/** The assets that a search lists. */
export function listedBy({ matches, withRemoved }: AssetQuery): Condition {
  return withRemoved ? matches : sql`${matches} and removedState is null`;
}
