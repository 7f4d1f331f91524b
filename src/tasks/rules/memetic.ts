import { type Context, newPopulation, type Steps } from '../../search/contract.ts';
import type { Population } from '../../search/population.ts';
import type { Random } from '../../wasm/random.ts';
import type { RuleSpace } from './space.ts';
import { crossStructures, insertRule, removeRule } from './variation.ts';

const REORDER_RATE = 0.25;

/** Repeats the local search until a pass does not reduce the cost. */
function* runLocalSearch(member: Population): Steps {
  for (let previousCost = Infinity; ; previousCost = member.cost(0)) {
    yield { improve: member };
    if (member.cost(0) >= previousCost) return;
  }
}

/** Rewrites "if c then A, else B" as "if not c then B, else A": equal predictions, but a different neighbourhood. */
function invertLastRule(space: RuleSpace, child: Population): void {
  const list = space.read(child, 0);
  const lastRule = list.rules.pop();
  if (!lastRule) return;
  const rules = lastRule.conditions.map((test) => ({ conditions: [test ^ 1], label: list.defaultLabel }));
  space.write(child, 0, {
    rules: [...list.rules, ...rules].slice(0, space.limits.maxRules),
    defaultLabel: lastRule.label,
  });
}

function moveRule(space: RuleSpace, child: Population, random: Random): void {
  const list = space.read(child, 0);
  const removed = list.rules.splice(random.drawIndex(list.rules.length), 1);
  list.rules.splice(random.drawIndex(list.rules.length + 1), 0, ...removed);
  space.write(child, 0, list);
}

/**
 * Moves one rule with probability `REORDER_RATE`. Otherwise applies crossover (25%), inversion (15%), or one of four
 * mutations (15% each): remove a rule, replace a rule with one from `mate`, insert one from `mate`, or insert a random
 * rule.
 */
function applyVariation(space: RuleSpace, child: Population, mate: number, random: Random): void {
  const { words } = space;
  const member = space.getMemberOffset(child, 0);
  const choice = random.uniform();
  if (random.uniform() < REORDER_RATE) moveRule(space, child, random);
  else if (choice < 0.25) crossStructures(space, member, mate, random);
  else if (choice < 0.4) invertLastRule(space, child);
  else {
    if (choice < 0.7 || words[member] === space.limits.maxRules) removeRule(space, member, random);
    if (choice > 0.85 || words[mate] === 0) space.sampleRule(insertRule(space, member, random), random);
    else if (choice > 0.55) {
      const mateRule = space.getRuleOffset(mate, random.drawIndex(words[mate]));
      words.copyWithin(insertRule(space, member, random), mateRule, mateRule + space.ruleWords);
    }
  }
}

/** A steady-state memetic search in which every member is a local optimum. */
export function* runMemeticSearch(context: Context<RuleSpace>, size: number): Steps {
  const { space, random } = context;
  const members = newPopulation(space, size);
  const child = newPopulation(space, 1);
  for (let index = 0; index < size; index++) {
    // Greedy initialisation: the local search builds a complete list from an empty one.
    space.write(members, index, { rules: [], defaultLabel: 0 });
    yield* runLocalSearch(members.slice(index, 1));
  }
  for (;;) {
    for (let offspring = 0; offspring < size; offspring++) {
      const [first, second] = [random.drawIndex(size), random.drawIndex(size)];
      const parent = members.isBetterThan(first, members, second) ? first : second;
      child.copyMember(0, members, parent);
      applyVariation(space, child, space.getMemberOffset(members, random.drawIndex(size)), random);
      yield* runLocalSearch(child);
      let isUnique = true;
      for (let index = 0; index < size; index++) isUnique &&= members.cost(index) !== child.cost(0);
      const worst = members.findWorstIndex();
      if (isUnique && child.isBetterThan(0, members, worst)) members.copyMember(worst, child, 0);
    }
    context.endGeneration();
  }
}
