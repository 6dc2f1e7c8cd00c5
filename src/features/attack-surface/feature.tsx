import { Bug, Building2, ShieldAlert } from 'lucide-react';
import { pages } from '#contract/pages.ts';
import { api } from '#src/api/client.ts';
import { type Feature, lazyPart, type PaletteSearch } from '#src/entity/feature.ts';

const SECTION = 'Attack surface';
const SUGGESTED_VENDORS = 5;
const START_OF_CVE = /^(?:cve-?\d|\d{4}-\d)[\d-]{0,24}$/i;

const findings = () => import('./findings/findings-page.tsx');
const panels = () => import('./overview-panels.tsx');

/** It loads with its chart, so that an early print shows no placeholder. */
async function report() {
  const [page] = await Promise.all([
    import('./report/report-page.tsx'),
    import('#src/ui/charts/plot.tsx'),
  ]);
  return page;
}

const cveSearch: PaletteSearch = {
  heading: 'CVEs',
  icon: Bug,
  async search(query, signal) {
    if (!START_OF_CVE.test(query.trim())) return [];
    const { results } = await api('GET /api/v1/cves', { query }, signal);
    return results.map(({ id, description }) => ({
      label: id,
      hint: description.slice(0, 60),
      to: pages.cve(id),
    }));
  },
};

const vendorSearch: PaletteSearch = {
  heading: 'Vendors',
  icon: Building2,
  async search(filter, signal) {
    if (filter.length > 100) return [];
    const input = { filter, size: SUGGESTED_VENDORS };
    const { vendors } = await api('GET /pt/v2/attack-surface/third-party', input, signal);
    return vendors.map(({ id, name }) => ({ label: name, to: pages.attackSurface(id) }));
  },
};

const PAGES = {
  '': lazyPart(() => import('./priorities/priorities-page.tsx'), 'PrioritiesPage'),
  '/assets': lazyPart(() => import('./assets-page.tsx'), 'AssetsPage'),
  '/observations': lazyPart(findings, 'ObservationsPage'),
  '/insights/:id': lazyPart(() => import('./priorities/insight-page.tsx'), 'InsightPage'),
  '/fixes': lazyPart(() => import('./findings/fixes-page.tsx'), 'FixesPage'),
  '/my-fixes': lazyPart(() => import('./findings/fixes-page.tsx'), 'MyFixesPage'),
  '/findings': lazyPart(findings, 'FindingsPage'),
  '/cves': lazyPart(() => import('./cves/cves-page.tsx'), 'CvesPage'),
  '/cves/:id': lazyPart(() => import('./cves/cve-page.tsx'), 'CvePage'),
  '/components': lazyPart(() => import('./cves/components-page.tsx'), 'ComponentsPage'),
  '/changes': lazyPart(() => import('./changes-page.tsx'), 'ChangesPage'),
  '/vendors': lazyPart(() => import('./vendors/vendors-page.tsx'), 'VendorsPage'),
  '/report': lazyPart(report, 'ReportPage'),
};

export const attackSurface: Feature = {
  nav: [
    {
      section: SECTION,
      order: 10,
      label: 'Priorities',
      to: pages.attackSurface(),
      icon: ShieldAlert,
    },
    { section: SECTION, order: 11, label: 'CVEs', to: pages.cves(), icon: Bug },
    { section: SECTION, order: 12, label: 'Vendors', to: pages.vendors(), icon: Building2 },
  ],
  routes: Object.entries(PAGES).map(([path, Page]) => ({ path: `/attack-surface${path}`, Page })),
  settings: [
    {
      id: 'owners',
      label: 'Owners and due dates',
      group: 'Workspace',
      Content: lazyPart(() => import('./owners/owner-settings.tsx'), 'OwnerSettings'),
    },
  ],
  lookupTabs: [
    {
      id: 'cve',
      label: 'Exposure',
      order: 1,
      types: ['cve'],
      Content: lazyPart(() => import('./cves/cve-tab.tsx'), 'CveTab'),
    },
  ],
  lookupPanels: [
    {
      types: ['domain', 'ip'],
      Content: lazyPart(() => import('./findings/open-findings.tsx'), 'OpenFindings'),
    },
  ],
  overview: [
    { band: 'surface', order: 20, wide: true, Content: lazyPart(panels, 'PrioritiesPanel') },
    { band: 'surface', order: 21, Content: lazyPart(panels, 'TrendPanel') },
    { band: 'surface', order: 22, Content: lazyPart(panels, 'ExploitedPanel') },
  ],
  searches: [cveSearch, vendorSearch],
};
