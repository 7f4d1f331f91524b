// One open table: its reading options, its inferred columns, and the task that runs on it.
import { formatQuantity } from '../../core/format.ts';
import type { DatasetSettings } from '../../preprocessing/dataset.ts';
import { html } from '../../reports/html.ts';
import type { ReadSettings } from '../../tables/read-table.ts';
import type { ColumnKind } from '../../tables/table.ts';
import { mountActivity } from '../activity.ts';
import { addSubmitHandler, expandNamedFields, findElement, setContent } from '../elements.ts';
import { readFields, renderField } from '../fields.ts';
import { openThread } from '../open-thread.ts';
import { type ColumnChoices, renderColumns } from './columns.ts';
import { formatTableField } from './parameter-names.ts';
import { showResult } from './result.ts';
import type { TaskName } from './settings.ts';
import { READ_FIELDS, TASKS } from './settings.ts';
import { mountTaskForm } from './task-form.ts';

interface TableViewOptions {
  readonly file: File;
  /** If the file is one of the examples, the task that it demonstrates. */
  readonly exampleTask?: TaskName;
  /** Returns to the first screen. */
  close(): void;
}

function getReadSettings(form: HTMLFormElement, kinds: ReadonlyMap<string, ColumnKind>): ReadSettings {
  const { header, na, notNa, ...rest } = readFields(form, READ_FIELDS);
  const splitList = (text: unknown): string[] | undefined => (text as string | undefined)?.split(/;\s*/);
  return {
    ...rest,
    header: header !== 0 && (header as number),
    na: splitList(na),
    notNa: splitList(notNa),
    kind: Object.fromEntries(kinds),
  };
}

