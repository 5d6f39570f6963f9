const $ = (id) => document.getElementById(id);

let wanted; // the arguments of get_kpi that were last asked for
let shown; // the drawing on the page, with its request
let drawnWidth = 0;
let turn = 0; // only the latest request's answer is shown

function setBusy(busy) {
  $("figure").setAttribute("aria-busy", busy);
  $("status").textContent = busy ? "Loading…" : "";
}

function showError(text) {
  $("error").textContent = text;
  $("error").hidden = !text;
  setBusy(false);
}

// draw asks for a request. If that fails, the controls go back to the figure that is still shown.
async function draw(request) {
  const mine = ++turn;
  wanted = request;
  drawnWidth = $("figure").clientWidth;
  setBusy(true);
  try {
    const result = await host.request("tools/call", { name: "draw_kpi", arguments: { kpi: request, width: drawnWidth } });
    if (mine !== turn) return;
    shown = readResult(result);
    showFigure();
    showError("");
  } catch (error) {
    if (mine !== turn) return;
    showError(shown ? `${error.message} The figure below is unchanged.` : error.message);
  }
  if (shown) {
    wanted = { ...shown.request, by: shown.fixed ? undefined : shown.by ?? [] };
    showControls();
  }
}

// change draws the request with some arguments replaced. A comparison needs days, so they are set together.
function change(changes) {
  const request = { ...wanted, ...changes };
  if (!request.period && !request.from && !request.to && !request.grain) {
    if (changes.compare) request.period = "latest_month";
    else request.compare = "";
  }
  if (["grain", "by", "compare"].some((name) => name in changes)) request.sort = []; // its column may be gone
  if (!request.compare) request.add = request.add?.filter((column) => column !== "difference");
  if (!request.by?.length) request.top = 0;
  draw(request);
}

function button(text, title, onclick) {
  return Object.assign(document.createElement("button"), { type: "button", textContent: text, title, onclick });
}

// choose selects a value, which gets an option of its own if the model asked for one that is not offered.
function choose(select, value, words = value) {
  if (![...select.options].some((option) => option.value === value)) select.add(new Option(words, value));
  select.value = value;
}

function showControls() {
  const { period, from, to, grain, compare, by } = wanted;
  $("controls").hidden = shown.fixed;
  if (shown.fixed) return;
  choose($("period"), from || to ? "dates" : period ?? "");
  showDates();
  choose($("grain"), grain ?? "");
  choose($("compare"), compare ?? "");
  if ($("by").options.length === 0) {
    $("by").add(new Option("Nothing", "[]"));
    for (const split of shown.splits ?? []) $("by").add(new Option(split.words, JSON.stringify([split.column])));
  }
  choose($("by"), JSON.stringify(by), by.join(", "));
}

function showDates() {
  for (const end of ["from", "to"]) {
    $(end).parentElement.hidden = $("period").value !== "dates";
    if (document.activeElement !== $(end)) $(end).value = shown.range?.[end] ?? "";
  }
}

function showFigure() {
  const focused = document.activeElement;
  const scrolled = document.querySelector(".table")?.scrollLeft ?? 0;
  $("title").textContent = shown.title;
  $("scope").textContent = shown.scope;
  $("figure").innerHTML = shown.html; // the server has escaped all text in it
  $("filters").replaceChildren(...(shown.filters ?? []).map((words, at) =>
    button(words, "Remove this filter", () => change({ filters: shown.request.filters.filter((_, i) => i !== at) }))));
  if (!shown.fixed) {
    document.querySelectorAll("th").forEach(makeSortable);
    makeMembersFilter();
  }
  document.querySelector(".table")?.scrollTo(scrolled, 0);
  if (!focused.isConnected) ($(focused.id) ?? $("filters").lastChild ?? $("figure")).focus();
}

function makeSortable(heading, at) {
  const column = shown.sorts[at];
  const [sort] = shown.request.sort ?? [];
  let descending = heading.classList.contains("number");
  if (sort?.column === column) {
    heading.setAttribute("aria-sort", sort.direction === "desc" ? "descending" : "ascending");
    descending = sort.direction !== "desc";
  }
  const control = button(heading.textContent, "Sort by this column", () =>
    change({ sort: [{ column, direction: descending ? "desc" : "asc" }] }));
  control.id = `sort-${at}`;
  heading.replaceChildren(control);
}

function makeMembersFilter() {
  const filters = shown.request.filters ?? [];
  const applied = filters.map((filter) => JSON.stringify(filter));
  const byName = new Map(); // null where two members read alike
  document.querySelectorAll("tbody tr").forEach((row, at) => shown.members[at].forEach((filter, column) => {
    if (!filter || applied.includes(JSON.stringify(filter))) return;
    const cell = row.cells[column];
    const name = cell.textContent;
    const isAmbiguous = byName.has(name) && JSON.stringify(byName.get(name)) !== JSON.stringify(filter);
    byName.set(name, isAmbiguous ? null : filter);
    cell.replaceChildren(button(name, "Show only this", () => change({ filters: [...filters, filter] })));
  }));
  for (const mark of document.querySelectorAll(".mark")) {
    const filter = byName.get(mark.dataset.member);
    if (!filter) continue;
    mark.classList.add("member");
    mark.onclick = () => change({ filters: [...filters, filter] });
  }
}

$("period").onchange = ({ target }) => {
  showDates();
  if (target.value !== "dates") change({ period: target.value, from: "", to: "" });
};
$("from").onchange = $("to").onchange = ({ target }) => {
  const isBeingTyped = target.value.startsWith("0"); // each digit of a year is a change
  if (!isBeingTyped) change({ period: "", from: $("from").value, to: $("to").value });
};
$("grain").onchange = ({ target }) => change({ grain: target.value });
$("by").onchange = ({ target }) => change({ by: JSON.parse(target.value) });
$("compare").onchange = ({ target }) => change({ compare: target.value });

let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(() => shown && Math.abs($("figure").clientWidth - drawnWidth) > 40 && draw(wanted), 200);
});

host.handlers["ui/notifications/tool-input"] = (params) => { wanted = params.arguments; };
host.handlers["ui/notifications/tool-cancelled"] = () => showError("The call was cancelled.");
host.handlers["ui/notifications/tool-result"] = (result) => {
  if (result.isError) showError(result.content?.[0]?.text ?? "The call failed.");
  else draw(wanted);
};
host.connect().catch((error) => showError(error.message));
