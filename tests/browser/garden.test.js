// `examples/browser`, served from this process.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { launch, open } from "./support.js";

const example = (name) => new URL(`../../examples/browser/${name}`, import.meta.url);
const files = new Map([
  ["/", ["text/html", example("index.html")]],
  ["/garden.mjs", ["text/javascript", example("garden.mjs")]],
  ["/target/wasm32-unknown-unknown/release/garden.wasm", ["application/wasm", process.env.GARDEN_WASM]],
]);

test("the garden outlasts a reload, and a save that does not load is reported and kept", async (context) => {
  const server = createServer((request, response) => {
    const [type, file] = files.get(request.url) ?? [];
    if (file) response.setHeader("content-type", type).end(readFileSync(file));
    else response.writeHead(204).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await launch();
  context.after(() => browser.close().then(() => server.close()));
  const { page, problems } = await open(browser, `http://127.0.0.1:${server.address().port}/`);
  const isReady = () => page.waitForFunction(() => document.querySelector("canvas").onclick);
  const isPainted = (x, y) => page.locator("canvas").evaluate((it, at) => it.getContext("2d").getImageData(...at, 1, 1).data[3] > 0, [x, y]);

  await isReady();
  await page.click("canvas", { position: { x: 100, y: 50 } });
  await page.reload();
  await isReady();
  assert.deepEqual([await isPainted(100, 50), await isPainted(200, 50)], [true, false]);
  assert.deepEqual(JSON.parse(await page.textContent("pre")).nodes.map((node) => node.position), [[100, 50, 0]]);
  assert.deepEqual(problems, []);

  await page.evaluate(() => localStorage.setItem("garden", "{"));
  await page.reload();
  await page.locator("pre", { hasText: "cut short" }).waitFor();
  assert.equal(await page.evaluate(() => localStorage.getItem("garden")), "{");
});
