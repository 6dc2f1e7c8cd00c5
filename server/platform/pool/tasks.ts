import { parentPort } from 'node:worker_threads';
import { serveCalls } from '#server/platform/worker-calls.ts';
import { type CancelFlag, watchCancelFlag } from './cancellation.ts';
import { type Spool, writeSpool } from './spool.ts';

/** What the pool can do, by name. Whoever offers a task adds it through `declare module`. */
export interface Tasks {}

export type TaskName = keyof Tasks;

export interface TaskCall<Name extends TaskName = TaskName> {
  name: Name;
  input: Tasks[Name]['input'];
  flag: CancelFlag;
}

/** `result` is copied between threads, so whatever can be long belongs in `text`. */
export interface TaskOutput<Name extends TaskName = TaskName, Text = Spool> {
  result: Tasks[Name]['result'];
  text: Text;
}

export type TaskRunner<Name extends TaskName> = (
  input: Tasks[Name]['input'],
) => Promise<TaskOutput<Name, Iterable<string> | AsyncIterable<string>>>;

/** Runs a task in the pool for one request. Its output can be read until that request ends. */
export type Offload = <Name extends TaskName>(
  name: Name,
  input: Tasks[Name]['input'],
) => Promise<TaskOutput<Name>>;

/** The worker's half of the pool. */
export function serveTasks(
  runners: { [Name in TaskName]: TaskRunner<Name> },
  spoolFolder: string,
): void {
  async function run<Name extends TaskName>(call: TaskCall<Name>): Promise<TaskOutput<Name>> {
    watchCancelFlag(call.flag);
    const { result, text } = await runners[call.name](call.input);
    return { result, text: await writeSpool(text, spoolFolder) };
  }
  serveCalls<TaskCall, TaskOutput>(parentPort, run, ({ text }) =>
    typeof text === 'string' ? [] : [text],
  );
}
