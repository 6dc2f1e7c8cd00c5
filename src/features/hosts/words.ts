const TRACKER_TYPES: Record<string, string> = {
  GoogleAnalyticsTrackingId: 'Google Analytics ID',
  GoogleAnalyticsAccountNumber: 'Google Analytics account',
  GoogleTagManagerId: 'Google Tag Manager ID',
  GoogleAdsenseId: 'Google AdSense publisher',
  GoogleAdsConversionId: 'Google Ads conversion ID',
  FacebookPixelId: 'Facebook pixel',
  YandexMetricaCounterId: 'Yandex Metrica counter',
  HotjarId: 'Hotjar site',
  ClarityId: 'Microsoft Clarity project',
  BaiduAnalyticsId: 'Baidu Analytics ID',
  RecaptchaSiteKey: 'reCAPTCHA site key',
  TelegramBotId: 'Telegram bot',
  FaviconHash: 'Favicon hash',
  JarmHash: 'JARM fingerprint',
};

const CAUSES: Record<string, string> = {
  redirect: 'Redirect',
  'meta.refresh': 'Refresh redirect',
  'script.src': 'Script',
  'img.src': 'Image',
  'iframe.src': 'Frame',
  'link.href': 'Style sheet or link',
  'css.import': 'Font or import',
  'form.action': 'Form target',
  xmlhttprequest: 'Request by a script',
  parentPage: 'Referrer',
  unknown: 'Unknown',
};

export function trackerTypeLabel(type: string): string {
  return Object.hasOwn(TRACKER_TYPES, type) ? (TRACKER_TYPES[type] ?? type) : type;
}

export function causeLabel(cause: string): string {
  return CAUSES[cause] ?? cause;
}

export function productName({ label, version }: { label: string; version: string | null }): string {
  return version ? `${label} ${version}` : label;
}
