import { matchPath } from 'react-router';
import { pages } from '#contract/pages.ts';
import { preloadPart } from '#src/entity/feature.ts';
import { features } from './features.ts';

/** Fetches the code of the page at this address, when the user seems about to open it. */
export function preloadPage(address: string): void {
  const [path = ''] = address.split('?');
  const routes = features.flatMap((feature) => feature.routes ?? []);
  preloadPart(routes.find((route) => matchPath(route.path, path))?.Page);
}

/** Fetches all that a lookup first shows, which would otherwise arrive in four rounds. */
export function preloadLookup(): void {
  preloadPage(pages.lookup('example.com'));
  const parts = features.flatMap((feature) => [
    ...(feature.lookupTabs ?? []).filter((tab) => tab.id === 'resolutions'),
    ...(feature.lookupPanels ?? []),
    ...(feature.lookupFacts ?? []),
  ]);
  for (const { Content } of parts) preloadPart(Content);
  document.fonts.load('1em "JetBrains Mono Variable"').catch(() => {});
}
