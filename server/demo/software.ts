import type { StoryHost } from './story.ts';

// What the story's servers run. Periods are in days before today, as in the story.

export interface Listener {
  port: number;
  name: string;
  product: string;
  version?: string;
  /** Vendor and product, as nmap writes them. */
  cpe: string;
  details?: string;
  /** It was there from this many days ago, until that many. */
  from?: number;
  to?: number;
}

type Software = (version?: string, more?: Partial<Listener>) => Listener;

function software(port: number, name: string, product: string, cpe: string): Software {
  return (version, more) => ({ port, name, product, cpe, version, ...more });
}

const nginx = software(443, 'http', 'nginx', 'igor_sysoev:nginx');
const apache = software(443, 'http', 'Apache httpd', 'apache:http_server');
const iis = software(443, 'http', 'Microsoft IIS httpd', 'microsoft:internet_information_services');
const tomcat = software(8080, 'http', 'Apache Tomcat', 'apache:tomcat');
const openSsh = software(22, 'ssh', 'OpenSSH', 'openbsd:openssh');
const postfix = software(25, 'smtp', 'Postfix smtpd', 'postfix:postfix');
const exim = software(25, 'smtp', 'Exim smtpd', 'exim:exim');
const proFtpd = software(21, 'ftp', 'ProFTPD', 'proftpd:proftpd');
const bind = software(53, 'domain', 'ISC BIND', 'isc:bind');
const mySql = software(3306, 'mysql', 'MySQL', 'mysql:mysql');
const redis = software(6379, 'redis', 'Redis key-value store', 'redislabs:redis');
const remoteDesktop = software(
  3389,
  'ms-wbt-server',
  'Microsoft Terminal Services',
  'microsoft:terminal_services',
);

const LISTENERS: Record<string, Listener[]> = {
  'larkspur.example': [nginx('1.28.0', { from: 120 })],
  'www.larkspur.example': [nginx('1.28.0', { from: 120 })],
  'portal.larkspur.example': [nginx('1.18.0', { to: 50 }), nginx('1.28.0', { from: 49 })],
  'sso.larkspur.example': [
    nginx('1.18.0', { to: 30 }),
    nginx('1.28.0', { from: 29 }),
    openSsh('7.4', { to: 80 }),
  ],
  'api.larkspur.example': [nginx('1.20.0'), redis('6.0.16', { to: 70 })],
  'mail.larkspur.example': [postfix(), nginx(), remoteDesktop(undefined, { to: 80 })],
  'vpn.larkspur.example': [
    nginx('1.28.0'),
    openSsh('9.6p1 Ubuntu 3ubuntu13.5', { details: 'Ubuntu Linux; protocol 2.0' }),
  ],
  'files.larkspur.example': [proFtpd('1.3.5'), openSsh('8.4p1 Debian 5')],
  'ns1.larkspur.example': [bind('9.18.33'), openSsh('7.4', { to: 50 })],
  'ns2.larkspur.example': [
    bind('9.18.33'),
    openSsh('7.4', { to: 20 }),
    mySql('5.7.32', { to: 100 }),
  ],
  'legacy.larkspur.example': [
    openSsh('7.4'),
    apache('2.4.29', { port: 80, details: '(Ubuntu)' }),
    apache('2.4.29', { details: '(Ubuntu)' }),
    mySql('5.7.32'),
  ],
  'staging.larkspur.example': [openSsh('9.2p1'), apache('2.4.49'), redis('6.0.16')],
  'larkspur-careers.example': [apache('2.4.65')],
  'nimbus-hosting.example': [nginx('1.28.0')],
  'console.nimbus-hosting.example': [nginx('1.28.0'), openSsh('10.0')],
  'tally-payroll.example': [nginx('1.28.0')],
  'app.tally-payroll.example': [nginx('1.19.0')],
  'sftp.tally-payroll.example': [openSsh('8.9p1')],
  'quayside-customs.example': [apache('2.4.7', { port: 80 }), openSsh('6.6.1p1'), mySql('5.5.62')],
  'edi.quayside-customs.example': [iis('8.5'), remoteDesktop(), tomcat('9.0.30')],
  'mail.quayside-customs.example': [exim('4.89')],
  'beacon-helpdesk.example': [nginx()],
  'support.beacon-helpdesk.example': [nginx()],
};

/** What runs behind the web servers, as httpx names it. */
export const TECHNOLOGIES: Record<string, string[]> = {
  'www.larkspur.example': ['jQuery:3.7.1'],
  'portal.larkspur.example': ['React', 'Express'],
  'legacy.larkspur.example': ['PHP:7.2.10', 'WordPress:4.9.8', 'jQuery:1.12.4'],
  'staging.larkspur.example': ['PHP:8.1.20'],
  'larkspur-careers.example': ['PHP:8.4.12', 'WordPress'],
  'app.tally-payroll.example': ['jQuery:3.4.1'],
  'quayside-customs.example': ['PHP:5.5.9', 'Drupal:7.54', 'jQuery:1.4.4'],
};

export function listenersOn(name: string, day: number): Listener[] {
  return (LISTENERS[name] ?? []).filter(({ from = Infinity, to = 0 }) => from >= day && day >= to);
}

/** Where a host pointed on a day, by IPv4. */
export function addressOn({ stays }: StoryHost, day: number): string | undefined {
  return stays.find(({ address, from, to }) => from >= day && day >= to && !address.includes(':'))
    ?.address;
}
