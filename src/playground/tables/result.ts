// A task's report, and its downloads.
import type { ReportDocument } from '../../reports/document.ts';
import { html } from '../../reports/html.ts';
import { renderPage } from '../../reports/page.ts';
import type { ActivityRunner } from '../activity.ts';
import { downloadFile, findElement, setContent, showReport } from '../elements.ts';
import type { Thread } from '../open-thread.ts';

export interface ResultViewOptions {
  readonly report: ReportDocument;
  /** The prefix of the downloaded files' names. */
  readonly stem: string;
  readonly thread: Thread;
  readonly runActivity: ActivityRunner;
}

export async function showResult(
  root: HTMLElement,
  { report, stem, thread, runActivity }: ResultViewOptions,
): Promise<void> {
  const downloads = [
    { label: 'Model', suffix: 'model.json', createContents: () => thread.getModelJson() },
    { label: 'Labelled rows', suffix: 'rows.csv', createContents: () => thread.getLabeledCsv() },
    { label: 'Report', suffix: 'report.html', createContents: () => renderPage(report) },
  ];
  setContent(
    root,
    html`<header>
      <div><h2 tabindex="-1">${report.title}</h2><p class="hint">${report.subtitle}</p></div>
      <div class="downloads">${downloads.map(
        ({ label }) => html`<button type="button" aria-label="Download ${label.toLowerCase()}">↓ ${label}</button>`,
      )}</div>
    </header>
    <div class="report"></div>`,
  );
  for (const [index, button] of root.querySelectorAll('button').entries()) {
    const { suffix, createContents } = downloads[index];
    button.addEventListener('click', () =>
      runActivity('Saving', async () => downloadFile(`${stem}-${suffix}`, await createContents())),
    );
  }
  await showReport(findElement(root, '.report'), report.sections);
  root.hidden = false;
}
