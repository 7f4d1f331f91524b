import { html } from '../../reports/html.ts';
import { mountActivity } from '../activity.ts';
import { addSubmitHandler, findElement, setContent } from '../elements.ts';
import {
  type Choice,
  createFieldFormatter,
  type Field,
  readFields,
  renderField,
  SEED_FIELD,
  toChoices,
} from '../fields.ts';
import { openThread } from '../open-thread.ts';
import { playComparison } from './player.ts';
import type { ComparisonSettings } from './record-comparison.ts';

const EXPRESSION_CHOICE: Choice = ['typed', 'Type an expression…'];
const DEFAULT_ALGORITHMS = ['auto', 'qa', 'pso', 'ga'];
const FORMULA_FIELDS: readonly Field[] = [
  { name: 'formula', label: 'Expression of x and y', value: '(x^2 + y - 11)^2 + (x + y^2 - 7)^2' },
  ...['x', 'y'].flatMap((axis): Field[] => [
    { name: `${axis}From`, label: `${axis} from`, kind: 'number', value: -5 },
    { name: `${axis}To`, label: `${axis} to`, kind: 'number', value: 5 },
  ]),
];
const RUN_FIELDS: readonly Field[] = [
  { name: 'evaluations', label: 'Evaluations', kind: 'number', value: 1500 },
  { name: 'populationSize', label: 'Population', kind: 'number', value: 20, placeholder: 'default' },
  SEED_FIELD,
];

function readObjective(form: HTMLFormElement, name: string): ComparisonSettings['objective'] {
  if (name !== EXPRESSION_CHOICE[0]) return name;
  const { formula = '', ...rangeValues } = readFields(form, FORMULA_FIELDS);
  const bounds = ['x', 'y'].map(
    (axis) => [Number(rangeValues[`${axis}From`]), Number(rangeValues[`${axis}To`])] as const,
  );
  return { formula: String(formula), bounds };
}

export async function mountOptimizers(root: HTMLElement): Promise<void> {
  setContent(
    root,
    html`<div class="intro">
      <h1>Watch optimisers search</h1>
      <p>Each looks for the lowest point of the same function, with the same number of evaluations.</p>
    </div>
    <div class="split-layout">
      <form class="card settings" aria-label="The race"></form>
      <div class="output-pane"><div class="activity"></div><div class="card comparison" hidden></div></div>
    </div>`,
  );
  const thread = openThread();
  const runActivity = mountActivity(
    findElement(root, '.activity'),
    createFieldFormatter([...FORMULA_FIELDS, ...RUN_FIELDS]),
  );
  const [form, comparisonCard] = [findElement<HTMLFormElement>(root, 'form'), findElement(root, '.comparison')];
  const { functions, algorithms } = await thread.listComparisonChoices();
  const choices = [EXPRESSION_CHOICE, ...toChoices(functions.map(({ name }) => name))];
  setContent(
    form,
    html`${renderField({ name: 'objective', label: 'Function', choices, value: 'rastrigin' })}
    <p class="hint description"></p>
    <div class="fields formula">${FORMULA_FIELDS.map(renderField)}</div>
    <fieldset class="chips"><legend>Optimisers</legend>${algorithms.map(
      ({ name, description }) =>
        html`<label title="${description}"><input type="checkbox" name="algorithm" value="${name}"${DEFAULT_ALGORITHMS.includes(name) && ' checked'}>${name}</label>`,
    )}</fieldset>
    <div class="fields three-columns">${RUN_FIELDS.map(renderField)}</div>
    <button class="primary">Run</button>`,
  );
  const functionSelect = findElement<HTMLSelectElement>(form, 'select');
  let stopPlayer: (() => void) | undefined;

  function runComparison(): Promise<void> {
    findElement(form, '.formula').hidden = functionSelect.value !== EXPRESSION_CHOICE[0];
    findElement(form, '.description').textContent =
      functions.find(({ name }) => name === functionSelect.value)?.description ??
      'Use + - * / ^, sin, exp, sqrt, abs and the like.';
    return runActivity('Searching', async (controls) => {
      const comparison = await thread.recordComparison({
        ...(readFields(form, RUN_FIELDS) as Pick<ComparisonSettings, 'evaluations'>),
        objective: readObjective(form, functionSelect.value),
        algorithms: new FormData(form).getAll('algorithm').map(String),
        ...controls,
      });
      if (controls.signal.aborted) return;
      stopPlayer?.();
      comparisonCard.hidden = false;
      comparisonCard.classList.remove('stale');
      stopPlayer = playComparison(comparisonCard, comparison);
    });
  }

  addSubmitHandler(form, async () => {
    await runComparison();
    // On a phone, the maps are below the form.
    if (findElement(root, '.error').hidden)
      findElement(comparisonCard, '.run-maps').scrollIntoView({ block: 'nearest' });
  });
  form.addEventListener('input', () => comparisonCard.classList.add('stale'));
  form.addEventListener(
    'change',
    ({ target }) => (target as Element).matches('select, [type=checkbox]') && runComparison(),
  );
  await runComparison();
}
