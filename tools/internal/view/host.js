// The MCP Apps protocol: JSON-RPC messages between this frame and the host around it.
const host = {
  handlers: {}, // for notifications, by method
  waiting: new Map(), // for replies, by id
  lastID: 0,

  send(message) {
    parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  },

  request(method, params) {
    const id = ++this.lastID;
    this.send({ id, method, params });
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  },

  receive({ id, method, params, result, error }) {
    if (method === undefined) {
      const caller = this.waiting.get(id);
      this.waiting.delete(id);
      if (error) caller?.reject(new Error(error.message));
      else caller?.resolve(result);
    } else if (id === undefined) {
      this.handlers[method]?.(params ?? {});
    } else if (method === "ping" || method === "ui/resource-teardown") {
      this.send({ id, result: {} });
    } else {
      this.send({ id, error: { code: -32601, message: `Unknown method ${method}` } });
    }
  },

  async connect() {
    addEventListener("message", (event) => {
      if (event.source === parent && event.data?.jsonrpc === "2.0") this.receive(event.data);
    });
    const setTheme = (theme) => document.documentElement.classList.toggle("dark", theme === "dark");
    setTheme(matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    const follow = (context) => context?.theme && setTheme(context.theme);
    this.handlers["ui/notifications/host-context-changed"] = follow;

    const { hostContext } = await this.request("ui/initialize", {
      protocolVersion: "2026-01-26",
      appInfo: { name: "reckon", version: "1" },
      appCapabilities: {},
    });
    follow(hostContext);
    this.send({ method: "ui/notifications/initialized", params: {} });
    new ResizeObserver(() => {
      const height = Math.ceil(document.body.getBoundingClientRect().height);
      this.send({ method: "ui/notifications/size-changed", params: { height } });
    }).observe(document.body);
  },
};

// Some hosts take structuredContent out of a result, so only its text is read.
function readResult(result) {
  const text = result.content?.find((part) => part.type === "text")?.text ?? "";
  if (result.isError) throw new Error(text);
  return JSON.parse(text);
}
