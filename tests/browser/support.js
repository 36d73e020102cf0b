// A headless browser, and pages for it. `.ci/browser` builds what these tests need and runs them.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export function launch() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
}

// `problems` gathers each error of the page, and each request for anything that `isOwn` refuses.
export async function open(browser, address, { isOwn = (url) => url.startsWith(address), ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
  const problems = [];
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("dialog", (dialog) => (problems.push(`a dialog: ${dialog.message()}`), dialog.dismiss()));
  page.on("request", (request) => isOwn(request.url()) || problems.push(`a request for ${request.url()}`));
  await page.goto(address);
  return { page, problems };
}

// Writes lists of nodes as scene files, runs `view` on those that are `shown`, and opens the page.
export async function view(browser, files, shown, options) {
  const folder = mkdtempSync(join(tmpdir(), "four-scene-"));
  try {
    for (const [name, nodes] of Object.entries(files)) {
      writeFileSync(join(folder, name), JSON.stringify({ format: "four-scene", version: 2, nodes }));
    }
    execFileSync(process.env.FOUR_SCENE, ["view", ...shown, "--output", "page.html"], { cwd: folder });
    return await open(browser, pathToFileURL(join(folder, "page.html")).href, options);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
