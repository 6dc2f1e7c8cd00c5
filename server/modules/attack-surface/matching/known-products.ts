export interface KnownProduct {
  label: string;
  /** The first of each list is NVD's spelling. */
  vendors: string[];
  products: string[];
  /** Names that mean this product even with no vendor beside them. */
  names: string[];
  /** A version with fewer numbers than this, such as Apache's `2.4`, is only a branch. Default 2. */
  precision?: number;
}

function known(
  label: string,
  spellings: { vendors: string; products: string; names?: string; precision?: number },
): KnownProduct {
  const { vendors, products, names = products, precision } = spellings;
  return {
    label,
    vendors: vendors.split(' '),
    products: products.split(' '),
    names: names.split(' '),
    precision,
  };
}

/** Products whose names no rule could link, or that need a label. `resolve.ts` finds all others. */
export const KNOWN_PRODUCTS: readonly KnownProduct[] = [
  known('Apache HTTP Server', {
    vendors: 'apache',
    products: 'http_server httpd apache2',
    names: 'apache apache_httpd apache_http_server',
    precision: 3,
  }),
  known('Apache Tomcat', {
    vendors: 'apache',
    products: 'tomcat',
    names: 'tomcat apache_tomcat',
    precision: 3,
  }),
  known('nginx', {
    vendors: 'f5 nginx igor_sysoev',
    products: 'nginx nginx_open_source nginx_web_server',
    precision: 3,
  }),
  known('Microsoft IIS', {
    vendors: 'microsoft',
    products: 'internet_information_services internet_information_server iis',
    names: 'iis microsoft_iis microsoft_iis_httpd',
  }),
  known('Microsoft Exchange Server', {
    vendors: 'microsoft',
    products: 'exchange_server',
    names: 'microsoft_exchange_server microsoft_exchange',
  }),
  known('Microsoft SQL Server', {
    vendors: 'microsoft',
    products: 'sql_server',
    names: 'microsoft_sql_server',
  }),
  known('OpenSSH', { vendors: 'openbsd openssh', products: 'openssh' }),
  known('Dropbear SSH', {
    vendors: 'dropbear_ssh matt_johnston',
    products: 'dropbear_ssh dropbear_ssh_server dropbear_sshd dropbear',
  }),
  known('OpenSSL', { vendors: 'openssl', products: 'openssl', precision: 3 }),
  known('PHP', { vendors: 'php', products: 'php', precision: 3 }),
  known('MySQL', { vendors: 'oracle mysql sun', products: 'mysql mysql_server', precision: 3 }),
  known('MariaDB', { vendors: 'mariadb', products: 'mariadb', precision: 3 }),
  known('PostgreSQL', {
    vendors: 'postgresql',
    products: 'postgresql postgresql_db',
  }),
  known('MongoDB', { vendors: 'mongodb', products: 'mongodb mongodb_server', precision: 3 }),
  known('Redis', { vendors: 'redis redislabs pivotal', products: 'redis redis_key_value_store' }),
  known('Elasticsearch', {
    vendors: 'elastic elasticsearch',
    products: 'elasticsearch elasticsearch_rest_api',
  }),
  known('Jetty', { vendors: 'eclipse mortbay', products: 'jetty', precision: 3 }),
  known('lighttpd', { vendors: 'lighttpd', products: 'lighttpd', precision: 3 }),
  known('Exim', { vendors: 'exim university_of_cambridge', products: 'exim exim_smtpd' }),
  known('vsftpd', { vendors: 'vsftpd beasts', products: 'vsftpd' }),
  known('ProFTPD', { vendors: 'proftpd', products: 'proftpd' }),
  known('BIND', { vendors: 'isc', products: 'bind bind_9', names: 'bind isc_bind', precision: 3 }),
  known('Node.js', { vendors: 'nodejs joyent node_js', products: 'node_js nodejs', precision: 3 }),
  known('jQuery', { vendors: 'jquery', products: 'jquery' }),
  known('AngularJS', {
    vendors: 'angularjs google',
    products: 'angular_js angularjs angular',
    names: 'angular_js angularjs',
  }),
  // After AngularJS, so that Google's "angular" is this one.
  known('Angular', { vendors: 'angular google', products: 'angular' }),
  known('Samba', { vendors: 'samba', products: 'samba', names: 'samba samba_smbd', precision: 3 }),
  known('HTTP File Server', {
    vendors: 'rejetto massimo_melina',
    products: 'http_file_server httpfileserver hfs',
    names: 'hfs httpfileserver httpfileserver_httpd',
  }),
  known('PRTG', { vendors: 'paessler', products: 'prtg_network_monitor prtg' }),
  known('Webmin', { vendors: 'webmin', products: 'webmin', names: 'webmin miniserv' }),
  known('WordPress', { vendors: 'wordpress', products: 'wordpress' }),
  known('Drupal', { vendors: 'drupal', products: 'drupal drupal_core' }),
  known('Jenkins', { vendors: 'jenkins cloudbees', products: 'jenkins' }),
  known('Grafana', { vendors: 'grafana', products: 'grafana' }),
];
