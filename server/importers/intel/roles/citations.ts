import { splitName } from '#contract/values/domains.ts';
import { type Clue, namesThreat, phrase } from './labels.ts';
import { countWords, type Mention } from './passage.ts';

// Tells the links, names and mailboxes that a report cites from those that it accuses.

export interface Style {
  /** An author who defangs does so to what is dangerous, so a live link in their prose is cited. */
  defangs: boolean;
  /** A web page or a PDF, in which a live link that stands alone is cited too, as in a footer. */
  isLaidOut?: boolean;
}

/** Sites that describe threats. */
const RESEARCH_SITE = phrase`(?:^|\.)${`virustotal.com mitre.org nist.gov cve.org cisa.gov abuse.ch
  urlscan.io any.run tria.ge hybrid-analysis.com joesandbox.com fraunhofer.de wikipedia.org
  creativecommons.org shodan.io censys.io`}$`;
/** Where researchers publish, and attackers too. */
const PUBLISHING_SITE = /^(?:www\.)?(?:twitter|x|github|linkedin|youtube|medium)\.com$/;
const CITES = phrase`\b${`see read sources? references? reports? (?:white)?papers? blog\\w* advisory
  published write-?up analysis article documentation courtesy more.info\\w*`}\b`;
const OFFERS = /\b(?:is|are|be) (?:also )?(?:available|provided|found)\b/i;
const AWAITS_LINK = /\b(?:at|on|here|in|see|from|post|paper|blog|report)\W{0,3}$/i;
const ARTICLE_PATH =
  /^https:\/\/[^?]*\/(?:20\d\d\/\d\d|blogs?|[\w-]*research|news|posts?)\/[^?]*(?:\w-\w+){3}[^?]*$/;
const LISTS_LINKS = /\b(?:urls?|links|sites|downloads?|c2|c&c|payloads?|phishing)\b/i;
const CONTACT = phrase`\b${`questions? contacts? authors? feedback inquir\\w+ enquir\\w+ maintain\\w+
  press comments reach write.to e-?mail.us`}\b`;
const CERTIFICATE_FIELD = /(?:\bURI:|\bCPS: ?|\bemailAddress=|\bxmlns(?::\w+)?=["']?)$/;
const ACCUSES = phrase`\b${'download\\w* connect\\w* communicat\\w* hosted redirect\\w* resolv\\w* contacts contacted calls'}\b`;
const REMARK = /^(?:#|;|!|\/\/)|\s#/;

function isLinkMarkup(text: string, { start, end, value }: Mention): boolean {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  const label = /\[([^[\]]*)\]\($/.exec(before)?.[1] ?? /^\[([^\]]*)/.exec(after)?.[1];
  if (label === undefined) return /^\[\^?[\w -]{1,30}\]:? +$/.test(before);
  // Editors turn a pasted address into a link whose text is that address.
  return value.type === 'url' && !label.includes(value.host);
}

/** Remembers the sites that a report has cited, which are most often its publisher's. */
export class Citations {
  private readonly sectionOfSite = new Map<string, string>();

  constructor(private readonly style: Style) {}

  /** `previous` is the prose that leads up to `text`, if any. */
  judge(mention: Mention, text: string, place: { heading: string; previous: string }): Clue {
    const { value, start, defanged } = mention;
    if (defanged || value.type === 'hash') return null;
    if (REMARK.test(text.slice(0, start))) return 'reference';
    if (value.type !== 'domain' && value.type !== 'url' && value.type !== 'email') return null;

    const isCited = this.isCited(mention, text, place);
    if (!isCited && this.sectionOfSite.size === 0) return null;
    const site = splitName('host' in value ? value.host : value.text).primaryDomain;
    const section = this.sectionOfSite.get(site);
    if (isCited && value.type === 'url') this.sectionOfSite.set(site, place.heading);
    const isMailbox = value.type === 'email' && CONTACT.test(mention.before);
    if (isCited) return isMailbox ? 'publisher' : 'reference';

    // Further down, a link to a site that was cited may be a payload on a shared platform.
    const isSameSection = section === place.heading && place.previous !== '';
    return section !== undefined && (value.type === 'email' || isSameSection) ? 'publisher' : null;
  }

  private isCited(mention: Mention, text: string, place: { heading: string; previous: string }) {
    const { value, before, after } = mention;
    const { heading, previous } = place;
    if (CERTIFICATE_FIELD.test(before)) return true;
    if (value.type === 'url' && (RESEARCH_SITE.test(value.host) || isLinkMarkup(text, mention))) {
      return true;
    }
    if (this.style.defangs && this.style.isLaidOut) return true;

    const words = `${before} ${after}`;
    const count = countWords(words);
    if (value.type === 'email' && CONTACT.test(before)) return !/ransom|e-?mail/i.test(heading);
    if (value.type === 'url') {
      const isPost = PUBLISHING_SITE.test(value.host) && !LISTS_LINKS.test(`${heading} ${words}`);
      if (isPost && this.style.defangs) return true;

      const isOffered = OFFERS.test(before) && !namesThreat(before);
      if ((CITES.test(before) || isOffered) && !ACCUSES.test(before.slice(-40))) return true;
      const opensLine = countWords(before) === 0 && !LISTS_LINKS.test(previous.slice(-60));
      const offers = CITES.test(previous) || (OFFERS.test(previous) && !namesThreat(previous));
      const awaitsLink = AWAITS_LINK.test(previous) && !ACCUSES.test(previous.slice(-40));
      if (opensLine && offers && awaitsLink) return true;
      const isInProse = count > 2 || (opensLine && previous !== '' && !LISTS_LINKS.test(heading));
      if (isInProse && ARTICLE_PATH.test(value.text)) return true;
    }

    const leadsLine = countWords(text.slice(0, mention.start)) === 0 && count < 6;
    const isAccused =
      namesThreat(before.split(' ').slice(-4).join(' ')) || ACCUSES.test(before.slice(-30));
    if (!this.style.defangs || count === 0 || leadsLine || isAccused) return false;
    return CITES.test(words) || count > 2;
  }
}
