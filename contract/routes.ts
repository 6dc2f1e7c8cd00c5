import type { z } from 'zod';
import { attackSurfaceRoutes } from './routes/attack-surface/attack-surface.ts';
import { cveRoutes } from './routes/attack-surface/cves.ts';
import { findingRoutes } from './routes/attack-surface/findings.ts';
import { inventoryRoutes } from './routes/attack-surface/inventory.ts';
import { lookAlikeRoutes } from './routes/attack-surface/look-alikes.ts';
import { ownershipRoutes } from './routes/attack-surface/ownership.ts';
import { reportRoutes } from './routes/attack-surface/report.ts';
import { seedRoutes } from './routes/attack-surface/seeds.ts';
import { startRoutes } from './routes/attack-surface/start.ts';
import { surfaceRoutes } from './routes/attack-surface/surfaces.ts';
import { vendorRoutes } from './routes/attack-surface/vendors.ts';
import { alertRoutes } from './routes/casework/alerts.ts';
import { artifactRoutes } from './routes/casework/artifacts.ts';
import { deliveryRoutes } from './routes/casework/deliveries.ts';
import { projectRoutes } from './routes/casework/projects.ts';
import { dataRoutes } from './routes/data/data.ts';
import { liveRoutes } from './routes/data/live.ts';
import { articleRoutes } from './routes/intel/articles.ts';
import { eventRoutes } from './routes/intel/events.ts';
import { profileRoutes } from './routes/intel/intel-profiles.ts';
import { listRoutes } from './routes/intel/lists.ts';
import { machineRoutes } from './routes/intel/machines.ts';
import { matchRoutes } from './routes/intel/matches.ts';
import { reputationRoutes } from './routes/intel/reputation.ts';
import { standingRoutes } from './routes/intel/standing.ts';
import { actionRoutes } from './routes/lookup/actions.ts';
import { certificateRoutes } from './routes/lookup/certificates.ts';
import { dnsRoutes } from './routes/lookup/dns.ts';
import { enrichmentRoutes } from './routes/lookup/enrichment.ts';
import { graphRoutes } from './routes/lookup/graph.ts';
import { hostRoutes } from './routes/lookup/hosts.ts';
import { networkRoutes } from './routes/lookup/networks.ts';
import { pivotRoutes } from './routes/lookup/pivots.ts';
import { serviceRoutes } from './routes/lookup/services.ts';
import { whoisRoutes } from './routes/lookup/whois.ts';
import { accountRoutes } from './routes/workspace/account.ts';
import { authRoutes } from './routes/workspace/auth.ts';
import { memberRoutes } from './routes/workspace/members.ts';
import { operationsRoutes } from './routes/workspace/operations.ts';
import { signInRoutes } from './routes/workspace/sign-in.ts';
import { workspaceRoutes } from './routes/workspace/workspace.ts';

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
  'Ageing and review': standingRoutes,
  Articles: articleRoutes,
  'Intel profiles': profileRoutes,
  'Matches and contacts': matchRoutes,
  Events: eventRoutes,
  Machines: machineRoutes,
  Lists: listRoutes,
  Actions: actionRoutes,
  Inventory: inventoryRoutes,
  'Seeds and discovery': seedRoutes,
  'Your domains': startRoutes,
  Vendors: vendorRoutes,
  'Attack surface': attackSurfaceRoutes,
  'Surfaces and coverage': surfaceRoutes,
  'Findings and triage': findingRoutes,
  'Owners and due dates': ownershipRoutes,
  'The board report': reportRoutes,
  CVEs: cveRoutes,
  'Look-alikes': lookAlikeRoutes,
  Projects: projectRoutes,
  'Artifacts and monitors': artifactRoutes,
  'Investigation graph': graphRoutes,
  Account: accountRoutes,
  'Members and organizations': memberRoutes,
  'Brands, business units and tags': workspaceRoutes,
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
