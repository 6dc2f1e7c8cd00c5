import type { Feature } from '#src/entity/feature.ts';
import { data } from '#src/features/data/feature.tsx';
import { lookup } from '#src/features/lookup/feature.tsx';
import { overview } from '#src/features/overview/feature.tsx';
import { signIn } from '#src/features/sign-in/feature.tsx';

/** Every feature of the dashboard. */
export const features: Feature[] = [signIn, overview, lookup, data];
