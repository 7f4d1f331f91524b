import { html } from '../../reports/html.ts';
import { findElement, setContent } from '../elements.ts';
import { mountStartScreen } from './start-screen.ts';
import { mountTable } from './table-view.ts';

/** The first screen, or one open table. */
export function mountTables(root: HTMLElement): void {
  setContent(root, html`<div class="start"></div><div class="table-view"></div>`);
  const [startScreen, tableContainer] = [findElement(root, '.start'), findElement(root, '.table-view')];
  let closeTable: (() => void) | undefined;

  function close(): void {
    closeTable?.();
    tableContainer.replaceChildren();
    startScreen.hidden = false;
    findElement(startScreen, 'input').focus();
  }

  mountStartScreen(startScreen, (file, exampleTask) => {
    close();
    startScreen.hidden = true;
    closeTable = mountTable(tableContainer, { file, exampleTask, close });
    scrollTo(0, 0);
  });
}
