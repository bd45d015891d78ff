import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import puppeteer from 'puppeteer-core';

function find(setting, names) {
  const onPath = names.flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  const path = process.env[setting] ?? onPath.find(existsSync);
  if (!path)
    throw new Error(
      `None of ${names.join(', ')} is on PATH. Install one, or set ${setting} to its path.`,
    );
  return path;
}

// Pages come from loopback by address, so both browsers run with no name look-ups and no background
// networking.
const BROWSERS = {
  Chromium: () => ({
    executablePath: find('CAROM_CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome']),
    args: [
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      '--use-angle=swiftshader',
      '--enable-unsafe-swiftshader',
      '--disable-accelerated-2d-canvas',
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ],
  }),
  Firefox: () => ({
    browser: 'firefox',
    executablePath: find('CAROM_FIREFOX', ['firefox-esr', 'firefox']),
    extraPrefsFirefox: {
      'network.dns.disabled': true,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'network.trr.mode': 5,
      'dom.push.connection.enabled': false,
      'dom.max_script_run_time': 0,
    },
  }),
};

export const launch = (name) =>
  puppeteer.launch({
    headless: true,
    timeout: 120_000,
    protocolTimeout: 170_000,
    ...BROWSERS[name](),
  });

/** Opens a page, and collects whatever it throws or logs as an error. */
export async function open(browser, url, viewport) {
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  if (viewport) await page.setViewport(viewport);
  await page.goto(url, { timeout: 120_000 });
  return { page, errors };
}

/** The JSON that a page writes into its <output>. */
export async function outcomeOf(browser, url) {
  const { page, errors } = await open(browser, url);
  try {
    for (
      const deadline = Date.now() + 150_000;
      Date.now() < deadline;
      await new Promise((resolve) => setTimeout(resolve, 100))
    ) {
      const text = await page
        .evaluate(() => document.querySelector('output')?.textContent)
        .catch(() => '');
      if (text) return JSON.parse(text);
    }
    throw new Error(`${url} gave no outcome. Its errors: ${errors.join('; ')}`);
  } finally {
    await page.close();
  }
}
