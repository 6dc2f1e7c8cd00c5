import { parentPort, workerData } from 'node:worker_threads';
import { serveCalls } from '#server/platform/worker-calls.ts';
import { openEngine } from './open-engine.ts';
import { answerInFull, type Question } from './questions.ts';

const { db } = openEngine(workerData as string);

serveCalls(parentPort, (question: Question) => answerInFull(db, question));
