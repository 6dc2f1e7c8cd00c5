import type { Feature } from '#src/entity/feature.ts';
import { bulkLookup } from '#src/features/bulk-lookup/feature.tsx';
import { data } from '#src/features/data/feature.tsx';
import { hosts } from '#src/features/hosts/feature.tsx';
import { lookup } from '#src/features/lookup/feature.tsx';
import { overview } from '#src/features/overview/feature.tsx';
import { signIn } from '#src/features/sign-in/feature.tsx';

/** Every feature of the dashboard. */
export const features: Feature[] = [signIn, overview, lookup, hosts, bulkLookup, data];
