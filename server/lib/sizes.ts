export const MIB = 1024 ** 2;
export const GIB = 1024 ** 3;

export function describeSize(bytes: number): string {
  return bytes >= GIB ? `${bytes / GIB} GiB` : `${bytes / MIB} MiB`;
}
