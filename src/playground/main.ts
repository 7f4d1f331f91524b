import { REPORT_STYLE } from '../reports/style.ts';
import { findElement } from './elements.ts';
import { embeddedData } from './embedded.ts';
import { mountOptimizers } from './optimizers/view.ts';
import { mountSpeed } from './speed/view.ts';
import { mountTables } from './tables/view.ts';

const VIEWS: Readonly<Record<string, (root: HTMLElement) => unknown>> = {
  tables: mountTables,
  optimisers: mountOptimizers,
  speed: mountSpeed,
};

function showView(): void {
  const requestedView = location.hash.slice(1);
  const activeView = Object.hasOwn(VIEWS, requestedView) ? requestedView : 'tables';
  for (const [name, mount] of Object.entries(VIEWS)) {
    const root = findElement(document, `[data-view="${name}"]`);
    root.hidden = name !== activeView;
    findElement(document, `nav a[href="#${name}"]`).setAttribute(
      'aria-current',
      name === activeView ? 'page' : 'false',
    );
    // The table view takes a file that is dropped on any view.
    if (!root.hasChildNodes() && (name === activeView || name === 'tables')) mount(root);
  }
}

document.head.prepend(Object.assign(document.createElement('style'), { textContent: REPORT_STYLE }));
findElement(document, '#notices').textContent = embeddedData.notices;
addEventListener('keydown', ({ key }) => {
  if (key === 'Escape')
    document.querySelector<HTMLElement>('[data-view]:not([hidden]) .busy:not([hidden]) button')?.click();
});
addEventListener('hashchange', showView);
showView();
