import type { DemoFile } from '#server/demo/demo-file.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { Services } from '#server/platform/services.ts';

/** A module's share of the demo. `story.ts` holds the facts that all shares agree on. */
export interface DemoPart {
  /** `today` is the last midnight, UTC. Removing the demo removes these files' sources. */
  files?(today: number): DemoFile[] | Promise<DemoFile[]>;
  /** What people would have entered. Runs after all files, with earlier modules' followers caught up. */
  seed?(services: Services, caller: Caller, today: number): Promise<void>;
  /** Takes out what `seed` put in. It also runs before a load that starts over. */
  remove?(services: Services, tenantId: number): Promise<void>;
}

declare module '#server/platform/module.ts' {
  interface Module {
    demo?: DemoPart;
  }
}
