import type { IntelligencePreview } from '#contract/routes/data/preview.ts';
import type { History } from '#server/modules/intel/matches/history.ts';

const number = (count: number): string => count.toLocaleString('en');

export function countMachines(histories: readonly History[]): number {
  return new Set(histories.flatMap(({ machines }) => machines)).size;
}

function describeRare(histories: History[]): string {
  const machines = countMachines(histories);
  const these = `${number(histories.length)} of these`;
  if (machines === 0) return `Your sensors saw ${these}`;
  return `${number(machines)} ${machines === 1 ? 'machine' : 'machines'} reached ${these}`;
}

function describeDaily(histories: History[], isAlone: boolean): string {
  const subject = `${number(histories.length)}${isAlone ? ' of these' : ''}`;
  const users = `${number(countMachines(histories))}${isAlone ? ' machines' : ''}`;
  return `${subject} ${histories.length === 1 ? 'is' : 'are'} in daily use by ${users}`;
}

/** "3 machines reached 2 of these; 1 is in daily use by 140." */
export function summarise(
  histories: History[],
  { sensors, unchecked }: Pick<IntelligencePreview, 'sensors' | 'unchecked'>,
): string {
  if (sensors.length === 0) return 'Not checked: no logs of your own sensors are imported.';

  const daily = histories.filter((each) => each.daily);
  const rare = histories.filter((each) => !each.daily);
  const found = [
    ...(rare.length > 0 ? [describeRare(rare)] : []),
    ...(daily.length > 0 ? [describeDaily(daily, rare.length === 0)] : []),
  ];
  const rest = unchecked > 0 ? ` ${number(unchecked)} could not be checked.` : '';
  return `${found.join('; ') || 'Your logs show none of these'}.${rest}`;
}
