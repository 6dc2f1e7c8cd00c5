import { parse } from 'tldts';
import { unicodeName } from '#contract/values/names.ts';
import type { Spelling } from './alignment.ts';
import { fold } from './letters.ts';

export interface Brand extends Spelling {
  /** The watched domain or word, as it was given. */
  watched: string;
  /** Its registered domain and public suffix. A word has neither. */
  domain: string | null;
  suffix: string | null;
  /** The brand as its owner writes it, hyphens and all. */
  label: string;
}

export interface Registered {
  /** All that stands before the public suffix, in Unicode. */
  labels: string;
  domain: string | null;
  suffix: string | null;
}

/** Hosting services' suffixes count as public, since anyone can have a name under them. */
export function splitAtSuffix(name: string): Registered {
  const options = { extractHostname: false, allowPrivateDomains: true };
  const { domain, publicSuffix } = parse(name, options);
  const written = (unicodeName(name) ?? name).split('.');
  if (!domain || !publicSuffix) return { labels: written[0] ?? '', domain: null, suffix: null };
  const labels = written.slice(0, -publicSuffix.split('.').length).join('.');
  return { labels, domain, suffix: publicSuffix };
}

export function brandOf(watched: string): Brand {
  const { labels, domain, suffix } = splitAtSuffix(watched.toLowerCase());
  const label = labels.slice(labels.lastIndexOf('.') + 1);
  const written = label.replaceAll(/[^\p{L}\p{M}\p{N}]/gu, '');
  return { watched, domain, suffix, label, written, folded: fold(written) };
}
