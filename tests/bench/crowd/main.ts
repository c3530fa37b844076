// Prints the crowd's figures, each a percentage of the buyers.

import { simulate } from "./model";
import { naiveRules } from "./naive-rules";
import { ADVISED_SPREAD_SECONDS, FULL_SPREAD_SECONDS, LATER_ARRIVALS, moved, opening, paused } from "./scenario";
import { storefrontRules } from "./storefront-rules";

const TARGET_PERCENT = 1;

const figures: { name: string; value: number; at_most?: number }[] = [];

function add(name: string, value: number, at_most?: number): void {
  figures.push({ name: `crowd, ${name}`, value, at_most });
}

for (const challenged of [false, true]) {
  const scenario = opening(ADVISED_SPREAD_SECONDS, challenged);
  const label = `${ADVISED_SPREAD_SECONDS} s lottery${challenged ? ", challenge" : ""}`;
  const own = simulate(scenario, storefrontRules);
  add(`${label}: % throttled`, own.throttled, TARGET_PERCENT);
  add(`${label}: % in over 2 s after their turn`, own.late);
  if (!challenged) add(`${label}: % throttled on first reading the time`, own.withoutClock);

  const naive = simulate(scenario, naiveRules);
  add(`${label}, all call at the opening: % throttled`, naive.throttled);
  add(`${label}, all call at the opening: % stalled`, naive.stalled);
}

const advised = opening(ADVISED_SPREAD_SECONDS, true);
const variations = {
  "paused from 30 s to 150 s": paused(advised, 30, 150),
  "opening put off by 60 s at the last moment": moved(advised, -10, 60),
  "half come in the last minute, a tenth late": opening(ADVISED_SPREAD_SECONDS, true, LATER_ARRIVALS),
};
for (const [label, scenario] of Object.entries(variations)) {
  add(`${label}: % throttled`, simulate(scenario, storefrontRules).throttled);
}

const full = opening(FULL_SPREAD_SECONDS, true);
const fullLabel = `${FULL_SPREAD_SECONDS} s lottery, challenge`;
const atFull = simulate(full, storefrontRules);
add(`${fullLabel}: % throttled`, atFull.throttled);
add(`${fullLabel}: % stalled`, atFull.stalled);

console.log(JSON.stringify(figures, null, 2));
