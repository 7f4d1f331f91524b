import { extname } from 'node:path';
import { InputError } from '../core/errors.ts';

/** Extensions that promise a specific format. Any other, such as .txt or .out, is accepted for every output. */
const FORMAT_EXTENSIONS = /^\.(csv|tsv|arff|xlsx?|parquet|gz|zip|json|html?|md|tex|pdf|svg|png|sql|m?js|py)$/;

/** Rejects an output path whose extension names a format other than the one that will be written. */
export function checkOutputFormat(path: string | undefined, format: 'csv' | 'json' | 'html'): void {
  const extension = extname(path ?? '').toLowerCase();
  if (!FORMAT_EXTENSIONS.test(extension) || extension.replace(/^\.htm$/, '.html') === `.${format}`) return;
  throw new InputError(
    'unsupported-format',
    `The output ${path} is written as ${format.toUpperCase()}, so it must end with .${format}, not ${extension}.`,
    { path, format },
  );
}
