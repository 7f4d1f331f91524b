// Shared and inline strings. Both are a `t` element or rich-text runs of them, plus phonetic runs that are not shown.
import type { Archive } from './archive.ts';
import type { XmlHandler } from './xml.ts';

/** Collects the text of one cell or shared string. */
export class TextCollector implements XmlHandler {
  private text = '';
  private isInText = false;
  private isInPhoneticRun = false;

  openElement(name: string): void {
    if (name === 'v' || name === 't') this.isInText = !this.isInPhoneticRun;
    else if (name === 'rPh') this.isInPhoneticRun = true;
  }

  closeElement(name: string): void {
    this.isInText = false;
    if (name === 'rPh') this.isInPhoneticRun = false;
  }

  addText(text: string): void {
    if (this.isInText) this.text += text;
  }

  /** Returns the text since the last call. */
  takeText(): string {
    const { text } = this;
    this.text = '';
    return text;
  }
}

/** Decodes escapes such as _x000D_, and makes every line end \n, as the CSV reader does. */
export function unescapeText(text: string): string {
  if (!/_x|\r/.test(text)) return text;
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/_x([\dA-Fa-f]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\r\n?/g, '\n');
}

export function readSharedStrings(archive: Archive, path: string): string[] {
  const strings: string[] = [];
  const collector = new TextCollector();
  archive.parsePart(path, {
    openElement: (name) => collector.openElement(name),
    addText: (text) => collector.addText(text),
    closeElement(name): void {
      collector.closeElement(name);
      if (name === 'si') strings.push(unescapeText(collector.takeText()));
    },
  });
  return strings;
}
