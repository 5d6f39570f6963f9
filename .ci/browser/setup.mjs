// What both tests need: a browser, and a client of a reckon that serves awkward data.
import { mkdirSync, mkdtempSync, utimesSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after } from "node:test";

const { CHROMIUM, NPM_FOLDER, PICTURES, RECKON, SCRATCH } = process.env;
export const require = createRequire(join(NPM_FOLDER, "package.json"));
export const folder = mkdtempSync(join(SCRATCH, "test-"));

export const markup = "<img src=x onerror=alert(1)></svg><script>alert(2)</script>";
export const longName = "Maternal and newborn health outreach in the northern highlands and the lake district";
export const japanese = "東京都千代田区の新宿西口駅前本店";

// In month m, from 1 to 9, shop i has one sale of 100 × (i + 1) + m, less 3,000 in every tenth shop.
function writeData() {
  const shops = [markup, longName, japanese, "", ...Array.from({ length: 46 }, (_, i) => `Shop ${i + 5}`)];
  const sales = ["date,shop,area,amount,cost"];
  for (let month = 1; month <= 9; month++) {
    shops.forEach((shop, i) => {
      const amount = 100 * (i + 1) + month - (i % 10 === 9 ? 3000 : 0);
      const area = [japanese, longName, "West"][i % 3];
      sales.push([`2026-0${month}-${10 + (i % 19)}`, shop, area, amount, 1500 + 40 * month * (i % 3)].join());
    });
  }
  const files = {
    "sales.csv": sales.join("\n") + "\n",
    "reckon.yaml": `kpis:
      sold: {from: sales, value: sum(amount), by: [shop], unit: "¥", about: Sales in each shop}
      margin: {from: sales, value: sum(amount - cost) / sum(amount), by: [area], format: percent}
      costs: {from: sales, value: sum(cost), better: lower, unit: tonnes}`,
  };
  const data = join(folder, "data");
  mkdirSync(data);
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(data, name), content);
    utimesSync(join(data, name), new Date("2026-10-01"), new Date("2026-10-01")); // not still being written
  }
  return data;
}
export const awkwardData = writeData();

export const browser = await require("playwright-core").chromium.launch({ executablePath: CHROMIUM });
after(() => browser.close());

// connect returns a client that declares MCP Apps. With no paths, the server has the demo.
export async function connect(...paths) {
  const { Client } = require("@modelcontextprotocol/client");
  const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");
  const extensions = { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } };
  const client = new Client({ name: "browser", version: "1" }, { capabilities: { extensions } });
  const args = ["serve", "--reports", folder, ...paths];
  await client.connect(new StdioClientTransport({ command: RECKON, args, stderr: "ignore" }));
  after(() => client.close());
  return client;
}

// newPage returns a page, and the list of all that it does which it should not: errors, dialogs and requests.
export async function newPage(t, options) {
  const page = await browser.newPage(options);
  t.after(() => page.close());
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => request.isNavigationRequest() || faults.push(`request: ${request.url()}`));
  return { page, faults };
}

// picturePath returns where to save a picture, or undefined if none are wanted.
export const picturePath = (name) => (PICTURES ? join(PICTURES, name) : undefined);

export async function screenshot(page, name) {
  if (PICTURES) await page.screenshot({ path: picturePath(`${name}.png`), fullPage: true });
}

// layoutFaults runs in a page. It lists what sticks out of the page, and each chart's text that is cut off or too small to read.
export function layoutFaults() {
  const faults = [];
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  for (const text of document.querySelectorAll("svg text")) {
    const box = text.getBoundingClientRect();
    const chart = text.ownerSVGElement.getBoundingClientRect();
    if (box.width === 0) continue;
    if (box.left < chart.left - 1 || box.right > chart.right + 1) faults.push(`cut off: ${text.textContent}`);
    if (box.height < 9) faults.push(`too small: ${text.textContent}`);
  }
  return faults;
}
