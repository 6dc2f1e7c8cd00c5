// Products of CISA's KEV catalogue that the service probes of nmap 7.93 can name. Each line gives
// KEV's vendor and product, nmap's CPE name or label, and NVD's CPE name.
// The pairs and NVD's names are model-labelled.
const TABLE = `
Adobe | ColdFusion | :ColdFusion httpd | adobe:coldfusion
Alcatel | OmniPCX Enterprise | alcatel-lucent:omnipcx | al-enterprise:omnipcx_enterprise_communication_server
Apache | ActiveMQ | apache:activemq | apache:activemq
Apache | CouchDB | :CouchDB httpd | apache:couchdb
Apache | HTTP Server | apache:http_server | apache:http_server
Apache | Solr | apache:solr | apache:solr
Apache | Spark | apache:spark | apache:spark
Apache | Tomcat | apache:tomcat | apache:tomcat
Arcserve | Unified Data Protection (UDP) | arcserve:udp | arcserve:udp
Atlassian | Jira Server and Data Center | atlassian:jira | atlassian:jira_server
Broadcom | Brocade Fabric OS | brocade:fabric_os | broadcom:fabric_operating_system
Cisco | Adaptive Security Appliance (ASA) | cisco:asa | cisco:adaptive_security_appliance_software
Cisco | Identity Services Engine | cisco:identity_services_engine_software | cisco:identity_services_engine
Cisco | IOS | cisco:ios | cisco:ios
Cisco | IOS XR | cisco:ios_xr | cisco:ios_xr
Cisco | Secure Access Control System (ACS) | cisco:secure_access_control_server | cisco:secure_access_control_system
Citrix | NetScaler ADC and Gateway | :Citrix NetScaler httpd | citrix:netscaler_application_delivery_controller
CrushFTP | CrushFTP | crushftp:crushftp | crushftp:crushftp
Elastic | Elasticsearch | elasticsearch:elasticsearch | elastic:elasticsearch
Elastic | Kibana | elasticsearch:kibana | elastic:kibana
Embedthis | GoAhead | goahead:goahead_webserver | embedthis:goahead
Exim | Exim | exim:exim | exim:exim
Fortinet | FortiOS | fortinet:fortios | fortinet:fortios
Fortra | GoAnywhere MFT | linoma:goanywhere_mft | fortra:goanywhere_managed_file_transfer
Git | Git | git:git | git-scm:git
GNU | Bourne-Again Shell (Bash) | gnu:bash | gnu:bash
Grafana Labs | Grafana | xn--torkel_degaard-1pb:grafana | grafana:grafana
IBM | WebSphere Application Server and Server Hypervisor Edition | ibm:websphere_application_server | ibm:websphere_application_server
Ignite Realtime | Openfire | igniterealtime:openfire | igniterealtime:openfire
Intel | Active Management Technology (AMT) | intel:active_management_technology | intel:active_management_technology_firmware
Ivanti | Pulse Connect Secure | :Pulse Secure VPN gateway http config | ivanti:connect_secure
Ivanti | Sentry | mobileiron:mobileiron_sentry | ivanti:mobileiron_sentry
Jenkins | Jenkins Command Line Interface (CLI) | cloudbees:jenkins | jenkins:jenkins
Juniper | Junos OS | juniper:junos | juniper:junos
Liferay | Liferay Portal | liferay:liferay_portal | liferay:liferay_portal
Linux | Kernel | linux:linux_kernel | linux:linux_kernel
MDaemon | Email Server | altn:mdaemon | mdaemon:mdaemon
Microsoft | .NET Framework | microsoft:.net_framework | microsoft:.net_framework
Microsoft | Exchange Server | microsoft:exchange_server | microsoft:exchange_server
Microsoft | Forefront Threat Management Gateway (TMG) | microsoft:forefront_threat_management_gateway | microsoft:forefront_threat_management_gateway
Microsoft | Internet Information Services (IIS) | microsoft:internet_information_services | microsoft:internet_information_services
Microsoft | Skype for Business | microsoft:skype_for_business | microsoft:skype_for_business_server
Microsoft | SQL Server | microsoft:sql_server | microsoft:sql_server
MikroTik | RouterOS | mikrotik:routeros | mikrotik:routeros
Mozilla | Firefox and Thunderbird | mozilla:thunderbird | mozilla:thunderbird
Nostromo | nhttpd | :nhttpd | nazgul:nostromo_nhttpd
OpenBSD | OpenSMTPD | :OpenSMTPD | openbsd:opensmtpd
OpenSSL | OpenSSL | openssl:openssl | openssl:openssl
Oracle | Java Runtime Environment (JRE) | sun:jre | oracle:jre
Oracle | VirtualBox | oracle:vm_virtualbox | oracle:vm_virtualbox
Oracle | WebLogic Server | oracle:weblogic_server | oracle:weblogic_server
Paessler | PRTG Network Monitor | paessler:prtg | paessler:prtg_network_monitor
PHP | PHP | php:php | php:php
Plex | Media Server | plex:plex_media_server | plex:media_server
Progress | MOVEit Transfer | :MOVEit DMZ sshd | progress:moveit_transfer
Progress | WhatsUp Gold | ipswitch:whatsup_gold | progress:whatsup_gold
Progress | WS_FTP Server | ipswitch:ws_ftp | progress:ws_ftp_server
Qlik | Sense | qlik:qlik_sense | qlik:qlik_sense
Red Hat | JBoss | redhat:jboss_enterprise_application_platform | redhat:jboss_enterprise_application_platform
Redis | Debian-specific Redis Servers | redislabs:redis | redis:redis
Rejetto | HTTP File Server | rejetto:httpfileserver | rejetto:http_file_server
Samba | Samba | samba:samba | samba:samba
SAP | NetWeaver | sap:netweaver | sap:netweaver
SimpleHelp | SimpleHelp | :SimpleHelp remote desktop httpd | simple-help:simplehelp
SolarWinds | Serv-U | serv-u:serv-u | solarwinds:serv-u
SonicWall | SonicWall Email Security | :SonicWALL Email Security smtpd | sonicwall:email_security
Sophos | SG UTM | sophos:unified_threat_management | sophos:unified_threat_management
Symantec | Symantec Messaging Gateway | symantec:messaging_gateway | symantec:messaging_gateway
Synacor | Zimbra Collaboration Suite (ZCS) | zimbra:zimbra_collaboration_suite | synacor:zimbra_collaboration_suite
TeamViewer | Desktop | teamviewer:teamviewer | teamviewer:teamviewer
Trend Micro | OfficeScan | trend_micro:officescan | trendmicro:officescan
Unraid | Unraid | lime_technology:unraid_server | unraid:unraid
Veritas | Backup Exec Agent | symantec:veritas_backup_exec | veritas:backup_exec
VMware | ESXi | vmware:esxi | vmware:esxi
WatchGuard | Firebox and XTM | watchguard:fireware_xtm | watchguard:fireware
Webmin | Webmin | :MiniServ | webmin:webmin
Wing FTP Server | Wing FTP Server | wingftp:wing_ftp_server | wftpserver:wing_ftp_server
Zabbix | Frontend | zabbix:zabbix | zabbix:zabbix
Zoho | Desktop Central | zohocorp:manageengine_desktop_central | zohocorp:manageengine_desktop_central`;

export const KEV_PRODUCTS = TABLE.trim()
  .split('\n')
  .map((line) => {
    const [vendor, product, nmap, nvd] = line.split(' | ');
    return { vendor, product, nmap, nvd };
  });
