// The first screen: the user's file, or an example.
import { html } from '../../reports/html.ts';
import { findElement, setContent } from '../elements.ts';
import { embeddedData } from '../embedded.ts';
import type { TaskName } from './settings.ts';

const EXAMPLES = [
  {
    file: 'wdbc.csv',
    task: 'select',
    title: 'Which columns matter?',
    description: '569 tumours, measured 30 ways',
    credit: 'Wolberg, Street and Mangasarian',
  },
  {
    file: 'wine.csv',
    task: 'cluster',
    title: 'What groups are there?',
    description: 'The chemistry of 178 Italian wines',
    credit: 'Forina and others',
  },
  {
    file: 'iris.csv',
    task: 'rules',
    title: 'What tells them apart?',
    description: '150 irises of three species',
    credit: 'Anderson and Fisher',
  },
] as const;

export function mountStartScreen(root: HTMLElement, openFile: (file: File, exampleTask?: TaskName) => void): void {
  setContent(
    root,
    html`<div class="intro">
      <h1>Find what matters in a table</h1>
      <p>Select the columns that predict a target, cluster the rows, or learn readable rules. Your data never leaves this device.</p>
    </div>
    <label class="drop">
      <input type="file" aria-label="Choose a file">
      <b>Drop a table here</b><span class="button primary">Choose a file</span>
      <span class="hint">CSV, TSV, Excel (xlsx), Parquet or ARFF</span>
    </label>
    <h2>Or take an example</h2>
    <div class="examples">${EXAMPLES.map(
      ({ file, title, description }) =>
        html`<button type="button"><b>${title}</b><span>${description}</span><small>${file}</small></button>`,
    )}</div>
    <p class="hint">From the UCI Machine Learning Repository, under CC BY 4.0: ${EXAMPLES.map(({ file, credit }) => `${file} by ${credit}`).join('; ')}.</p>`,
  );
  const fileInput = findElement<HTMLInputElement>(root, 'input');
  fileInput.addEventListener('change', () => {
    if (fileInput.files?.[0]) openFile(fileInput.files[0]);
    // Lets the same file be chosen again, once it has been corrected.
    fileInput.value = '';
  });
  for (const [index, button] of root.querySelectorAll('button').entries()) {
    const { file, task } = EXAMPLES[index];
    button.addEventListener('click', () => openFile(new File([embeddedData.examples[file]], file), task));
  }

  addEventListener('dragover', (event) => {
    event.preventDefault();
    root.classList.add('dragging');
  });
  addEventListener('dragleave', () => root.classList.remove('dragging'));
  addEventListener('drop', (event) => {
    root.classList.remove('dragging');
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    location.hash = 'tables';
    openFile(file);
  });
}
