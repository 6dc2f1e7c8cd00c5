import { cpe, nvdPage, nvdRecord } from '#testing/cve-files.ts';

export const NGINX = 'CVE-2024-1001';
export const SSH = 'CVE-2024-1002';
export const CVES = nvdPage(
  nvdRecord(NGINX, 9.8, [cpe('a:f5:nginx', { versionEndExcluding: '1.20.1' })]),
  nvdRecord(SSH, 8.1, [
    cpe('a:openbsd:openssh', { versionStartIncluding: '8.5', versionEndExcluding: '9.8' }),
  ]),
);
export const OLD = { 443: 'f5:nginx:1.19.0' };
export const NEW = { 443: 'f5:nginx:1.20.1' };
