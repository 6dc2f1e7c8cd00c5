import type { CheckAt, ScanScope } from '#server/records/scanner-visits.ts';
import { isListed } from '#server/records/scans.ts';
import type { CheckList } from './check-lists.ts';

export const NO_SCOPE = 'Its file does not say what was tested.';

function wasPortScanned(
  { protocol, port }: CheckAt,
  scope: ScanScope,
  earlier: ScanScope[],
): boolean {
  if (port === null || scope.openPorts.includes(`${protocol}/${port}`)) return true;
  if (protocol !== 'tcp' || scope.portRange === null) return false;
  // The default range is not listed, but it holds any port that it has found before.
  const isDefault = ({ portRange }: ScanScope): boolean => portRange?.includes('default') ?? false;
  const foundBefore = earlier.some((each) => each.portRange === scope.portRange && isDefault(each));
  return foundBefore || isListed(scope.portRange, port);
}

function whyUntested(
  check: string,
  scope: ScanScope,
  earlier: ScanScope[],
  checkLists: Map<string, CheckList>,
): string | null {
  // A compliance plugin runs whichever audit the policy names, so its number proves nothing.
  const holds = scope.checkList && /^\d+$/.test(check) && checkLists.get(scope.checkList);
  if (holds) return holds(Number(check)) ? null : 'It did not run this plugin.';
  if (scope.policy === null) return NO_SCOPE;
  const isSamePolicy = earlier.some(({ policy }) => policy === scope.policy);
  return isSamePolicy ? null : 'It is not known to have used the same policy.';
}

/**
 * Why a scan that lacks a result may have been unable to find it, or null if it would have.
 * `earlier` are the scans that did find it.
 */
export function whyUnproved(
  result: CheckAt & { needsLogin?: boolean },
  scope: ScanScope | undefined,
  earlier: ScanScope[],
  checkLists: Map<string, CheckList>,
): string | null {
  if (!scope) return NO_SCOPE;

  const doubt = result.check && whyUntested(result.check, scope, earlier, checkLists);
  if (doubt) return doubt;

  // Where a plugin's kind is not known, it needs a login unless it has done without one.
  const needsLogin =
    result.needsLogin ??
    (earlier.length > 0 ? earlier.every(({ loggedIn }) => loggedIn) : result.port === null);
  if (needsLogin && !scope.loggedIn) return 'It did not log in to the host.';

  return wasPortScanned(result, scope, earlier)
    ? null
    : `It may not have scanned port ${result.port}.`;
}
