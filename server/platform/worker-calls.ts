import type { MessagePort, TransferListItem, Worker } from 'node:worker_threads';
import type { ErrorCode } from '#contract/route.ts';
import { AppError, asAppError, errorMessage } from './errors.ts';

interface Failure {
  code: ErrorCode | undefined;
  message: string;
  details?: AppError['details'];
  stack?: string;
}

type Reply<Result> = { id: number; result: Result } | { id: number; failure: Failure };

/** The worker's half: answers each call of an `OnDemandWorker`. */
export function serveCalls<Request, Result>(
  port: MessagePort | null,
  answer: (request: Request) => Promise<Result>,
  movedInsteadOfCopied: (result: Result) => TransferListItem[] = () => [],
): void {
  port?.on('message', async ({ id, request }: { id: number; request: Request }) => {
    try {
      const result = await answer(request);
      port.postMessage({ id, result }, movedInsteadOfCopied(result));
    } catch (error) {
      const stack = error instanceof Error ? error.stack : undefined;
      const { code, details } = asAppError(error) ?? {};
      port.postMessage({ id, failure: { code, message: errorMessage(error), details, stack } });
    }
  });
}

interface Waiting<Result> {
  resolve(result: Result): void;
  reject(error: Error): void;
}

/** Longer than the time between two posts of a sensor. */
const REGULAR_USE_MS = 90_000;

/**
 * A worker thread that starts at the first call and ends when idle, giving its memory back. A start
 * costs half a second, so one that is needed again soon after it ended stays for longer.
 */
export class OnDemandWorker<Request, Result> {
  private worker: Worker | null = null;
  private idleTimer: NodeJS.Timeout | undefined;
  private idleSince = -Infinity;
  private isInRegularUse = false;
  private lastId = 0;
  private readonly waiting = new Map<number, Waiting<Result>>();

  constructor(
    private readonly start: () => Worker,
    private readonly idleMs: number,
  ) {}

  call(request: Request): Promise<Result> {
    clearTimeout(this.idleTimer);
    const worker = (this.worker ??= this.launch());
    return new Promise((resolve, reject) => {
      this.waiting.set(++this.lastId, { resolve, reject });
      worker.postMessage({ id: this.lastId, request });
    });
  }

  /** Ends the thread. Calls under way fail with the reason. */
  async stop(reason = new Error('The worker thread was stopped.')): Promise<void> {
    clearTimeout(this.idleTimer);
    const { worker } = this;
    const interrupted = [...this.waiting.values()];
    this.worker = null;
    this.waiting.clear();
    await worker?.terminate();
    for (const { reject } of interrupted) reject(reason);
  }

  private launch(): Worker {
    this.isInRegularUse = performance.now() - this.idleSince < REGULAR_USE_MS;
    const worker = this.start();
    const stopIfCurrent = (reason?: Error): void => {
      if (this.worker === worker) void this.stop(reason);
    };
    worker.on('message', (reply: Reply<Result>) => this.settle(reply));
    worker.on('error', stopIfCurrent);
    worker.on('exit', () => stopIfCurrent());
    return worker;
  }

  private beginIdling(): void {
    this.idleSince = performance.now();
    const idleMs = this.isInRegularUse ? Math.max(this.idleMs, REGULAR_USE_MS) : this.idleMs;
    this.idleTimer = setTimeout(() => void this.stop(), idleMs);
  }

  private settle(reply: Reply<Result>): void {
    const waiting = this.waiting.get(reply.id);
    this.waiting.delete(reply.id);
    if (this.waiting.size === 0) this.beginIdling();
    if ('result' in reply) return waiting?.resolve(reply.result);

    const { code, message, details, stack } = reply.failure;
    waiting?.reject(
      Object.assign(code ? new AppError(code, message, details) : new Error(message), { stack }),
    );
  }
}
