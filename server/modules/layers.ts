/**
 * The modules in layers, lowest first, each with its public files. A module may import only the
 * public files of modules in lower layers. `testing/architecture/` enforces it.
 */
export const LAYERS: Record<string, string[]>[] = [
  {
    data: ['effects', 'imports', 'preview', 'retention', 'source-jobs', 'undo'],
    quotas: ['quotas'],
  },
  {
    demo: ['demo', 'demo-part'],
  },
  {
    certificates: ['handlers', 'hashes', 'join', 'of-host', 'presentations', 'read'],
    networks: ['blocks', 'ranges'],
    rankings: ['rankings'],
    whois: ['read'],
    workspace: ['label-records', 'labels'],
  },
  {
    lookup: [
      'classified',
      'enrichment',
      'event-values',
      'inherited',
      'log-coverage',
      'names',
      'passive-dns',
      'judgements',
      'seen',
    ],
  },
  {
    hosts: ['ports', 'selections'],
    intel: [
      'indicators/keys',
      'indicators/listed-names',
      'indicators/mentions',
      'indicators/origins',
      'indicators/statements',
      'indicators/warnings',
      'indicators/write-indicators',
      'intel-view',
      'machines/names',
      'matches/decisions',
      'matches/import-effects',
      'matches/machines',
      'matches/matches',
      'matches/progress',
      'matches/raises',
      'matches/sensors',
      'matches/visitors',
      'matches/story',
      'matches/story-text',
      'reputation/verdict',
      'standing/exported',
      'standing/innocent-hosts',
      'standing/listings',
      'standing/standing',
    ],
  },
  {
    inventory: ['approved-assets', 'asset-facts', 'tables', 'vendors/vendors'],
    pivots: ['bulk-lookup'],
    projects: [
      'activity',
      'artifacts',
      'holdings',
      'markings',
      'monitoring',
      'projects',
      'references',
      'shared-values',
    ],
  },
  {
    'attack-surface': ['owners/notices', 'owners/owners', 'raised'],
    graph: [],
    lists: ['admission', 'entries', 'lists', 'readers', 'reviews'],
  },
  {
    live: [
      'answers',
      'asker',
      'catalogue',
      'health',
      'marks',
      'noted',
      'requests',
      'store-answers',
      'trials',
      'withheld',
    ],
    sharing: [],
  },
  {
    'look-alikes': ['notices', 'states'],
  },
  {
    account: [],
    alerts: [],
    operations: [],
  },
];
