// The page that `four-scene view` writes.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, view } from "./support.js";
import { files } from "./village.js";

const browser = await launch();
after(() => browser.close());

function onPage(name, files, shown, body) {
  test(name, async () => {
    const { page, problems } = await view(browser, files, shown);
    await body(page);
    assert.deepEqual(problems, []);
    await page.close();
  });
}

const texts = (page, selector) => page.locator(selector).allTextContents();
const selected = (page) => page.locator("#inspector h2 .name").textContent();
const press = async (page, ...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};
const plan = (page) =>
  page.locator("#plan").evaluate((canvas) => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(canvas.toDataURL())))));

onPage("a search finds names and values, and the inspector marks overrides", files, ["village.scene.json"], async (page) => {
  await page.fill("#search", "SPEAR");
  assert.deepEqual(await texts(page, "#tree .name"), ["captain", "guard"]);
  await page.locator("#tree .row").first().click();
  assert.deepEqual(await texts(page, "#inspector .is-override > .key"), ["hp", "watches"]);
  assert.deepEqual(await texts(page, "#inspector .is-override > .value"), ["45", "→ north gate"]);
});

onPage("a reference is a link, and the back button returns from it", files, ["village.scene.json"], async (page) => {
  await page.locator("#tree .row", { hasText: "captain" }).click();
  await page.locator("#inspector a", { hasText: "north gate" }).click();
  await page.locator("#inspector h3", { hasText: "Referred to by (2)" }).waitFor();
  assert.deepEqual(await texts(page, '#tree [aria-selected="true"] .name'), ["north gate"]);
  await page.goBack();
  await page.locator("#inspector h2", { hasText: "captain" }).waitFor();
});

onPage("a warning leads to its node", files, ["village.scene.json"], async (page) => {
  assert.match(await page.textContent("#warnings"), /hermit/);
  await page.locator("#warnings .row").click();
  assert.equal(await selected(page), "well");
});

onPage("the tree and the search work by keyboard", files, ["village.scene.json"], async (page) => {
  await press(page, "Tab", "Tab", "ArrowDown", "ArrowLeft", "ArrowDown");
  assert.equal(await selected(page), "square");
  await press(page, "ArrowRight");
  assert.equal(await selected(page), "well");
  await press(page, "/", ..."tree 3", "Enter");
  assert.equal(await selected(page), "tree 3");
  await press(page, "Escape", "ArrowLeft");
  assert.equal(await selected(page), "orchard");
});

const three = { "a.json": [["west", -10], ["middle", 0], ["east", 10]].map(([id, x]) => ({ id, position: [x, 0, 0] })) };

onPage("the plan pans, zooms and selects by mouse", three, ["a.json"], async (page) => {
  const box = await page.locator("#plan").boundingBox();
  const [x, y, step] = [box.x + box.width / 2, box.y + box.height / 2, (box.width - 150) / 2];
  await page.mouse.click(x + step, y);
  assert.equal(await selected(page), "east");
  await page.mouse.move(x - step, y + 50);
  await page.mouse.down();
  await page.mouse.move(x, y + 50);
  await page.mouse.up();
  await page.mouse.click(x, y);
  assert.equal(await selected(page), "west");
  const before = await plan(page);
  await page.mouse.wheel(0, 400 * Math.LN2);
  assert.notEqual(await plan(page), before);
  await page.mouse.click(x + step, y);
  assert.equal(await selected(page), "east");
});

onPage("and by keyboard", three, ["a.json"], async (page) => {
  await page.focus("#plan");
  await press(page, "Enter");
  assert.equal(await selected(page), "middle");
  await press(page, "-", "-", "-", "ArrowLeft", "ArrowLeft", "Enter");
  assert.equal(await selected(page), "west");
  await press(page, "0", "Enter");
  assert.equal(await selected(page), "middle");
});

onPage("two files show what changed", files, ["village.scene.json", "village-new.scene.json"], async (page) => {
  assert.deepEqual((await texts(page, "#summary span")).slice(1, 4), ["3 added", "1 removed", "4 changed"]);
  assert.deepEqual(await texts(page, "#tree .name.removed"), ["cart"]);
  await page.locator("#changes .row", { hasText: "captain" }).click();
  assert.deepEqual(await texts(page, "#inspector .difference"), ["soldier.stats.hp 45 → 80"]);
});

const markup = `</script><!--<script>alert(1)</script><img src=x onerror=alert(2)>{{}}"'&amp;+%20 $& \u2028`;
const hostile = (value) => [
  { id: markup, name: markup, [markup]: 1, components: { [markup]: { [markup]: value, to: { $node: `${markup}!` }, self: { $node: markup } } } },
];

onPage("text from a file stays text", { "<b>old.json": hostile("a"), "<i>new.json": hostile(markup) }, ["<b>old.json", "<i>new.json"], async (page) => {
  assert.equal(await page.textContent("h1"), "<b>old.json → <i>new.json");
  await page.locator("#inspector .value a").click();
  assert.equal(await selected(page), markup);
  assert.ok((await texts(page, "#inspector .value")).includes(JSON.stringify(markup)));
  await page.fill("#search", markup);
  assert.deepEqual(await texts(page, "#tree .name"), [markup]);
  assert.equal(await page.locator("img, b, i").count(), 0);
});

const many = Array.from({ length: 100_000 }, (_, at) => ({
  id: `n${at}`,
  name: `node ${at}`,
  // The first half are roots, and the second one chain.
  parent: at >= 50_000 ? `n${at - 1}` : null,
  position: at < 50_000 ? [at % 250, 0, Math.floor(at / 250)] : [0, 0, 0],
  components: { crate: { serial: `s${at}z` } },
}));

onPage("100,000 nodes take only the elements that are in sight", { "a.json": many }, ["a.json"], async (page) => {
  await page.fill("#search", "s99999z");
  await press(page, "Enter", "Escape");
  assert.deepEqual(await texts(page, '#tree [aria-selected="true"] .name'), ["node 99999"]);
  await press(page, "Home");
  assert.equal(await selected(page), "Scene");
  assert.ok((await page.locator("*").count()) < 1000);
});
