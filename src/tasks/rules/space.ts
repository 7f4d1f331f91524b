import type { Population } from '../../search/population.ts';
import type { Space } from '../../search/spaces/space.ts';
import type { Random } from '../../wasm/random.ts';
import { alignToVector, type Workspace } from '../../wasm/workspace.ts';
import type { BinnedDataset } from './binned-dataset.ts';
import type { Rule, RuleList } from './examples.ts';

/** Hard limits on a rule list. The final ELSE is not counted. */
export interface SizeLimits {
  readonly maxRules: number;
  /** Summed over all rules. */
  readonly maxConditions: number;
  /** Conditions in one rule. */
  readonly maxRuleLength: number;
}

/** Applies `overrides` to an algorithm's defaults, and caps the other two limits at `maxConditions`. */
export function resolveSizeLimits(
  overrides: Partial<SizeLimits>,
  defaultMaxRules: number,
  defaultMaxRuleLength: number,
): SizeLimits {
  const { maxRules = defaultMaxRules, maxConditions = Infinity, maxRuleLength = defaultMaxRuleLength } = overrides;
  return {
    maxRules: Math.min(maxRules, maxConditions),
    maxConditions,
    maxRuleLength: Math.min(maxRuleLength, maxConditions),
  };
}

/** The header is the rule count and the default label. */
const HEADER_WORDS = 2;
/** The mean condition count of a random rule. A much longer one would match no row. */
const MEAN_RANDOM_CONDITIONS = 2;
const MAX_RANDOM_RULES = 6;

/**
 * Variable-length Pittsburgh rule sets in fixed-capacity rows. A rule is a label and `geneCount` genes. A gene is a
 * test (a column, a bound and an operator), stored as its bitwise complement while masked. Members and rules are
 * addressed by their offset in `words`.
 */
export class RuleSpace implements Space {
  readonly dataset: BinnedDataset;
  readonly limits: SizeLimits;
  readonly geneCount: number;
  readonly kind = 'rules';
  readonly workspace: Workspace;
  readonly rowBytes: number;
  readonly ruleWords: number;
  private view: Int32Array = new Int32Array(0);

  constructor(dataset: BinnedDataset, limits: SizeLimits, geneCount: number) {
    this.dataset = dataset;
    this.limits = limits;
    this.geneCount = geneCount;
    this.workspace = dataset.workspace;
    this.ruleWords = 1 + geneCount;
    this.rowBytes = alignToVector(4 * (HEADER_WORDS + limits.maxRules * this.ruleWords));
  }

  /** A view of the entire WASM memory, valid until the next allocation. */
  get words(): Int32Array {
    if (this.view.length === 0) this.view = new Int32Array(this.workspace.buffer);
    return this.view;
  }

  /** The offset of the member's rule count, which its default label follows. */
  getMemberOffset(population: Population, index: number): number {
    return population.getRowAddress(index) / 4;
  }

  /** The offset of the rule's label, which its genes follow. */
  getRuleOffset(member: number, rule: number): number {
    return member + HEADER_WORDS + rule * this.ruleWords;
  }

  sampleTest(column: number, random: Random): number {
    const code = random.drawIndex(this.dataset.binnedColumns[column].bounds.length + 1);
    return this.dataset.encodeTest(column, code, random.uniform() < 0.5);
  }

  /** Each column has two genes, for a lower and an upper bound. If `geneCount` is too small, columns are sampled. */
  sampleRule(rule: number, random: Random): void {
    const { words, geneCount } = this;
    const columnCount = this.dataset.binnedColumns.length;
    words[rule] = random.drawIndex(this.dataset.classCount);
    const forcedGene = random.drawIndex(geneCount);
    let column = 0;
    for (let gene = 0; gene < geneCount; gene++) {
      if (gene % 2 === 0) column = geneCount === 2 * columnCount ? gene / 2 : random.drawIndex(columnCount);
      const test = this.sampleTest(column, random);
      words[rule + 1 + gene] =
        gene === forcedGene || random.uniform() * geneCount < MEAN_RANDOM_CONDITIONS - 1 ? test : ~test;
    }
  }

  sample(population: Population, random: Random): void {
    const { classCount } = this.dataset;
    for (let index = 0; index < population.size; index++) {
      const member = this.getMemberOffset(population, index);
      const count = Math.min(this.limits.maxRules, Math.max(1, classCount - 1) + random.drawIndex(MAX_RANDOM_RULES));
      this.words[member] = count;
      this.words[member + 1] = random.drawIndex(classCount);
      for (let rule = 0; rule < count; rule++) this.sampleRule(this.getRuleOffset(member, rule), random);
    }
  }

  /** Masks conditions that exceed a limit, and truncates the list once `maxConditions` is reached. */
  repair(population: Population): void {
    const { words, geneCount } = this;
    const { maxConditions, maxRuleLength, maxRules } = this.limits;
    if (maxRuleLength >= geneCount && maxConditions >= maxRules * geneCount) return;
    for (let index = 0; index < population.size; index++) {
      const member = this.getMemberOffset(population, index);
      let remainingConditions = maxConditions;
      let ruleCount = 0;
      for (; ruleCount < words[member] && remainingConditions > 0; ruleCount++) {
        let length = 0;
        for (
          let offset = this.getRuleOffset(member, ruleCount) + 1;
          offset < this.getRuleOffset(member, ruleCount + 1);
          offset++
        ) {
          if (words[offset] < 0) continue;
          if (length < Math.min(remainingConditions, maxRuleLength)) length++;
          else words[offset] = ~words[offset];
        }
        remainingConditions -= length;
      }
      words[member] = ruleCount;
    }
  }

  /** The member's rules, without their masked genes. */
  read(population: Population, index: number): RuleList<number> {
    const { words } = this;
    const member = this.getMemberOffset(population, index);
    const rules: Rule<number>[] = [];
    for (let rule = 0; rule < words[member]; rule++) {
      const start = this.getRuleOffset(member, rule);
      const conditions: number[] = [];
      for (let offset = start + 1; offset <= start + this.geneCount; offset++)
        if (words[offset] >= 0) conditions.push(words[offset]);
      rules.push({ conditions, label: words[start] });
    }
    return { rules, defaultLabel: words[member + 1] };
  }

  write(population: Population, index: number, { rules, defaultLabel }: RuleList<number>): void {
    const { words } = this;
    const member = this.getMemberOffset(population, index);
    words[member] = rules.length;
    words[member + 1] = defaultLabel;
    for (const [rule, { conditions, label }] of rules.entries()) {
      const start = this.getRuleOffset(member, rule);
      words[start] = label;
      for (let gene = 0; gene < this.geneCount; gene++) words[start + 1 + gene] = conditions[gene] ?? ~0;
    }
  }
}
