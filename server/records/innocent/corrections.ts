// What the generated tables lack or get wrong. These entries are model-written.

const words = (text: string): string[] => text.trim().split(/\s+/);

/** A ranking by links misses what only programs visit: packages, updates, revocation, IP checks. */
export const MORE_POPULAR = words(`
  pypi.org pythonhosted.org npmjs.com npmjs.org yarnpkg.com crates.io rubygems.org nuget.org
  maven.org golang.org docker.io ghcr.io quay.io
  windowsupdate.com msftconnecttest.com msftncsi.com microsoftonline.com office365.com msedge.net
  gstatic.com gvt1.com gvt2.com googleapis.com 1e100.net aaplimg.com mzstatic.com fbcdn.net
  lencr.org pki.goog sectigo.com usertrust.com comodoca.com globalsign.com symcb.com symcd.com
  ipify.org icanhazip.com ifconfig.me ipinfo.io ip-api.com ident.me checkip.dyndns.org
  dns.google cloudflare-dns.com one.one.one.one quad9.net ntp.org
  discordapp.com dropboxapi.com dropboxusercontent.com protonmail.com proton.me tutanota.com`);

/** Free hosting that the ranking holds and that neither the lists nor the suffix list mark. */
export const MORE_PLATFORMS = words(`
  storage.googleapis.com bc.googleusercontent.com
  110mb.com 3dn.ru 50webs.com bget.ru freehostia.com freeservers.com jimdofree.com jimdosite.com
  my1.ru narod.ru orgfree.com site123.me tmweb.ru tw1.ru ucoz.com ucoz.net ucoz.ru webcindario.com
  webnode.com webnode.page webs.com`);

/** Listed as platforms, but the names directly beneath them are the operator's own. */
export const WITHOUT_TENANTS = new Set(
  words(`
  amazonaws.com box.com canva.com docusign.com doubleclick.net freedesktop.org githubusercontent.com
  gofile.io googleapis.com googleusercontent.com instagram.com sendspace.com twitter.com
  uplooder.net withgoogle.com xiti.com`),
);

/**
 * The resolvers of large operators: Google, Cloudflare, Quad9, OpenDNS, AdGuard, CleanBrowsing,
 * Level 3, Comodo, Vercara, Yandex, 114DNS, Alibaba, Tencent and Baidu. The generated table has only
 * IPv4, and mostly holds small hosts that once answered anybody's queries.
 */
export const KNOWN_RESOLVERS = words(`
  8.8.8.8 8.8.4.4 2001:4860:4860::8888 2001:4860:4860::8844
  1.1.1.1 1.0.0.1 1.1.1.2 1.0.0.2 1.1.1.3 1.0.0.3 2606:4700:4700::1111 2606:4700:4700::1001
  9.9.9.9 9.9.9.10 9.9.9.11 149.112.112.112 149.112.112.10 149.112.112.11 2620:fe::fe 2620:fe::9
  208.67.222.222 208.67.220.220 208.67.222.123 208.67.220.123 2620:119:35::35 2620:119:53::53
  94.140.14.14 94.140.15.15 185.228.168.9 185.228.169.9
  4.2.2.1 4.2.2.2 4.2.2.3 4.2.2.4 4.2.2.5 4.2.2.6 8.26.56.26 8.20.247.20 64.6.64.6 64.6.65.6
  77.88.8.8 77.88.8.1 114.114.114.114 114.114.115.115 223.5.5.5 223.6.6.6 119.29.29.29 180.76.76.76`);
