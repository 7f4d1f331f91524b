/** The data that scripts/build-browser.ts writes into the page. */
interface EmbeddedData {
  /** The bundle of thread.ts. */
  readonly thread: string;
  /** CSV text by file name. */
  readonly examples: Readonly<Record<string, string>>;
  readonly notices: string;
}

export const embeddedData: EmbeddedData = JSON.parse(document.getElementById('embedded')?.textContent ?? '');
