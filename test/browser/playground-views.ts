import { expect, test } from 'vitest';
import { describeInChromium } from './pages.ts';
import { expectNoSidewaysScroll, getAlertText, getButton, openPlayground, PHONE } from './playground.ts';

const readFirstMap = (page) =>
  page
    .locator('canvas')
    .first()
    .evaluate((canvas) => canvas.toDataURL());

describeInChromium("the playground's optimisers", () => {
  test('playback starts automatically for all runs, and the slider seeks', async () => {
    const page = await openPlayground('optimisers', PHONE);
    await page.getByLabel('cmaes', { exact: true }).check();
    await page.getByRole('img', { name: /cmaes/ }).waitFor();
    expect(await page.locator('.run-maps b').allTextContents()).toEqual(['auto', 'qa', 'ga', 'pso', 'cmaes']);
    await page.getByRole('img', { name: /auto/ }).scrollIntoViewIfNeeded();
    await page.getByText(/^[1-9]\d+ of 1,500/).waitFor();
    const later = await readFirstMap(page);
    await page.getByRole('slider').press('Home');
    expect(await page.locator('.count').textContent()).toBe('1 of 1,500');
    expect(await readFirstMap(page)).not.toBe(later);
    expect(await page.locator('.chart svg').textContent()).toMatch(/cmaes[\s\S]*Evaluations/);
    await expectNoSidewaysScroll(page);
  });

  test('a typed expression is minimised, and an invalid one is explained', async () => {
    const page = await openPlayground('optimisers', { reducedMotion: 'reduce' });
    await page.getByLabel('Function').selectOption('typed');
    const formula = page.getByLabel('Expression of x and y');
    await formula.fill('(x - 1.5)^2 + (y + 2)^2 + 7');
    await formula.press('Enter');
    await page.getByText('at 1.5, -2', { exact: true }).first().waitFor();
    expect(await page.locator('.best').first().textContent()).toBe('7');
    await formula.fill('x + depth');
    await formula.press('Enter');
    expect(await getAlertText(page)).toContain('depth');
  });
});

describeInChromium("the playground's benchmarks", () => {
  test('they time kernels beside plain JavaScript, and Escape keeps those done so far', async () => {
    const page = await openPlayground('speed', PHONE);
    await getButton(page, 'Run the benchmarks').click();
    await page.locator('progress[value]').waitFor();
    await page.keyboard.press('Escape');
    await page.getByText('Time for one call').click();
    const [, kernel, reference, ratio] = await page.locator('tbody tr').first().locator('td').allTextContents();
    expect(Math.abs(Number.parseFloat(ratio) - reference / kernel)).toBeLessThan(0.06 + (0.02 * reference) / kernel);
    expect(await page.locator('.note').textContent()).toContain('Cancelled');
    await expectNoSidewaysScroll(page);
  });
});
