import type { BoardReport } from '#contract/routes/attack-surface/report.ts';
import { STALE_AFTER_DAYS } from '#contract/terms/findings.ts';
import { DAY_MS } from '#contract/time.ts';
import { catalogue } from '#server/modules/attack-surface/insights/catalogue.ts';
import type { ReportedAsset } from './tables.ts';

const NAMED_ASSETS = 5;

/** Adds up which of a month's assets a scan had reached by its end. */
export class Gaps {
  private readonly coverage = { checked: 0, stale: 0, total: 0 };
  private readonly checks = new Set<string>();
  private unchecked: string[] = [];
  firstCheckedAt = Infinity;

  /** `wasWatching` says whether Spoor had evaluated this surface by `end`. */
  constructor(
    private readonly end: number,
    private readonly isCurrent: boolean,
    private readonly wasWatching: boolean,
  ) {}

  add(asset: ReportedAsset): void {
    const times = asset.checkedTimes ? asset.checkedTimes.split(',').map(Number) : [];
    this.firstCheckedAt = Math.min(this.firstCheckedAt, ...times);
    // A scanner's clock may run ahead, and what it has reported is checked by now.
    const checkedAt = times.findLast((time) => this.isCurrent || time <= this.end);
    if (checkedAt === undefined && !this.wasThere(asset)) return;

    this.coverage.total++;
    this.checks.add(asset.checks);
    if (checkedAt !== undefined) {
      this.coverage.checked++;
      if (checkedAt < this.end - STALE_AFTER_DAYS * DAY_MS) this.coverage.stale++;
    } else if (asset.type !== 'IP_ADDRESS') {
      this.unchecked = [...this.unchecked, asset.name].sort().slice(0, NAMED_ASSETS);
    }
  }

  /** For the months before Spoor was watching, an asset that nothing dates may have been there. */
  private wasThere({ countedSince, firstSeen }: ReportedAsset): boolean {
    if (this.isCurrent || countedSince <= this.end) return true;
    return firstSeen === null ? !this.wasWatching : firstSeen <= this.end;
  }

  total(): Pick<BoardReport, 'coverage' | 'notChecked'> {
    const hadData = new Set([...this.checks].flatMap((checks) => checks.split(',').map(Number)));
    const insights = catalogue.filter(({ id }) => !hadData.has(id)).map(({ name }) => name);
    return { coverage: this.coverage, notChecked: { assets: this.unchecked, insights } };
  }
}
