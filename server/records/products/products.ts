/** A piece of software, as some evidence names it. */
export interface Product {
  label: string;
  /** As reported, with any distribution's suffix: `5.9p1 Debian 5ubuntu1`. */
  version: string | null;
  category: string;
  /** In the form that the tool gave; otherwise `cpe:/a:vendor:product:version`, if we know one. */
  cpe: string | null;
}

/** Our label, its category, its vendor and product in the CPE dictionary, and its other names. */
type Known = [label: string, category: string, cpe: string | null, ...aliases: string[]];

const KNOWN: Known[] = [
  ['Apache', 'Server', 'apache:http_server', 'apache httpd', 'apache http server'],
  ['Apache Tomcat', 'Server', 'apache:tomcat', 'tomcat'],
  ['nginx', 'Server', 'f5:nginx'],
  ['OpenResty', 'Server', 'openresty:openresty', 'openresty web app server'],
  [
    'Microsoft IIS',
    'Server',
    'microsoft:internet_information_services',
    'iis',
    'microsoft-iis',
    'microsoft iis httpd',
  ],
  ['lighttpd', 'Server', 'lighttpd:lighttpd'],
  ['LiteSpeed', 'Server', 'litespeedtech:litespeed_web_server', 'litespeed httpd'],
  ['Caddy', 'Server', 'caddyserver:caddy', 'caddy httpd'],
  ['Jetty', 'Server', 'eclipse:jetty'],
  ['Varnish', 'Server', 'varnish_cache_project:varnish_cache'],
  ['Cloudflare', 'CDN', null, 'cloudflare http proxy', 'cloudflare-nginx'],
  ['Amazon CloudFront', 'CDN', null, 'cloudfront'],
  ['PHP', 'Framework', 'php:php'],
  ['ASP.NET', 'Framework', 'microsoft:asp.net', 'microsoft asp.net'],
  ['Express', 'Framework', 'openjsf:express'],
  ['Python', 'Framework', 'python:python'],
  ['OpenSSL', 'Library', 'openssl:openssl'],
  ['WordPress', 'CMS', 'wordpress:wordpress'],
  ['Drupal', 'CMS', 'drupal:drupal'],
  ['Joomla', 'CMS', 'joomla:joomla%21', 'joomla!'],
  ['jQuery', 'JavaScript Library', 'jquery:jquery'],
  ['jQuery UI', 'JavaScript Library', 'jqueryui:jquery_ui', 'jquery-ui', 'jqueryui'],
  ['Bootstrap', 'JavaScript Library', 'getbootstrap:bootstrap', 'twitter-bootstrap'],
  ['AngularJS', 'JavaScript Library', 'angularjs:angular.js'],
  ['Angular', 'JavaScript Library', 'angular:angular'],
  ['React', 'JavaScript Library', 'facebook:react'],
  ['Vue.js', 'JavaScript Library', 'vuejs:vue.js', 'vue'],
  ['Lodash', 'JavaScript Library', 'lodash:lodash'],
  ['Moment.js', 'JavaScript Library', 'momentjs:moment', 'moment'],
  ['Modernizr', 'JavaScript Library', null],
  ['OpenSSH', 'Remote Access', 'openbsd:openssh'],
  ['Dropbear', 'Remote Access', 'dropbear_ssh_project:dropbear_ssh', 'dropbear sshd'],
  ['MySQL', 'Database', 'oracle:mysql'],
  ['MariaDB', 'Database', 'mariadb:mariadb'],
  ['PostgreSQL', 'Database', 'postgresql:postgresql', 'postgresql db'],
  ['MongoDB', 'Database', 'mongodb:mongodb'],
  ['Redis', 'Database', 'redis:redis', 'redis key-value store'],
  ['Memcached', 'Database', 'memcached:memcached'],
  ['Elasticsearch', 'Database', 'elastic:elasticsearch', 'elasticsearch rest api'],
  ['Exim', 'Mail', 'exim:exim', 'exim smtpd'],
  ['Postfix', 'Mail', 'postfix:postfix', 'postfix smtpd'],
  ['vsftpd', 'File Transfer', 'vsftpd_project:vsftpd'],
  ['ProFTPD', 'File Transfer', 'proftpd:proftpd'],
];

const BY_NAME = new Map<string, Known>();
for (const known of KNOWN) {
  const [label, , , ...aliases] = known;
  for (const name of [label, ...aliases]) BY_NAME.set(name.toLowerCase(), known);
}

const MAX_TEXT_LENGTH = 120;

function tidy(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, MAX_TEXT_LENGTH);
}

/**
 * Names a product the same way whichever tool reported it, so that `Apache httpd` from nmap and
 * `Apache` from a header are one pivot. `category` is for products that we do not know.
 */
export function product(
  name: string,
  details: { version?: string | null; cpe?: string | null; category?: string } = {},
): Product {
  const version = tidy(details.version ?? '') || null;
  const known = BY_NAME.get(tidy(name).toLowerCase());
  if (!known) {
    const { category = 'Other', cpe = null } = details;
    return { label: tidy(name), version, category, cpe };
  }
  const [label, category, cpeName] = known;
  const cpeVersion = /^\d[\w.]*/.exec(version ?? '')?.[0];
  const ourCpe = cpeName && `cpe:/a:${cpeName}${cpeVersion ? `:${cpeVersion}` : ''}`;
  return { label, version, category, cpe: details.cpe ?? ourCpe };
}

const CATEGORY_OF_PART: Record<string, string> = { o: 'Operating System', h: 'Hardware' };

/** The product that a CPE of either form names, or null if the text is no CPE. */
export function productOfCpe(cpe: string): Product | null {
  const [, part = '', vendor, name, version] =
    /^cpe:(?:\/|2\.3:)([aoh]):([^:]*):([^:]+)(?::([^:]*))?/.exec(cpe) ?? [];
  if (!name) return null;
  const known = KNOWN.find(([, , cpeName]) => cpeName === `${vendor}:${name}`);
  return product(known?.[0] ?? name.replaceAll('_', ' '), {
    version: version === '*' || version === '-' ? null : version,
    category: CATEGORY_OF_PART[part],
    cpe,
  });
}

/** Each product once. A mention without a version gives way to one that has it. */
export function distinctProducts(products: readonly Product[]): Product[] {
  const versioned = new Set(products.filter(({ version }) => version).map(({ label }) => label));
  const distinct = new Map<string, Product>();
  for (const each of products) {
    const id = `${each.label}\t${each.version}`;
    const addsNothing = distinct.has(id) || (!each.version && versioned.has(each.label));
    if (each.label !== '' && !addsNothing) distinct.set(id, each);
  }
  return [...distinct.values()];
}
