import type { SeenService } from './evidence.ts';
import type { Hit, Insight } from './insight.ts';

/** What people call it, the names that scanners give it, and its usual ports. */
type Exposure = [label: string, names: string[], ports: string[]];

function exposureOf(service: SeenService, exposures: Exposure[]): Exposure | undefined {
  const isNamed = service.name !== null && !service.guessed;
  return exposures.find(([, names, ports]) => {
    // Some of these answer in HTTP, so that name rules nothing out.
    const goesByPort = !isNamed || (names.includes('*http') && service.name?.startsWith('http'));
    if (goesByPort) return ports.includes(`${service.protocol}/${service.port}`);
    return names.includes(service.name ?? '');
  });
}

function exposureHit(service: SeenService, [label, names]: Exposure): Hit {
  const place = `${service.protocol}/${service.port}`;
  const answered = !service.guessed && names.includes(service.name ?? '');
  return {
    subject: `port:${place}`,
    title: `${label} open on ${place}`,
    fix: `Close ${label} (${place}) to the internet`,
    certainty: answered ? 'confirmed' : 'potential',
    seen: service,
    detail: `${service.banner ?? label} at ${service.address}, ${place}`,
    note: answered ? null : 'The port is open, but the service is known only by its number.',
  };
}

function exposed(...exposures: Exposure[]): Pick<Insight, 'check' | 'needs'> {
  return {
    needs: 'a port scan from outside your network',
    check({ services, scannedFromOutside }) {
      const reachable = services.filter((service) => service.exposed && service.port !== null);
      if (reachable.length === 0 && !scannedFromOutside) return null;
      return reachable.flatMap((service) => {
        const exposure = exposureOf(service, exposures);
        return exposure ? exposureHit(service, exposure) : [];
      });
    },
  };
}

const RESCAN =
  'Scan the port again from outside. A complete scan that finds it shut closes the finding.';

export const exposureInsights: Insight[] = [
  {
    id: 301,
    name: 'Databases open to the internet',
    priority: 'high',
    description:
      'A database accepts connections from the internet. Automated attacks find these ' +
      'within hours, guess passwords, then copy or wipe the data. Several kinds ask for ' +
      '**no password by default**.',
    remediation:
      '1. Bind the database to a private address, or allow only the machines that need it.\n' +
      '2. Change its passwords and check its logs.\n' +
      `3. ${RESCAN}`,
    ...exposed(
      ['MySQL', ['mysql', 'mysqlx'], ['tcp/3306']],
      ['PostgreSQL', ['postgresql'], ['tcp/5432']],
      ['SQL Server', ['ms-sql-s'], ['tcp/1433']],
      ['Oracle Database', ['oracle', 'oracle-tns'], ['tcp/1521']],
      ['MongoDB', ['mongodb', 'mongod'], ['tcp/27017']],
      ['Redis', ['redis'], ['tcp/6379']],
      ['Memcached', ['memcached', 'memcache'], ['tcp/11211', 'udp/11211']],
      ['Cassandra', ['cassandra', 'cassandra-native'], ['tcp/9042']],
      ['Elasticsearch', ['elasticsearch', '*http'], ['tcp/9200']],
      ['CouchDB', ['couchdb', '*http'], ['tcp/5984']],
    ),
  },
  {
    id: 302,
    name: 'Remote administration open to the internet',
    priority: 'high',
    description:
      'Remote desktop or a management interface can be reached from the internet. One ' +
      'guessed or stolen password gives **control of the machine**, and this is a common ' +
      'way in for ransomware.',
    remediation: `1. Put the service behind a VPN or a gateway that asks for a second factor.\n2. Check its sign-in log.\n3. ${RESCAN}`,
    ...exposed(
      ['Remote Desktop', ['ms-wbt-server', 'rdp'], ['tcp/3389']],
      ['VNC', ['vnc'], ['tcp/5900', 'tcp/5901']],
      ['Telnet', ['telnet'], ['tcp/23']],
      ['WinRM', ['wsman', 'wsmans', 'winrm', '*http'], ['tcp/5985', 'tcp/5986']],
      ['Docker API', ['docker', '*http'], ['tcp/2375']],
      ['IPMI', ['asf-rmcp', 'ipmi'], ['udp/623']],
      ['X11', ['X11', 'x11'], ['tcp/6000']],
    ),
  },
  {
    id: 303,
    name: 'File sharing open to the internet',
    priority: 'high',
    description:
      'SMB, NFS and rsync are made for trusted networks. On the internet they give away files and account names, and SMB has carried several worms.',
    remediation: `1. Block the port at the firewall, and share files over a VPN or HTTPS.\n2. ${RESCAN}`,
    ...exposed(
      ['SMB', ['microsoft-ds', 'netbios-ssn', 'smb'], ['tcp/445', 'tcp/139']],
      ['NFS', ['nfs'], ['tcp/2049', 'udp/2049']],
      ['rsync', ['rsync'], ['tcp/873']],
    ),
  },
  {
    id: 304,
    name: 'Unencrypted services open to the internet',
    priority: 'medium',
    description:
      'These protocols send passwords and data **in the clear** unless both sides are set up to upgrade the connection. Anyone on the path can read them.',
    remediation: `1. Move to SFTP, LDAPS or SNMP version 3, and turn the old service off.\n2. ${RESCAN}`,
    ...exposed(
      ['FTP', ['ftp'], ['tcp/21']],
      ['TFTP', ['tftp'], ['udp/69']],
      ['LDAP', ['ldap'], ['tcp/389']],
      ['SNMP', ['snmp'], ['udp/161']],
    ),
  },
  {
    id: 305,
    name: 'SSH open to the internet',
    priority: 'low',
    description:
      'SSH is sound when it is up to date and takes keys only, but every open server draws ' +
      'constant password guessing, and each one is another to patch in a hurry.',
    remediation:
      'Allow keys only, and limit the port to a VPN or a bastion host. If it is meant to be public, **accept** the finding with that reason.',
    ...exposed(['SSH', ['ssh'], ['tcp/22']]),
  },
];
