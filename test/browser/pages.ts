// One Chromium for all the tests, and pages that fail their test if they throw or break their security policy.
import { afterAll, describe, expect, onTestFinished } from 'vitest';
import { CHROMIUM, launchChromium } from './chromium.ts';

export const describeInChromium = describe.skipIf(!CHROMIUM && process.env.CI !== 'true');

let browser: ReturnType<typeof launchChromium> | undefined;

afterAll(async () => (await browser)?.close());

export async function newPage(options = {}) {
  browser ??= launchChromium();
  const page = await (await browser).newPage(options);
  const errors = [];
  page.setDefaultTimeout(20_000);
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  return page;
}

export async function openPage(url, options) {
  const page = await newPage(options);
  await page.goto(url);
  return page;
}
