/** An identifier that a site's owner reuses from site to site. */
export interface Tracker {
  type: string;
  value: string;
}

/** Each pattern captures the identifier. They suit both a page's source and a request's URL. */
const PATTERNS: [type: string, pattern: RegExp][] = [
  ['GoogleAnalyticsTrackingId', /\b(UA-\d{4,10}-\d{1,4})\b/g],
  ['GoogleAnalyticsAccountNumber', /\b(UA-\d{4,10})-\d{1,4}\b/g],
  ['GoogleAnalyticsTrackingId', /(?:\bt?id=|['"]config['"],\s*['"])(G-[A-Z0-9]{6,12})\b/g],
  ['GoogleTagManagerId', /\b(GTM-[A-Z0-9]{4,9})\b/g],
  ['GoogleAdsenseId', /\bca-(pub-\d{10,20})\b/g],
  ['GoogleAdsConversionId', /\b(AW-\d{8,12})\b/g],
  ['FacebookPixelId', /(?:fbq\(\s*['"]init['"],\s*['"]|facebook\.com\/tr\/?\?id=)(\d{8,20})/g],
  ['YandexMetricaCounterId', /(?:\bym\(\s*|mc\.yandex\.\w+\/watch\/)(\d{5,12})/g],
  ['HotjarId', /(?:\bhjid\s*:\s*|hotjar\.com\/c\/hotjar-)(\d{4,10})/g],
  ['ClarityId', /clarity\.ms\/tag\/([a-z0-9]{8,12})\b/g],
  ['BaiduAnalyticsId', /hm\.baidu\.com\/hm\.js\?([0-9a-f]{32})/g],
  ['RecaptchaSiteKey', /(?:data-sitekey=['"]|recaptcha\/api\.js\?render=)(6L[\w-]{38})/g],
  // Only the bot's number: the rest of the token is a credential.
  ['TelegramBotId', /api\.telegram\.org\/bot(\d{6,12}):/g],
];

export function trackersIn(text: string): Tracker[] {
  return PATTERNS.flatMap(([type, pattern]) => {
    const values = new Set(Array.from(text.matchAll(pattern), ([, value = '']) => value));
    return Array.from(values, (value) => ({ type, value }));
  });
}

/** The fingerprints that scanners take of a server. A JARM of zeros means no TLS answer. */
export function fingerprintTrackers(hashes: {
  favicon: string | null;
  jarm: string | null;
}): Tracker[] {
  const trackers = [
    { type: 'FaviconHash', value: hashes.favicon ?? '' },
    { type: 'JarmHash', value: hashes.jarm ?? '' },
  ];
  return trackers.filter(({ value }) => !/^0*$/.test(value));
}
