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

/** The list of resolvers has only IPv4. These are Google, Cloudflare, Quad9 and OpenDNS. */
export const MORE_RESOLVERS = words(`
  2001:4860:4860::8888 2001:4860:4860::8844 2606:4700:4700::1111 2606:4700:4700::1001
  2620:fe::fe 2620:fe::9 2620:119:35::35 2620:119:53::53`);
