import { hostOrSelf, readValue } from '#contract/values/values.ts';

interface TypedDomains {
  domains: string[];
  /** What is no domain name, as it was typed. */
  unreadable: string[];
}

/** A pasted home page, e-mail address or `www.` name stands for its domain. */
export function readDomains(text: string): TypedDomains {
  const domains = new Set<string>();
  const unreadable: string[] = [];
  for (const word of text.split(/[\s,;]+/).filter(Boolean)) {
    const value = readValue(word);
    const host = value && hostOrSelf(value);
    if (host?.type !== 'domain' || !host.text.includes('.')) {
      unreadable.push(word);
      continue;
    }
    domains.add(host.text.replace(/^www\.(?=.+\.)/, ''));
  }
  return { domains: [...domains], unreadable };
}
