// glibc keeps what a thread has freed, even after the thread has ended. After one heavy request that
// can be 150 MB, and Node.js has no call that gives it back.
import { releaseCaches } from './db/open.ts';
import { logError } from './log.ts';

const MB = 1024 * 1024;
const CHECK_EVERY_MS = 3000;
/** The share of a core under which the server counts as idle. */
const IDLE_LOAD = 0.03;
/** A smaller change since the last release is not worth losing the caches for. */
const LEAST_CHANGE_BYTES = 4 * MB;
/** A server that is never idle keeps its caches, but gives free pages back after this much growth. */
const BUSY_GROWTH_BYTES = 32 * MB;
/** Options of `mallopt`. Unless they are set, glibc raises them until each thread keeps 64 MB. */
const THRESHOLDS = { M_TRIM_THRESHOLD: -1, M_MMAP_THRESHOLD: -3 };
/** With an arena for each thread, a busy server holds every thread's peak at once. */
const ARENAS = { M_ARENA_MAX: -8, most: 1 };

/** Returns what gives glibc's free pages back, or does nothing on any other system. */
async function tuneAllocator(): Promise<() => void> {
  if (process.platform !== 'linux') return () => {};
  try {
    const { default: koffi } = await import('koffi');
    const glibc = koffi.load('libc.so.6');
    const mallopt = glibc.func('int mallopt(int, int)');
    const trim = glibc.func('int malloc_trim(size_t)');
    for (const option of Object.values(THRESHOLDS)) mallopt(option, MB);
    mallopt(ARENAS.M_ARENA_MAX, ARENAS.most);
    return () => void trim(0);
  } catch {
    // The package is optional, and Alpine has musl instead.
    return () => {};
  }
}

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Gives unused memory back to the system, above all when idle. Returns what stops that. */
export async function releaseUnusedMemory(): Promise<() => void> {
  const trim = await tuneAllocator();
  let cpuAtCheck = cpuMs();
  let sizeAtRelease = 0;

  function check(): void {
    const isIdle = cpuMs() - cpuAtCheck < CHECK_EVERY_MS * IDLE_LOAD;
    cpuAtCheck = cpuMs();
    // A thread that ends makes the process smaller, and leaves free pages behind.
    const growth = process.memoryUsage.rss() - sizeAtRelease;
    const isDue = isIdle ? Math.abs(growth) >= LEAST_CHANGE_BYTES : growth >= BUSY_GROWTH_BYTES;
    if (!isDue) return;

    try {
      if (isIdle) releaseCaches();
      trim();
    } catch (error) {
      logError('Memory was not released', error);
    }
    sizeAtRelease = process.memoryUsage.rss();
  }

  const timer = setInterval(check, CHECK_EVERY_MS).unref();
  return () => clearInterval(timer);
}
