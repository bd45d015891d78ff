// npm run referee [-- FAMILY [COUNT [FIRST_SEED]]]
// The long run. It prints each scene that breaks a law, and the counts.
import { FAMILIES, faultOf } from './referee.js';

const [chosen, count, first = 1] = process.argv.slice(2);
if (chosen && !FAMILIES[chosen]) {
  console.error(
    `There is no family called ${chosen}. They are ${Object.keys(FAMILIES).join(', ')}.`,
  );
  process.exit(2);
}

for (const family of chosen ? [chosen] : Object.keys(FAMILIES)) {
  const scenes = Number(count ?? FAMILIES[family].long);
  let wrong = 0;
  for (let seed = Number(first); seed < Number(first) + scenes; seed++) {
    const fault = faultOf(family, seed);
    if (!fault) continue;
    console.log(fault);
    wrong++;
    process.exitCode = 1;
  }
  console.log(`${family}: ${wrong} of ${scenes} scenes go wrong`);
}
