import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { awkwardData, connect, japanese, layoutFaults, markup, newPage, require, screenshot } from "./setup.mjs";

const hostScript = require("esbuild").buildSync({
  entryPoints: [join(import.meta.dirname, "host.mjs")],
  nodePaths: [join(process.env.NPM_FOLDER, "node_modules")],
  bundle: true,
  write: false,
}).outputFiles[0].text;
const demo = await connect();
const awkward = await connect(awkwardData);

// open shows the view of a call. Each later call waits for gate.open, which a test may replace.
async function open(t, client, input, { width = 720, textOnly = false } = {}) {
  const { page, faults } = await newPage(t, { viewport: { width, height: 1300 } });
  const gate = { open: Promise.resolve() };
  await page.exposeFunction("callTool", async (params) => {
    await gate.open;
    const result = await client.callTool(params);
    return textOnly ? { content: result.content, isError: result.isError } : result;
  });
  const { tools } = await client.listTools();
  const { contents } = await client.readResource({ uri: tools.find((tool) => tool.name === "show_kpi")._meta.ui.resourceUri });
  await page.addScriptTag({ content: hostScript });
  await page.evaluate(([html, input]) => openView(html, input), [contents[0].text, input]);

  const view = page.frames()[1];
  const settled = () => view.locator("main[aria-busy=false]").waitFor({ state: "attached" });
  const rows = async () => {
    await settled();
    return view.locator("tbody tr, tfoot tr").evaluateAll((all) =>
      all.map((row) => [...row.cells].map((cell) => cell.textContent).join(" ")));
  };
  await settled();
  return { page, view, faults, gate, rows };
}

for (const textOnly of [false, true]) {
  test(`a KPI is explored ${textOnly ? "without" : "with"} structuredContent`, async (t) => {
    const { page, view, faults, rows } = await open(t, demo, { name: "revenue_by_region" }, { textOnly });
    assert.deepEqual(await rows(), ["North 68,572", "South 35,748", "East 31,511", "West 24,259", "Total 160,090"]);

    await view.getByLabel("Period").first().selectOption("Latest month");
    assert.equal((await rows())[0], "North 14,575");
    assert.match(await view.locator("main .notes").innerText(), /2026-09-28|28 Sep/);

    await view.getByLabel("Compare with").selectOption("The period before");
    assert.equal((await rows())[0], "North 14,575 22,417 -34.98%");
    await view.getByRole("button", { name: "Change" }).click();
    assert.equal((await rows())[0], "West 10,901 3,725 +192.64%");
    await screenshot(page, "view-desk");

    await view.getByRole("button", { name: "North" }).click();
    await view.getByLabel("Split by").selectOption("Product");
    assert.deepEqual((await rows()).map((row) => row.split(" ")[0]).sort(), ["Enterprise", "Pro", "Starter", "Total"]);
    assert.equal((await rows()).at(-1), "Total 14,575 22,417 -34.98%");

    await view.getByLabel("Split by").selectOption("Nothing");
    await view.getByLabel("Compare with").selectOption("Nothing");
    await view.getByLabel("Period").first().selectOption("All the data");
    await view.getByLabel("Grain").selectOption("Month");
    assert.deepEqual(await rows(), ["Jul 2026 31,580", "Aug 2026 22,417", "Sep 2026 14,575", "Total 68,572"]);
    await view.getByRole("button", { name: "Region is North" }).click();
    assert.equal((await rows()).at(-1), "Total 160,090");
    assert.deepEqual(faults, []);
  });
}

test("it works by keyboard, and keeps the focus", async (t) => {
  const { page, view, faults, rows } = await open(t, demo, { name: "revenue_by_region", by: "region" });
  const focused = () => view.evaluate(() => document.activeElement.id || document.activeElement.textContent);
  const tabTo = async (target, key = "Tab") => {
    for (let presses = 0; (await focused()) !== target; presses++) {
      assert.ok(presses < 12, `${key} does not reach ${target}`);
      await page.keyboard.press(key);
    }
  };
  await tabTo("sort-0");
  await page.keyboard.press("Enter");
  assert.equal((await rows())[0], "East 31,511");
  assert.equal(await focused(), "sort-0");
  await tabTo("South");
  await page.keyboard.press("Space");
  assert.deepEqual(await rows(), ["South 35,748", "Total 35,748"]);
  assert.equal(await focused(), "Region is South");
  await tabTo("compare", "Shift+Tab");
  await page.keyboard.press("ArrowDown");
  assert.equal((await rows())[0], "South 13,709 14,201 -3.46%");
  assert.deepEqual(faults, []);
});

test("it shows loading and errors, and follows the theme", async (t) => {
  const { page, view, faults, gate, rows } = await open(t, demo, { name: "target_attainment", from: "2026-08-01", to: "2026-08-31" });
  const before = await rows();
  const held = Promise.withResolvers();
  gate.open = held.promise;
  await view.getByLabel("From").fill("2026-09-15");
  assert.equal(await view.getByRole("status").innerText(), "Loading…");
  held.resolve();
  assert.deepEqual(await rows(), before);
  assert.match(await view.getByRole("alert").innerText(), /ends before it starts/);

  await page.evaluate(() => bridge.setHostContext({ theme: "dark" }));
  await view.locator("html.dark").waitFor();
  assert.notEqual(await view.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(255, 255, 255)");
  await screenshot(page, "view-error");

  await view.getByLabel("To", { exact: true }).fill("2026-09-30");
  await rows();
  assert.match(await view.locator("#scope").innerText(), /^15 to 30 September 2026/);
  assert.deepEqual(faults, []);

  const mistaken = await open(t, demo, { name: "revenu_by_region" });
  assert.match(await mistaken.view.getByRole("alert").innerText(), /Did you mean "revenue_by_region"/);
});

test("awkward members fit a phone, stay text and can be filtered by", async (t) => {
  const { page, view, faults, rows } = await open(t, awkward, { name: "sold", period: "2026-09" }, { width: 375 });
  assert.equal((await rows()).length, 51);
  assert.deepEqual(await view.evaluate(layoutFaults), []);
  await view.waitForFunction(() => innerHeight >= document.body.scrollHeight); // the host was told the height
  await screenshot(page, "view-phone");
  for (const [member, sold] of [[markup, "¥109"], [japanese, "¥309"], ["(empty)", "¥409"]]) {
    await view.getByRole("button", { name: member }).click();
    assert.deepEqual(await rows(), [`${member} ${sold}`, `Total ${sold}`]);
    await view.locator("#filters button").click();
    await rows();
  }
  await view.locator('.mark[data-member="Shop 49"] path').first().click();
  assert.equal((await rows())[0], "Shop 49 ¥4,909");

  await view.locator("#filters button").click();
  await view.getByLabel("Period").first().selectOption("All the data");
  await view.getByLabel("Grain").selectOption("Month");
  assert.equal((await rows()).at(-1), "Total  ¥1,014,750"); // of all 450 rows, though the table has 200
  assert.equal(await view.locator(".mark").count(), 8 * 9);
  assert.deepEqual(await view.evaluate(layoutFaults), []);
  await screenshot(page, "view-lines");
  assert.deepEqual(faults, []);
});
