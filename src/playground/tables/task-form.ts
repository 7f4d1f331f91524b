// The choice of task, and its settings.
import { html } from '../../reports/html.ts';
import { findElement, setContent } from '../elements.ts';
import { type Field, type FieldValues, readFields, renderField } from '../fields.ts';
import type { OpenedTable, TaskName } from './settings.ts';
import { COLUMN_SETTINGS, getTaskFields, NO_GROUP, TASKS } from './settings.ts';

export interface TaskForm {
  getTask(): TaskName;
  /** Renders the fields for a table that has just been read. */
  showFields(table: OpenedTable): void;
  getSettings(): FieldValues;
}

export function mountTaskForm(form: HTMLFormElement, exampleTask?: TaskName): TaskForm {
  setContent(
    form,
    html`<fieldset class="tasks"><legend>Task</legend>${Object.entries(TASKS).map(
      ([name, { title, description }]) =>
        html`<label><input type="radio" name="taskName" value="${name}"${name === (exampleTask ?? 'select') && ' checked'}><b>${title}</b><small>${description}</small></label>`,
    )}</fieldset>
    <div class="fields main"></div>
    <details><summary>More settings</summary><div class="fields more"></div></details>
    <button class="primary">Run</button>`,
  );
  const getTask = (): TaskName => findElement<HTMLInputElement>(form, '[name=taskName]:checked').value as TaskName;
  let table: OpenedTable | undefined;
  let fields: Field[] = [];
  /** The values that the user entered, which persist across tasks. */
  const enteredValues = new Map<string, Field['value']>();

  function showFields(opened: OpenedTable): void {
    if (String(opened.names) !== String(table?.names)) for (const name of COLUMN_SETTINGS) enteredValues.delete(name);
    // An example's last column holds its known classes, which must not be a clustering feature.
    if (exampleTask && !table) enteredValues.set('label', String(opened.names.length - 1));
    table = opened;
    const groups = getTaskFields(getTask(), opened);
    fields = groups.flat();
    const restoreValue = (field: Field): Field => ({ ...field, value: enteredValues.get(field.name) ?? field.value });
    for (const [index, group] of ['.main', '.more'].entries()) {
      setContent(findElement(form, group), groups[index].map(restoreValue).map(renderField));
    }
  }

  form.addEventListener('change', ({ target }) => {
    const { name, type, value, checked } = target as HTMLInputElement;
    enteredValues.set(name, type === 'checkbox' ? checked : value);
    if (name !== 'taskName' || !table) return;
    // Each task has its own algorithms.
    enteredValues.delete('algorithm');
    showFields(table);
  });

  function getSettings(): FieldValues {
    const values = readFields(form, fields);
    for (const name of COLUMN_SETTINGS) {
      if (table && name in values) values[name] = values[name] === NO_GROUP ? false : table.names[Number(values[name])];
    }
    return values;
  }

  return { getTask, showFields, getSettings };
}
