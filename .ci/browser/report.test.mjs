import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { awkwardData, connect, folder, japanese, layoutFaults, markup, newPage, picturePath, screenshot } from "./setup.mjs";

const review = (name, ...paths) =>
  execFileSync(process.env.RECKON, ["report", ...paths, "--output", join(folder, name)], { stdio: "pipe" });
review("demo.html");
review("awkward.html", awkwardData);

const client = await connect(awkwardData);
const september = { period: "2026-09", compare: "previous" };
const saved = await client.callTool({
  name: "save_report",
  arguments: {
    title: "Written",
    format: "html",
    markdown: `## Summary\n\nSales **held**. ${markup}\n\n[figure 2]\n\n` +
      "- [a link](javascript:alert(3))\n- ![a picture](https://example.com/a.png)",
    figures: [
      { title: "Fifty shops", kpi: { name: "sold", ...september }, kind: "bar" },
      { title: "One number", kpi: { name: "margin", by: [], ...september } },
      { kpi: { name: "sold", by: ["area"], grain: "month" }, kind: "stacked" },
      { kpi: { name: "margin", grain: "quarter" }, kind: "heatmap" },
      { explain: { name: "margin", ...september } },
      { title: "One row", sql: "SELECT shop, amount FROM sales WHERE amount = 301", kind: "bar" },
      { title: "No rows", sql: "SELECT shop, amount FROM sales WHERE 0", kind: "line" },
    ],
  },
});
assert.ok(!saved.isError, saved.content[0].text);

const holds = {
  demo: ["48,869", "14,575", "108.60%"],
  awkward: ["¥112,950", japanese],
  written: ["¥112,950", "-¥1,991", markup, "There are no rows."],
};
const screens = {
  phone: { viewport: { width: 375, height: 700 }, colorScheme: "dark" },
  desk: { viewport: { width: 1000, height: 1120 }, colorScheme: "light" },
};

for (const [name, texts] of Object.entries(holds)) {
  for (const [screen, options] of Object.entries(screens)) {
    test(`the ${name} report on a ${screen}`, async (t) => {
      const { page, faults } = await newPage(t, options);
      await page.goto(pathToFileURL(join(folder, `${name}.html`)).href);
      await screenshot(page, `${name}-${screen}`);
      if (name === "demo" && screen === "desk" && picturePath("")) await page.screenshot({ path: picturePath("demo-top.png") });
      const text = await page.locator("body").innerText();
      for (const part of texts) assert.ok(text.includes(part), `${part} is not shown`);
      assert.ok(!text.includes("SELECT"), "the SQL is not folded away");
      assert.equal(await page.locator("script, img, link, iframe, a:not([href^='#'])").count(), 0);
      assert.match(await page.locator("svg:visible .mark title").first().textContent(), /: .*\d/);
      assert.deepEqual(await page.evaluate(layoutFaults), []);

      const isWhite = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor === "rgb(255, 255, 255)");
      assert.equal(await isWhite(), options.colorScheme === "light");
      await page.emulateMedia({ media: "print" });
      await page.setViewportSize({ width: 688, height: 1000 }); // A4 within its margins
      assert.ok(await isWhite(), "paper is not white");
      assert.deepEqual(await page.evaluate(layoutFaults), []);
      if (screen === "desk" && picturePath("")) await page.pdf({ path: picturePath(`${name}.pdf`), format: "A4" });
      assert.deepEqual(faults, []);
    });
  }
}
