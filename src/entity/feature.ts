import type { LucideIcon } from 'lucide-react';
import {
  type ComponentType,
  createContext,
  createElement,
  lazy,
  type ReactNode,
  use,
  useState,
} from 'react';
import type { Access } from '#contract/route.ts';
import type { ProjectSummary } from '#contract/routes/casework/projects.ts';
import type { Topic } from '#contract/terms/live.ts';
import type { Value, ValueType } from '#contract/values/values.ts';
import { mayAccess, useSession } from '#src/api/session.ts';
import { MissingCode, revealLoadedCode } from '#src/ui/layout/boundary.tsx';
import type { ExportedField } from '#src/ui/table/columns.tsx';
import type { Subject, Target } from './value/target.ts';

interface Contribution {
  /** Hidden from users who lack it. */
  access?: Access;
  /** Lower comes first. */
  order?: number;
}

export const NAV_SECTIONS = [
  'Home',
  'Your network',
  'Investigate',
  'Intelligence',
  'Attack surface',
  'Workspace',
] as const;

export interface NavItem extends Contribution {
  section: (typeof NAV_SECTIONS)[number];
  label: string;
  to: string;
  icon: LucideIcon;
  /** How many things there wait for the user. */
  useCount?: () => number | undefined;
}

export interface PageRoute {
  path: string;
  Page: ComponentType;
  /** A `public` page is drawn outside the shell. Users who lack a role are told so. */
  access?: Access;
}

export interface LookupTab extends Contribution {
  id: string;
  label: string;
  types: readonly Subject['type'][];
  /** Undefined while it loads or fails, as `countFrom` has it. A tab with 0 is folded away. */
  useCount?: (subject: Subject) => number | undefined;
  /** What would give an empty tab rows, such as "a port scan". */
  filledBy?: string;
  /** What providers tell that shows here. */
  topics?: readonly Topic[];
  Content: ComponentType<{ subject: Subject }>;
}

/** A part of the lookup page's header. It draws nothing if it has nothing to say. */
export interface LookupPart extends Contribution {
  /** All types unless given. */
  types?: readonly ValueType[];
  Content: ComponentType<{ value: Value }>;
}

export interface TargetDialogProps {
  targets: Target[];
  onClose: () => void;
}

/** Offered in a value's menu, on its lookup page and for a selection. It is a link or a dialog. */
export interface ValueAction extends Contribution {
  label: string;
  icon: LucideIcon;
  applies?: (target: Target) => boolean;
  /** A link is offered for one value only. */
  to?: (target: Target) => string;
  Dialog?: ComponentType<TargetDialogProps>;
}

/** A column of every table of values whose page holds a value of these types. */
export interface ValueColumn extends Contribution {
  id: string;
  header: string;
  types: readonly ValueType[];
  /** Only in the tables with these names. */
  tables?: readonly string[];
  /** `page` is alike for every cell, so a `useRead` of it makes one request. */
  Cell: ComponentType<{ value: string; page: string[] }>;
  /** What an export holds in its place. */
  fetchFields: (values: string[]) => Promise<ExportedField<string>[]>;
}

/** A page under /settings or /data. */
export interface PageSection extends Contribution {
  /** The last part of its path. It also gets the paths beneath that. */
  id: string;
  label: string;
  /** The heading above it in the list of settings. */
  group?: 'Account' | 'Workspace' | 'Instance';
  Content: ComponentType;
}

/** A tab of a project's page, between its notes and its activity. */
export interface ProjectTab extends Contribution {
  id: string;
  label: string;
  Content: ComponentType<{ project: ProjectSummary }>;
}

export interface OverviewPanel extends Contribution {
  /** Where on the page it stands: among what needs attention, unless given. */
  band?: 'start' | 'attention' | 'network' | 'surface' | 'recent';
  /** Takes a whole row. */
  wide?: boolean;
  Content: ComponentType;
}

export interface PaletteSearch extends Contribution {
  heading: string;
  icon: LucideIcon;
  search: (
    text: string,
    signal: AbortSignal,
  ) => Promise<{ label: string; hint?: string; to: string }[]>;
}

/** All that a feature adds to the dashboard. Each is listed in `app/features.ts`. */
export interface Feature {
  nav?: NavItem[];
  routes?: PageRoute[];
  lookupTabs?: LookupTab[];
  /** Each draws `Fact`s in the row under the lookup page's title. */
  lookupFacts?: LookupPart[];
  /** Each draws a block between those facts and the tabs. */
  lookupPanels?: LookupPart[];
  valueActions?: ValueAction[];
  valueColumns?: ValueColumn[];
  projectTabs?: ProjectTab[];
  settings?: PageSection[];
  data?: PageSection[];
  overview?: OverviewPanel[];
  /** Each draws a panel of "Your domains", under its hosts. */
  startPanels?: (Contribution & { Content: ComponentType })[];
  searches?: PaletteSearch[];
  /** Each may draw a line above every page. */
  banners?: (Contribution & { Content: ComponentType })[];
  /** Lends colours to the tags of these names. */
  tagColors?: () => Promise<{ name: string; color: string }[]>;
}

export const FeaturesContext = createContext<readonly Feature[]>([]);

type Slot = Exclude<keyof Feature, 'routes' | 'tagColors'>;
type Filling<Name extends Slot> = NonNullable<Feature[Name]>[number];

/** What all features put in one slot, in order, less what the user may not use. */
export function useContributions<Name extends Slot>(slot: Name): Filling<Name>[] {
  const user = useSession().data?.user;
  return use(FeaturesContext)
    .flatMap((feature): Filling<Name>[] => feature[slot] ?? [])
    .filter((each) => mayAccess(user, each.access))
    .toSorted((a, b) => (a.order ?? 50) - (b.order ?? 50));
}

/** What a section under /settings requires, whether or not the user has it. */
export function useSectionAccess(id: string | undefined): Access | undefined {
  const sections = use(FeaturesContext).flatMap((feature) => feature.settings ?? []);
  return sections.find((section) => section.id === id)?.access;
}

const loaders = new WeakMap<object, () => Promise<unknown>>();

/** A component that loads when first drawn: `lazyPart(() => import('./page.tsx'), 'DataPage')`. */
export function lazyPart<Module, Name extends keyof Module>(
  load: () => Promise<Module>,
  name: Name,
): Module[Name] {
  let loaded: ComponentType | undefined;
  const loadOnce = async (): Promise<ComponentType> =>
    (loaded ??= (await load())[name] as ComponentType);
  const waiting = lazy(async () => {
    const component = await loadOnce().catch((cause: unknown) => {
      throw new MissingCode(undefined, { cause });
    });
    revealLoadedCode();
    return { default: component };
  });

  function Part(props: object): ReactNode {
    // `lazy` shows a fallback once even for code that is there.
    const [component] = useState(() => loaded ?? waiting);
    return createElement(component, props);
  }
  loaders.set(Part, loadOnce);
  return Part as Module[Name];
}

/** Fetches the code of a `lazyPart` ahead of its use. A failure shows if the part is drawn. */
export function preloadPart(part: object | undefined): void {
  const load = part && loaders.get(part);
  load?.().catch(() => {});
}
