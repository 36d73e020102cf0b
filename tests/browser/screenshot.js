// Makes the manual's picture of the page: `bash .ci/browser screenshot.js`.

import { fileURLToPath } from "node:url";
import { launch, view } from "./support.js";
import { files } from "./village.js";

const browser = await launch();
const { page } = await view(browser, files, ["village.scene.json", "village-new.scene.json"]);
await page.locator("#changes .row", { hasText: "captain" }).click();
await page.mouse.move(0, 0);
await page.screenshot({ path: fileURLToPath(new URL("../../docs/view.png", import.meta.url)) });
await browser.close();
