// Lists and calls every tool of a reckon that serves the demo, with the 1.x
// TypeScript client, which checks each result against the tool's output schema.
//
//   node call-tools.mjs NPM_FOLDER URL
//   node call-tools.mjs NPM_FOLDER COMMAND [ARGUMENT...]
//   node call-tools.mjs NPM_FOLDER BUNDLE/manifest.json DATA_FOLDER
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const [npmFolder, target, ...args] = process.argv.slice(2);
const require = createRequire(join(npmFolder, "package.json"));
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

const sql = "SELECT region, sum(revenue) AS revenue FROM orders GROUP BY 1 ORDER BY 2 DESC";

// For each tool: its arguments, and a part of the right answer.
const calls = {
  list_datasets: [{}, '"orders"'],
  describe_dataset: [{ name: "orders" }, '"rows":120'],
  query: [{ dataset: "orders", group_by: ["region"], aggregate: [{ op: "sum", column: "revenue" }] }, "68572"],
  run_select: [{ sql }, '["North",68572]'],
  get_kpi: [{ name: "revenue_by_region", period: "2026-09" }, '["North",14575]'],
  explain_change: [{ name: "price_per_unit", period: "2026-08" }, '"mix"'],
  find_values: [{ text: "nort" }, '"North"'],
  chart: [{ sql, kind: "bar" }, "68572"],
  save_report: [{ title: "By region", markdown: "North leads.", figures: [{ title: "Revenue", sql }] }, "Saved reports/by-region"],
  export: [{ title: "By region", sql }, '"rows":4'],
  define: [{ yaml: "kpis: {sold: {from: orders, value: sum(revenue)}}", preview: true }, '"total":160090'],
};

async function transport() {
  if (target.startsWith("http://")) {
    return new StreamableHTTPClientTransport(new URL(target));
  }
  if (target.endsWith("manifest.json")) {
    const { getMcpConfigForManifest } = require("@anthropic-ai/mcpb");
    const settings = { manifest: require(target), extensionPath: dirname(target), userConfig: { folders: args } };
    return new StdioClientTransport(await getMcpConfigForManifest(settings));
  }
  return new StdioClientTransport({ command: target, args });
}

const client = new Client({ name: "call-tools", version: "1" });
await client.connect(await transport());
try {
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name).sort(), Object.keys(calls).sort(), "each tool needs a call in call-tools.mjs");
  for (const [name, [input, answer]] of Object.entries(calls)) {
    const result = await client.callTool({ name, arguments: input });
    const text = result.content.map((part) => part.text ?? "").join("\n");
    assert.ok(!result.isError && text.includes(answer), `${name}: want ${answer} in ${text}`);

    const mistake = await client.callTool({ name, arguments: { no_such_argument: 1 } });
    assert.ok(mistake.isError, `${name} accepted an unknown argument`);
  }
} finally {
  await client.close();
}
