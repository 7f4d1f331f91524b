// The progress bar, the Cancel button and the error message of a view's current operation.
import { InputError } from '../core/errors.ts';
import { formatPercent } from '../core/format.ts';
import { formatMessage, type ParameterFormatter } from '../core/message.ts';
import { html } from '../reports/html.ts';
import type { Controls } from '../runtime/progress.ts';
import { expandNamedFields, findElement, setContent } from './elements.ts';

/** Shows the work's progress, then its error if it fails. Starting another aborts this one. */
export type ActivityRunner = (label: string, work: (controls: Required<Controls>) => Promise<unknown>) => Promise<void>;

/** `formatParameter` names the settings in an error as the view's fields do. */
export function mountActivity(root: HTMLElement, formatParameter?: ParameterFormatter): ActivityRunner {
  setContent(
    root,
    html`<div class="busy" tabindex="-1" hidden>
      <span role="status"></span><span class="percent" aria-hidden="true"></span>
      <progress aria-label="Progress"></progress><button type="button" aria-keyshortcuts="Escape" title="Escape">Cancel</button>
    </div>
    <p class="error" role="alert" hidden></p>`,
  );
  const [progressPanel, status, percentLabel, error] = ['.busy', '[role=status]', '.percent', '.error'].map(
    (selector) => findElement(root, selector),
  );
  const bar = findElement<HTMLProgressElement>(root, 'progress');
  let activeController: AbortController | undefined;

  findElement(root, 'button').addEventListener('click', () => {
    status.textContent = 'Stopping';
    activeController?.abort();
  });

  return async (label, work) => {
    activeController?.abort();
    const controller = new AbortController();
    activeController = controller;
    [status.textContent, percentLabel.textContent, progressPanel.hidden, error.hidden] = [label, '', false, true];
    bar.removeAttribute('value');
    try {
      await work({
        signal: controller.signal,
        onProgress(progress) {
          if (activeController === controller)
            [bar.value, percentLabel.textContent] = [progress.share, formatPercent(progress.share, 0)];
        },
      });
    } catch (thrown) {
      if (controller.signal.aborted) return;
      const parts = thrown instanceof InputError ? thrown.parts : [(thrown as Error).message];
      // Further lines quote a formula and mark the position of the error.
      const [message, ...quoted] = formatMessage(parts, formatParameter).split('\n');
      setContent(error, [message, quoted.length > 0 && html`<code>${quoted.join('\n')}</code>`]);
      error.hidden = false;
      expandNamedFields(root.closest('[data-view]') ?? root, parts);
      error.scrollIntoView({ block: 'nearest' });
    } finally {
      if (activeController === controller) [activeController, progressPanel.hidden] = [undefined, true];
    }
  };
}
