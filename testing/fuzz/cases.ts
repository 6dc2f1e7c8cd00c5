// Runs cases until it is killed. It tells its parent of each before it starts, in case it never ends.
import { dice, mutate } from './mutate.ts';
import { loadTargets } from './targets.ts';

const [seed, first] = process.argv.slice(2);
const targets = await loadTargets();
const tell = (message) => new Promise((resolve) => process.send(message, resolve));
process.on('disconnect', () => process.exit());

for (let number = Number(first); ; number++) {
  const { name, bytes, parse } = targets[number % targets.length];
  const input = mutate(bytes, dice(`${seed} ${number}`));
  await tell({ started: { number, name, input } });
  try {
    await parse(input);
  } catch (error) {
    await tell({ problem: String(error.stack).split('\n').slice(0, 2).join(' ') });
  }
}
