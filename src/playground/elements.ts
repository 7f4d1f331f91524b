import type { Message } from '../core/message.ts';
import type { Section } from '../reports/document.ts';
import { type Content, html } from '../reports/html.ts';
import { renderSections } from '../reports/page.ts';

/** For an element that the playground's own markup guarantees. */
export function findElement<Found extends Element = HTMLElement>(root: ParentNode, selector: string): Found {
  return root.querySelector(selector) as Found;
}

/** Replaces an element's contents. Strings are escaped. */
export function setContent(element: Element, content: Content): void {
  element.innerHTML = html`${content}`.markup;
}

export async function showReport(element: Element, sections: readonly Section[]): Promise<void> {
  element.innerHTML = await renderSections(sections);
}

/** Expands the collapsed sections that hold the fields of the settings in `parts`. */
export function expandNamedFields(root: ParentNode, parts: Message): void {
  for (const part of parts.filter((each) => typeof each !== 'string')) {
    let details = root.querySelector(`[name="${CSS.escape(part.parameter)}"]`)?.closest('details');
    for (; details; details = details.parentElement?.closest('details')) details.open = true;
  }
}

/** Handles a form's submit button, and Enter in its fields. */
export function addSubmitHandler(form: HTMLFormElement, handler: () => unknown): void {
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    handler();
  });
}

const REVOKE_URL_DELAY_MS = 60_000;

export function downloadFile(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents]));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_URL_DELAY_MS);
}
