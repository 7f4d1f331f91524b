// How the table view names the library's settings in errors and notes.
import type { ParameterFormatter } from '../../core/message.ts';
import { createFieldFormatter } from '../fields.ts';
import type { TaskName } from './settings.ts';
import { getTaskFields, READ_FIELDS, TASKS } from './settings.ts';

const EMPTY_TABLE = { names: [], models: [], algorithms: { select: [], cluster: [], rules: [] } };
const TASK_FIELDS = Object.keys(TASKS).flatMap((task) => getTaskFields(task as TaskName, EMPTY_TABLE).flat());
/** These settings are controls in the list of columns. */
const COLUMN_CONTROLS = [
  { name: 'kind', label: 'Kind' },
  { name: 'keep', label: 'Include' },
  { name: 'ignore', label: 'Include' },
];

export const formatTableField: ParameterFormatter = createFieldFormatter([
  ...READ_FIELDS,
  ...TASK_FIELDS,
  ...COLUMN_CONTROLS,
]);
