import { parentPort, workerData } from 'node:worker_threads';
import { openConnection, queryBuilder } from '#server/db/open.ts';
import { serveCalls } from '#server/worker-calls.ts';
import { answerInFull, type Question } from './questions.ts';
import type { SightingsTables } from './schema.ts';

const db = queryBuilder<SightingsTables>(openConnection(workerData as string, 'sightings'));

serveCalls(parentPort, (question: Question) => answerInFull(db, question));
