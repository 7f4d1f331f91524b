// The inferred kind and role of each column, with the controls that override them.
import { formatCount, formatQuantity } from '../../core/format.ts';
import type { ColumnSummary, Inspection } from '../../preprocessing/inspect.ts';
import { describeRole, describeValues } from '../../reports/column-summary.ts';
import { type Html, html } from '../../reports/html.ts';
import { COLUMN_KINDS } from '../../tables/table.ts';
import { renderOptions, toChoices } from '../fields.ts';

const MAX_DISPLAYED_COLUMNS = 500;

/** What the user has chosen, by column name. */
export interface ColumnChoices {
  readonly target?: string;
  /** The columns that a field uses as a label, group or time order. */
  readonly reserved: readonly string[];
  readonly keep: readonly string[];
  readonly ignore: readonly string[];
}

/** If the inspection has errors it assigns no roles, so the checkboxes show the user's choices. */
function getRole({ name, role }: ColumnSummary, choices: ColumnChoices, isNoneUsable: boolean): ColumnSummary['role'] {
  if (role) return role;
  if (name === choices.target) return 'target';
  return choices.ignore.includes(name) || (isNoneUsable && !choices.keep.includes(name)) ? 'left out' : 'feature';
}

function renderRow(column: ColumnSummary, index: number, role: ColumnSummary['role'], isReserved: boolean): Html {
  const { name, kind, missing } = column;
  const isFixed = isReserved || role === 'target';
  return html`<tr class="${isFixed ? 'target' : role === 'left out' && 'unused'}">
    <th scope="row"><label><input type="checkbox" id="use-${index}" data-column="${index}"${(isFixed || role !== 'left out') && ' checked'}${isFixed && ' disabled'}><span>${name}</span></label></th>
    <td><select id="kind-${index}" data-column="${index}" aria-label="Kind of ${name}">${renderOptions(toChoices(COLUMN_KINDS), kind)}</select></td>
    <td>${isReserved ? 'set aside' : describeRole(column)}</td>
    <td class="r">${formatCount(missing)}</td>
    <td class="values">${describeValues(column)}</td>
  </tr>`;
}

export function renderColumns({ columns, notes, problems, diagnostics }: Inspection, choices: ColumnChoices): Html {
  const isNoneUsable = diagnostics.some(({ code, parameter }) => code === 'insufficient-data' && parameter === 'keep');
  const renderColumnRow = (column: ColumnSummary, index: number): Html =>
    renderRow(column, index, getRole(column, choices, isNoneUsable), choices.reserved.includes(column.name));
  const hiddenCount = columns.length - MAX_DISPLAYED_COLUMNS;
  return html`<div class="columns"><table>
    <thead><tr><th>Include</th><th>Kind</th><th>Use</th><th class="r">Missing</th><th>Values</th></tr></thead>
    <tbody>${columns.slice(0, MAX_DISPLAYED_COLUMNS).map(renderColumnRow)}</tbody>
  </table></div>
  ${hiddenCount > 0 && html`<p class="hint">The list leaves out ${formatQuantity(hiddenCount, 'more column')}; the tasks don't.</p>`}
  ${problems.map((problem) => html`<p class="warning">${problem}</p>`)}
  ${notes.length > 0 && html`<ul class="hint">${notes.map((note) => html`<li>${note}</li>`)}</ul>`}`;
}
