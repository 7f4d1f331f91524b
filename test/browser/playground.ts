import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { PROJECT, run } from '../package/project.ts';
import { newPage } from './pages.ts';

export const PHONE = { viewport: { width: 360, height: 740 } };

/** The page that the installed command writes, opened from disk. The test fails if it asks the network for anything. */
export async function openPlayground(view, options) {
  const file = join(PROJECT, 'yayla-playground.html');
  if (!existsSync(file)) run('npx', ['--no', 'yayla', 'playground']);
  const page = await newPage({ offline: true, ...options });
  const requests = [];
  page.on('request', (request) => /^(blob|data):/.test(request.url()) || requests.push(request.url()));
  onTestFinished(() => expect(requests).toHaveLength(1));
  await page.goto(`${pathToFileURL(file)}#${view}`);
  return page;
}

export const getButton = (page, name) => page.getByRole('button', { name, exact: true });
export const getAlertText = (page) => page.getByRole('alert').textContent();

export async function expectNoSidewaysScroll(page) {
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(page.viewportSize().width);
}