/** Returns a function that releases the table. */
export function mountTable(root: HTMLElement, { file, exampleTask, close }: TableViewOptions): () => void {
  setContent(
    root,
    html`<div class="title"><h1 tabindex="-1">${file.name}</h1><span class="hint shape"></span><button type="button">Open another</button></div>
    <div class="split-layout">
      <form class="card settings" aria-label="The task" hidden></form>
      <div class="output-pane">
        <div class="activity"></div>
        <details class="card inspection" open>
          <summary>What was understood</summary>
          <div class="column-list"></div>
          <details class="read-options"><summary>Reading options</summary>
            <form><div class="fields">${READ_FIELDS.map(renderField)}</div><button>Read again</button></form>
          </details>
        </details>
        <div class="card result" hidden></div>
      </div>
    </div>`,
  );
  const [form, readForm] = root.querySelectorAll('form');
  const [columnList, result, sizeLabel] = ['.column-list', '.result', '.shape'].map((selector) =>
    findElement(root, selector),
  );
  const [inspectionPanel, readOptionsPanel] = ['.inspection', '.read-options'].map((selector) =>
    findElement<HTMLDetailsElement>(root, selector),
  );
  const thread = openThread();
  const runActivity = mountActivity(findElement(root, '.activity'), formatTableField);
  const taskForm = mountTaskForm(form, exampleTask);
  /** The user's overrides, by column name. */
  const [kinds, checkedByName] = [new Map<string, ColumnKind>(), new Map<string, boolean>()];
  let names: readonly string[] = [];
  let isRunning = false;
  let needsReload = true;

  /** A target, label, group or time column is neither kept nor ignored. */
  function getColumnChoices(): ColumnChoices {
    const { target, label, group, orderBy } = taskForm.getSettings();
    const reserved = [label, group, orderBy].filter((name) => typeof name === 'string');
    const unreserved = names.filter((name) => name !== target && !reserved.includes(name));
    const [keep, ignore] = [true, false].map((isChecked) =>
      unreserved.filter((name) => checkedByName.get(name) === isChecked),
    );
    return { target: target as string | undefined, reserved, keep, ignore };
  }

  async function refreshColumnList(): Promise<void> {
    const choices = getColumnChoices();
    const { target, reserved, keep, ignore } = choices;
    const { task, missing, group, orderBy } = taskForm.getSettings();
    const roles =
      target === undefined
        ? { task: 'clustering', ignore: [...ignore, ...reserved] }
        : { target, task, ignore, group, orderBy };
    const inspection = await thread.inspectOpenTable({ keep, missing, ...roles } as DatasetSettings);
    const [focusedId, scrollTop] = [document.activeElement?.id, columnList.firstElementChild?.scrollTop];
    sizeLabel.textContent = `${formatQuantity(inspection.rows, 'row')}, ${formatQuantity(names.length, 'column')}`;
    inspectionPanel.open ||= inspection.problems.length > 0;
    expandNamedFields(
      root,
      inspection.diagnostics.flatMap(({ severity, parts }) => (severity === 'error' ? parts : [])),
    );
    setContent(columnList, renderColumns(inspection, choices));
    columnList.firstElementChild?.scrollTo({ top: scrollTop });
    if (focusedId) document.getElementById(focusedId)?.focus({ preventScroll: true });
  }

  function readFile(): Promise<void> {
    return runActivity('Reading', async ({ signal }) => {
      // The reader can't be interrupted, but its worker can be terminated.
      const closeIfRunning = (): void => void (isRunning && close());
      signal.addEventListener('abort', closeIfRunning);
      result.hidden = true;
      try {
        const table = await runWithControlsLocked(() => thread.openTable(file, getReadSettings(readForm, kinds)));
        names = table.names;
        taskForm.showFields(table);
        form.hidden = needsReload = false;
      } catch (error) {
        [form.hidden, readOptionsPanel.open, sizeLabel.textContent] = [true, true, ''];
        columnList.replaceChildren();
        kinds.clear();
        throw error;
      }
      await refreshColumnList();
    });
  }

  /** Locks the controls during `work`, so that they match its settings. */
  async function runWithControlsLocked<Result>(work: () => Promise<Result>): Promise<Result> {
    const focused = document.activeElement as HTMLElement | null;
    form.inert = inspectionPanel.inert = result.inert = isRunning = true;
    // Focus would otherwise be lost, and from here the next tab stop is Cancel.
    findElement(root, '.busy').focus();
    try {
      return await work();
    } finally {
      form.inert = inspectionPanel.inert = result.inert = isRunning = false;
      focused?.focus({ preventScroll: true });
    }
  }

  addSubmitHandler(form, async () => {
    if (needsReload) await readFile();
    if (needsReload) return;
    const task = taskForm.getTask();
    return runActivity(TASKS[task].progressLabel, async (controls) => {
      const { keep, ignore } = getColumnChoices();
      const settings = { ...taskForm.getSettings(), keep, ignore, ...controls };
      const report = await runWithControlsLocked(() => thread.runTask(task, settings));
      await showResult(result, { report, stem: `${file.name.replace(/\.\w+$/, '')}-${task}`, thread, runActivity });
      result.classList.remove('stale');
      inspectionPanel.open = false;
      findElement(result, 'h2').focus();
    });
  });
  addSubmitHandler(readForm, readFile);
  findElement(root, '.split-layout').addEventListener('input', () => result.classList.add('stale'));
  readForm.addEventListener('input', () => {
    needsReload = true;
  });
  form.addEventListener(
    'change',
    ({ target }) => (target as Element).matches('select, [type=radio]') && runActivity('Checking', refreshColumnList),
  );
  columnList.addEventListener('change', ({ target }) => {
    const { dataset, type, checked, value } = target as HTMLInputElement;
    const name = names[Number(dataset.column)];
    if (type !== 'checkbox') kinds.set(name, value as ColumnKind);
    // Checking a column again only restores its default: `keep` would force it into a selection.
    else if (checkedByName.get(name) === !checked) checkedByName.delete(name);
    else checkedByName.set(name, checked);
    void (type === 'checkbox' ? runActivity('Checking', refreshColumnList) : readFile());
  });
  findElement(root, '.title button').addEventListener('click', close);
  findElement(root, 'h1').focus();
  void readFile();
  return thread.close;
}
