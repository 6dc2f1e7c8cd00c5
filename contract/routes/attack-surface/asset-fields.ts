import { z } from 'zod';
import { pageNumber } from '#contract/fields.ts';
import { ASSET_TYPES } from '#contract/terms/inventory.ts';

export const MOST_ASSETS_A_PAGE = 1000;

export const inAnyCase = <const Word extends string>(words: readonly Word[]) =>
  z
    .string()
    .transform((text) => text.trim().toUpperCase())
    .pipe(z.enum(words));

export const assetType = inAnyCase(ASSET_TYPES);
export const size = z.int().min(1).max(MOST_ASSETS_A_PAGE).default(20);
export const paged = { page: pageNumber, size };
