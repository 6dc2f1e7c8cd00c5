import type { z } from 'zod';
import { accountRoutes } from './routes/account.ts';
import { actionRoutes } from './routes/actions.ts';
import { alertRoutes } from './routes/alerts.ts';
import { articleRoutes } from './routes/articles.ts';
import { artifactRoutes } from './routes/artifacts.ts';
import { attackSurfaceRoutes } from './routes/attack-surface.ts';
import { authRoutes } from './routes/auth.ts';
import { certificateRoutes } from './routes/certificates.ts';
import { cveRoutes } from './routes/cves.ts';
import { dataRoutes } from './routes/data.ts';
import { deliveryRoutes } from './routes/deliveries.ts';
import { dnsRoutes } from './routes/dns.ts';
import { enrichmentRoutes } from './routes/enrichment.ts';
import { findingRoutes } from './routes/findings.ts';
import { graphRoutes } from './routes/graph.ts';
import { hostRoutes } from './routes/hosts.ts';
import { profileRoutes } from './routes/intel-profiles.ts';
import { inventoryRoutes } from './routes/inventory.ts';
import { liveRoutes } from './routes/live.ts';
import { matchRoutes } from './routes/matches.ts';
import { memberRoutes } from './routes/members.ts';
import { networkRoutes } from './routes/networks.ts';
import { operationsRoutes } from './routes/operations.ts';
import { pivotRoutes } from './routes/pivots.ts';
import { projectRoutes } from './routes/projects.ts';
import { reputationRoutes } from './routes/reputation.ts';
import { seedRoutes } from './routes/seeds.ts';
import { serviceRoutes } from './routes/services.ts';
import { signInRoutes } from './routes/sign-in.ts';
import { vendorRoutes } from './routes/vendors.ts';
import { whoisRoutes } from './routes/whois.ts';
import { workspaceRoutes } from './routes/workspace.ts';

/** Every route, by the heading that it has in the API reference. */
export const routeGroups = {
  'Sign-in': authRoutes,
  'Single sign-on and codes': signInRoutes,
  'Passive DNS': dnsRoutes,
  WHOIS: whoisRoutes,
  Certificates: certificateRoutes,
  'Host attributes': hostRoutes,
  Services: serviceRoutes,
  Networks: networkRoutes,
  'Pivots and bulk lookup': pivotRoutes,
  Enrichment: enrichmentRoutes,
  'Reputation, malware and OSINT': reputationRoutes,
  Articles: articleRoutes,
  'Intel profiles': profileRoutes,
  'Matches and contacts': matchRoutes,
  Actions: actionRoutes,
  Inventory: inventoryRoutes,
  'Seeds and discovery': seedRoutes,
  Vendors: vendorRoutes,
  'Attack surface': attackSurfaceRoutes,
  'Findings and triage': findingRoutes,
  CVEs: cveRoutes,
  Projects: projectRoutes,
  'Artifacts and monitors': artifactRoutes,
  'Investigation graph': graphRoutes,
  Account: accountRoutes,
  'Members and tenants': memberRoutes,
  'Brands, organizations and tags': workspaceRoutes,
  'Imports and sources': dataRoutes,
  'Live sources': liveRoutes,
  Alerts: alertRoutes,
  'Alert delivery': deliveryRoutes,
  Operations: operationsRoutes,
};

type Intersection<U> = (U extends unknown ? (each: U) => void : never) extends (
  all: infer I,
) => void
  ? I
  : never;

export type Contract = Intersection<(typeof routeGroups)[keyof typeof routeGroups]>;
export type RouteName = keyof Contract;

/** What a caller sends. */
export type Input<K extends RouteName> = z.input<Contract[K]['input']>;
/** What a caller receives. */
export type Output<K extends RouteName> = z.output<Contract[K]['output']>;
