// SAX events for one XML part. saxen measured twice as fast as saxes on worksheets.
import { decode, Parser } from 'saxen';
import { CHUNK_BYTES } from '../streams.ts';

/** Values are raw: pass them to `decodeEntities` where they can hold text. */
export type Attributes = Readonly<Record<string, string | undefined>>;

/** Element names have no namespace prefix, so transitional and strict OOXML give the same events. */
export interface XmlHandler {
  openElement(name: string, getAttributes: () => Attributes): void;
  closeElement?(name: string): void;
  /** `text` is decoded. One element's text may arrive in several calls. */
  addText?(text: string): void;
}

export function stripPrefix(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

export function decodeEntities(text: string = ''): string {
  if (!text.includes('&')) return text;
  // saxen truncates a character reference above U+FFFF, which is how lxml writes emoji.
  return text.replace(/&(?:#(\d+|x[\da-f]+)|\w+);/gi, (entity, codePoint?: string) =>
    codePoint ? String.fromCodePoint(Number(`0${codePoint}`)) : decode(entity),
  );
}

/** Throws if `bytes` is not well-formed UTF-8 XML. */
export function parseXml(bytes: Uint8Array, handler: XmlHandler): void {
  const parser = new Parser();
  parser.on('openTag', (name, getAttributes) => handler.openElement(stripPrefix(name), getAttributes));
  parser.on('closeTag', (name) => handler.closeElement?.(stripPrefix(name)));
  parser.on('text', (text) => handler.addText?.(decodeEntities(text)));
  parser.on('cdata', (text) => handler.addText?.(text));
  const decoder = new TextDecoder('utf-8', { fatal: true });
  for (let offset = 0; offset < bytes.length; offset += CHUNK_BYTES) {
    const end = offset + CHUNK_BYTES;
    parser.write(decoder.decode(bytes.subarray(offset, end), { stream: end < bytes.length }));
  }
  parser.end();
}
