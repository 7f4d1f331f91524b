/** Runs from { problem: { algorithm: costs } }. */
export function createRuns(problems, extra = {}) {
  return Object.entries(problems).flatMap(([problem, algorithms]) =>
    Object.entries(algorithms).flatMap(([algorithm, costs]) =>
      costs.map((cost, index) => ({ algorithm, problem, run: index + 1, cost, ...extra })),
    ),
  );
}

export const range = (count, from = 0) => Array.from({ length: count }, (_, index) => from + index);

/** A record whose trace is these [evaluations, error] pairs, on a problem whose optimum is 50. */
export function createRecord(algorithm, run, steps, extra = {}) {
  const trace = steps.map(([evaluations, error]) => ({ evaluations, cost: 50 + error }));
  const error = steps.at(-1)[1];
  const identity = { algorithm, problem: 'bbob-f3', dimensions: 2, instance: 1, run, seed: run };
  const resourceUsage = { evaluations: 1000, generations: 10, bestGeneration: 5, seconds: run / 10 };
  return { ...identity, status: 'ok', cost: 50 + error, optimum: 50, error, ...resourceUsage, trace, ...extra };
}

/** Names with special characters or meaning in HTML, SVG, Markdown, LaTeX, a terminal, a path or a JavaScript object. */
export const SPECIAL_CHARACTER_NAMES = [
  '<b id="x">a&b</b>',
  '[a](b) *c* | `d`',
  '\\emph{50%_#$^~}',
  '../up\u001b[1m',
  '__proto__',
];
