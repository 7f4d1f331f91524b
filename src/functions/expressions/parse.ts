// Precedence climbing. JavaScript's grammar is unsuitable: there ^ is a bitwise operator and -x**2 is an error.
import { createInvalidValueError, describeValue, InputError } from '../../core/errors.ts';
import { formatCount, formatQuantity } from '../../core/format.ts';
import { getArity, listFunctionNames } from './operations.ts';
import { createFormulaError, type Token, tokenize } from './tokens.ts';

const MAX_FORMULA_LENGTH = 200_000;
const MAX_STEPS = 2 * MAX_FORMULA_LENGTH;
const MAX_NESTING_DEPTH = 200;

/** A formula in postfix order: a step is a value, or an operator on the last `operandCount` values. */
export interface Step extends Token {
  readonly operandCount: number;
}

const CONDITIONAL_PRECEDENCE = 1;
const NOT_PRECEDENCE = 4;
const COMPARISON_PRECEDENCE = 5;
const SIGN_PRECEDENCE = 8;
const PRECEDENCE: Readonly<Record<string, number>> = {
  '?': CONDITIONAL_PRECEDENCE,
  or: 2,
  and: 3,
  '<': COMPARISON_PRECEDENCE,
  '<=': COMPARISON_PRECEDENCE,
  '>': COMPARISON_PRECEDENCE,
  '>=': COMPARISON_PRECEDENCE,
  '==': COMPARISON_PRECEDENCE,
  '!=': COMPARISON_PRECEDENCE,
  '+': 6,
  '-': 6,
  '*': 7,
  '/': 7,
  '%': 7,
  '^': 9,
};

class Parser {
  private readonly formula: string;
  readonly steps: Step[] = [];
  private readonly tokens: Token[];
  private position = 0;
  private depth = 0;

  constructor(formula: string) {
    this.formula = formula;
    this.tokens = tokenize(formula);
    this.parseExpression(CONDITIONAL_PRECEDENCE);
    if (this.nextToken.kind !== 'end') throw this.createSyntaxError('an operator');
  }

  private get nextToken(): Token {
    return this.tokens[this.position];
  }

  private get precedence(): number {
    return (this.nextToken.kind === 'symbol' && PRECEDENCE[this.nextToken.text]) || 0;
  }

  private accept(symbol: string): boolean {
    const isMatch = this.nextToken.kind === 'symbol' && this.nextToken.text === symbol;
    if (isMatch) this.position++;
    return isMatch;
  }

  private expect(symbol: string): void {
    if (!this.accept(symbol)) throw this.createSyntaxError(`"${symbol}"`);
  }

  private createSyntaxError(expected: string): InputError {
    const { kind, text, offset } = this.nextToken;
    const found = kind === 'end' ? 'ends' : `has ${describeValue(text)}`;
    const hint = kind === 'name' || text === '(' ? ' Write a product with *, as in 2*x.' : '';
    return createFormulaError(this.formula, offset, `The formula ${found} where it needs ${expected}.${hint}`);
  }

  private emit(token: Token, operandCount: number, text: string = token.text): void {
    // A chained comparison duplicates its middle operand, so the step count can exceed the formula's length.
    if (this.steps.length > MAX_STEPS) {
      throw new InputError(
        'limit-exceeded',
        `The formula chains too many comparisons: it expands to more than ${formatCount(MAX_STEPS)} steps.`,
        { max: MAX_STEPS },
      );
    }
    this.steps.push({ kind: operandCount > 0 ? 'symbol' : token.kind, text, offset: token.offset, operandCount });
  }

  /** Parses an expression whose operators have a precedence of at least `minPrecedence`. */
  private parseExpression(minPrecedence: number): void {
    if (++this.depth > MAX_NESTING_DEPTH) {
      throw createFormulaError(
        this.formula,
        this.nextToken.offset,
        `The formula nests more than ${MAX_NESTING_DEPTH} levels deep.`,
      );
    }
    this.parseOperand();
    for (let precedence = this.precedence; precedence >= minPrecedence; precedence = this.precedence) {
      if (precedence === COMPARISON_PRECEDENCE) {
        this.parseComparisons();
        continue;
      }
      const operator = this.tokens[this.position++];
      if (precedence === CONDITIONAL_PRECEDENCE) {
        this.parseExpression(CONDITIONAL_PRECEDENCE);
        this.expect(':');
      }
      const isRightAssociative = precedence === CONDITIONAL_PRECEDENCE || operator.text === '^';
      this.parseExpression(isRightAssociative ? precedence : precedence + 1);
      this.emit(operator, precedence === CONDITIONAL_PRECEDENCE ? 3 : 2);
    }
    this.depth--;
  }

  /** a < b < c means a < b and b < c. */
  private parseComparisons(): void {
    let middle: Step[] = [];
    while (this.precedence === COMPARISON_PRECEDENCE) {
      const operator = this.tokens[this.position++];
      for (const step of middle) this.emit(step, step.operandCount);
      const start = this.steps.length;
      this.parseExpression(COMPARISON_PRECEDENCE + 1);
      const right = this.steps.slice(start);
      this.emit(operator, 2);
      if (middle.length > 0) this.emit(operator, 2, 'and');
      middle = right;
    }
  }

  private parseOperand(): void {
    const token = this.nextToken;
    if (this.accept('(')) {
      this.parseExpression(CONDITIONAL_PRECEDENCE);
      this.expect(')');
    } else if (this.accept('-') || this.accept('+') || this.accept('not')) {
      this.parseExpression(token.text === 'not' ? NOT_PRECEDENCE : SIGN_PRECEDENCE);
      if (token.text !== '+') this.emit(token, 1, token.text === '-' ? 'negate' : 'not');
    } else if (token.kind === 'symbol' || token.kind === 'end') {
      throw this.createSyntaxError('a number or a variable');
    } else {
      this.position++;
      if (token.kind === 'name' && this.accept('(')) this.parseCall(token);
      else this.emit(token, 0);
    }
  }

  private parseCall(token: Token): void {
    const { text: name, offset } = token;
    const functionNames = listFunctionNames();
    if (!functionNames.includes(name)) {
      throw createFormulaError(
        this.formula,
        offset,
        `Unknown function "${name}". Choose from: ${functionNames.join(', ')}.`,
      );
    }
    const arity = getArity(name);
    let argumentCount = 0;
    do {
      this.parseExpression(CONDITIONAL_PRECEDENCE);
      if (++argumentCount > 1) this.emit(token, 2);
    } while (this.accept(','));
    this.expect(')');
    if (arity === Infinity ? argumentCount < 2 : argumentCount !== arity) {
      const expected = arity === Infinity ? '2 or more arguments' : formatQuantity(arity, 'argument');
      throw createFormulaError(this.formula, offset, `${name} takes ${expected}; received ${argumentCount}.`);
    }
    if (arity === 1) this.emit(token, 1, name === 'ln' ? 'log' : name);
  }
}

export function parseFormula(formula: string): Step[] {
  if (typeof formula !== 'string') throw createInvalidValueError(['A formula'], 'a string', formula);
  if (formula.length > MAX_FORMULA_LENGTH) {
    throw new InputError(
      'limit-exceeded',
      `The formula has ${formatCount(formula.length)} characters; the limit is ${formatCount(MAX_FORMULA_LENGTH)}. Write the objective as a JavaScript function.`,
      { received: formula.length, max: MAX_FORMULA_LENGTH },
    );
  }
  return new Parser(formula).steps;
}
