import { pickSettings } from '../core/settings.ts';
import { isYieldDue, yieldToEventLoop } from '../runtime/event-loop.ts';
import { CONTROL_SETTINGS, type Controls } from '../runtime/progress.ts';
import type { Problem } from './problem.ts';
import type { Run } from './runner.ts';
import type { Space } from './spaces/space.ts';

const TARGET_CHUNK_MS = 1;

/** Evaluates until the run stops. At least one candidate is scored, so there is always a best. */
export async function runSearch<S extends Space>(
  run: Run<S>,
  problem: Problem<S>,
  controls: Controls = {},
): Promise<void> {
  const { signal, onProgress } = pickSettings(CONTROL_SETTINGS, controls);
  const { time = Infinity, target } = run.limits;
  // Cached, because the global is a getter in Node.
  const clock = performance;
  const startTime = clock.now();
  let previousTime = startTime;
  // The number of rows scored between clock reads. It adapts to their duration, and never changes a result.
  let chunkSize = problem.indivisibleBatches ? Infinity : 1;
  // With a target, rows scored after it is reached would make the evaluation count depend on the clock.
  const isChunkSizeAdaptive = !problem.indivisibleBatches && target === undefined;

  for (let batch = run.ask(); batch; batch = run.ask()) {
    const { request } = run;
    if (request && 'improve' in request && problem.improve) {
      run.tell(1, problem.improve(batch.slice(0, 1), run.evaluationsLeft, request));
    } else {
      const scoredCount = problem.evaluate(batch.size > chunkSize ? batch.slice(0, chunkSize) : batch, request);
      run.tell(typeof scoredCount === 'number' ? scoredCount : await scoredCount);
    }

    const now = clock.now();
    if (isChunkSizeAdaptive)
      chunkSize = now - previousTime < TARGET_CHUNK_MS ? Math.min(2 * chunkSize, Math.max(chunkSize, batch.size)) : 1;
    previousTime = now;
    if (isYieldDue(now)) {
      const fraction = Math.min(1, Math.max(run.progress, (now - startTime) / (1000 * time)));
      onProgress?.({ share: fraction, evaluations: run.evaluations, cost: run.best.cost(0) });
      await yieldToEventLoop();
    }
    if (signal?.aborted) run.stop('aborted');
    if (now - startTime >= 1000 * time) run.stop('time');
  }
  onProgress?.({ share: 1, evaluations: run.evaluations, cost: run.best.cost(0) });
}
