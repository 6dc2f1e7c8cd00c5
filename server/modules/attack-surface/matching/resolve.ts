import { isListedMaker, isSameMaker, squash } from './makers.ts';
import { isDistinctive, isGeneric, isSameName } from './names.ts';
import type { Product } from './products.ts';

// Decides which of the products that CVE records name is the one that a scan saw.

/** What banners add to a name, as in "Zimbra imapd". */
const DAEMON = /_(?:httpd|ftpd|sshd|smtpd|imapd|pop3d|daemon)$/;
/** A shorter name that a maker shares with its product may well be an ordinary word. */
const SHORTEST_EPONYM = 7;

export interface Resolution {
  products: Product[];
  /** Nothing but the name links them: the makers differ, or the scan named none. */
  byNameAlone: boolean;
}

/** Catalogues differ in whether the maker is part of the name. */
export function spellingsOf({ vendor, name }: Product): string[] {
  return vendor === null ? [name, name.replace(DAEMON, '')] : [name, `${vendor}_${name}`];
}

function isEponymous({ vendor, name }: Product): boolean {
  return vendor !== null && squash(vendor).startsWith(squash(name));
}

function isSame(seen: Product, recorded: Product): boolean {
  const names = spellingsOf(seen);
  if (recorded.vendor === null) {
    return names.some((name) => !isGeneric(name) && isSameName(name, recorded.name));
  }
  if (seen.vendor === null) {
    const full = `${recorded.vendor}_${recorded.name}`;
    const isMakersOwn = (name: string): boolean =>
      isEponymous(recorded) && !isGeneric(name) && isSameName(name, recorded.name);
    return names.some((name) => isSameName(name, full) || isMakersOwn(name));
  }
  return (
    isSameMaker(seen.vendor, recorded.vendor) &&
    names.some((name) => spellingsOf(recorded).some((other) => isSameName(name, other, true)))
  );
}

function isNamesake(seen: Product, recorded: Product): boolean {
  if (seen.vendor === null) {
    return spellingsOf(seen).some((name) => !isGeneric(name) && isSameName(name, recorded.name));
  }
  if (isGeneric(seen.name) || isGeneric(recorded.name)) return false;
  if (isListedMaker(seen.vendor) && isListedMaker(recorded.vendor ?? '')) return false;
  if (!isSameName(seen.name, recorded.name)) return false;
  const isTradeName = [seen, recorded].some(
    (each) => isEponymous(each) && each.name.length >= SHORTEST_EPONYM,
  );
  return isTradeName || (seen.name.length > 4 && [seen.name, recorded.name].some(isDistinctive));
}

/** A namesake counts only if the maker has no such product, and one other maker alone has. */
export function resolveProduct(seen: Product, recorded: readonly Product[]): Resolution {
  const same = recorded.filter((each) => isSame(seen, each));
  const makers = same.flatMap(({ vendor }) => vendor ?? []);
  const namesakes = recorded.filter((each) => !same.includes(each) && isNamesake(seen, each));
  const madeBy = (maker: string): Product[] =>
    namesakes.filter(({ vendor }) => vendor !== null && isSameMaker(vendor, maker));

  if (makers.length > 0) {
    return { products: [...new Set([...same, ...makers.flatMap(madeBy)])], byNameAlone: false };
  }
  const ofOneMaker = madeBy(namesakes[0]?.vendor ?? '');
  const accepted = ofOneMaker.length === namesakes.length ? ofOneMaker : [];
  return { products: [...same, ...accepted], byNameAlone: accepted.length > 0 };
}
