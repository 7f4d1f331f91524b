// The operators of Ang, Tan and Mamun (2010). `member`, `child` and `mate` are offsets in `RuleSpace.words`.
import type { Random } from '../../wasm/random.ts';
import type { RuleSpace } from './space.ts';

/** Structural crossover: a prefix of `child` followed by a suffix of `mate`, so the rule count may change. */
export function crossStructures(space: RuleSpace, child: number, mate: number, random: Random): void {
  const { words } = space;
  const prefixLength = random.drawIndex(words[child] + 1);
  const suffixLength = Math.min(random.drawIndex(words[mate] + 1), space.limits.maxRules - prefixLength);
  words.copyWithin(
    space.getRuleOffset(child, prefixLength),
    space.getRuleOffset(mate, words[mate] - suffixLength),
    space.getRuleOffset(mate, words[mate]),
  );
  words[child] = prefixLength + suffixLength;
  words[child + 1] = words[mate + 1];
}

/** Inserts an uninitialised rule at a random index and returns its offset. The rule count must be below `maxRules`. */
export function insertRule(space: RuleSpace, member: number, random: Random): number {
  const { words } = space;
  const rule = space.getRuleOffset(member, random.drawIndex(words[member] + 1));
  words.copyWithin(rule + space.ruleWords, rule, space.getRuleOffset(member, words[member]++));
  return rule;
}

export function removeRule(space: RuleSpace, member: number, random: Random): void {
  const { words } = space;
  if (words[member] === 0) return;
  const rule = space.getRuleOffset(member, random.drawIndex(words[member]));
  words.copyWithin(rule, rule + space.ruleWords, space.getRuleOffset(member, words[member]--));
}

/** Structural mutation: removes a rule or inserts a random one. */
export function mutateStructure(space: RuleSpace, member: number, random: Random): void {
  const count = space.words[member];
  if (count === space.limits.maxRules || (count > 1 && random.uniform() < 0.5)) removeRule(space, member, random);
  else space.sampleRule(insertRule(space, member, random), random);
}

/** Parametric (uniform) crossover: each label and gene is copied from `mate` with probability 0.5. */
export function swapParameters(space: RuleSpace, member: number, mate: number, random: Random): void {
  const { words } = space;
  const first = space.getRuleOffset(0, 0);
  const end = space.getRuleOffset(0, Math.min(words[member], words[mate]));
  for (let offset = first; offset < end; offset++) {
    if (words[member + offset] !== words[mate + offset] && random.uniform() < 0.5)
      words[member + offset] = words[mate + offset];
  }
}

/** The offset of a random unmasked gene, or of any gene if all are masked. */
function sampleActiveGene({ words, geneCount }: RuleSpace, rule: number, random: Random): number {
  let gene = random.drawIndex(geneCount);
  for (let attempt = 0; attempt < geneCount && words[rule + 1 + gene] < 0; attempt++) gene = (gene + 1) % geneCount;
  return rule + 1 + gene;
}

function perturbBound({ dataset }: RuleSpace, test: number, scale: number, random: Random): number {
  const column = dataset.getColumn(test);
  const { bounds, isOrdered } = dataset.binnedColumns[column];
  const step = random.normal() * scale * bounds.length;
  const perturbedCode = dataset.getCode(test) + Math.sign(step) * Math.ceil(Math.abs(step));
  const code = isOrdered ? Math.max(0, Math.min(bounds.length, perturbedCode)) : random.drawIndex(bounds.length + 1);
  return dataset.encodeTest(column, code, test % 2 === 1);
}

/**
 * Mutates the default label (3%), a rule's label (7%) or a gene, and never the structure. With probability 25% the mask
 * of any gene is toggled. Otherwise an unmasked gene is masked (15%), negated (5%), or perturbed by about `scale` of
 * its range (45%).
 */
export function mutateParameter(space: RuleSpace, member: number, scale: number, random: Random): void {
  const { words, dataset } = space;
  const choice = random.uniform();
  if (words[member] === 0 || choice < 0.03) {
    words[member + 1] = random.drawIndex(dataset.classCount);
    return;
  }
  const rule = space.getRuleOffset(member, random.drawIndex(words[member]));
  if (choice < 0.1) {
    words[rule] = random.drawIndex(dataset.classCount);
    return;
  }
  const offset = choice < 0.35 ? rule + 1 + random.drawIndex(space.geneCount) : sampleActiveGene(space, rule, random);
  const gene = words[offset];
  if (gene < 0) words[offset] = space.sampleTest(dataset.getColumn(~gene), random);
  else if (choice < 0.5) words[offset] = ~gene;
  else if (choice < 0.55) words[offset] = gene ^ 1;
  else words[offset] = perturbBound(space, gene, scale, random);
}
