// saxen is published without types. These cover the part of its API that xml.ts calls.
declare module 'saxen' {
  export class Parser {
    on(event: 'openTag', listener: (name: string, getAttributes: () => Record<string, string>) => void): this;
    on(event: 'closeTag' | 'text' | 'cdata', listener: (value: string) => void): this;
    write(xml: string): this;
    end(): void;
  }
  export function decode(text: string): string;
}
