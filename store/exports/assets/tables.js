// The overview that the page opens on, and the tables by role, event, error code and lifetime.

const tableShown = () => (state.open || state.table === "map" ? null : (data.details.tables.find((each) => each.id === state.table) ?? data.details.tables[0]));

function tableSwitch() {
  const [overview, ...others] = data.details.tables;
  const choices = [[overview.id, "Overview"], ["map", "Map"], ...others.map((each) => [each.id, each.title])];
  const current = tableShown()?.id ?? "map";
  const choice = ([id, title]) => h("a", { href: href({ table: id }), "aria-current": id === current }, title);
  return h("div.crumbs", null, h("nav.switch.views", { "aria-label": "Views" }, choices.map(choice)));
}

// A contract opens; anything else is told beside the table, which stays.
function tableFact([text, id, place], placed) {
  const [, name, rest = ""] = text.match(/^(`[^`]+`|[^`]+?(?=: | \())(.*)$/s) ?? [text, text];
  const target = nodeOf(id)?.kind === "contract" ? hrefInto(id) : href({ node: id, finding: null, tab: "details" });
  return [nodeOf(id) ? [h("a", { href: target, title: place }, rich(name)), rich(rest)] : rich(text), placed && where(place)];
}

function tableCell(column, facts, most = column.most ?? Infinity) {
  const told = facts.slice(0, most).map((each) => tableFact(each, column.placed));
  const content = column.inline ? told.map((each, at) => [at > 0 && ", ", each]) : told.map((each) => h("div", null, each));
  const showRest = (event) => event.target.closest("td").replaceWith(tableCell(column, facts, Infinity));
  const rest = facts.length > most && [" ", h("button", { onclick: showRest }, `and ${facts.length - most} more`)];
  return h("td", { "data-title": column.title }, content, rest);
}

function drawTable(table) {
  const isOverview = table === data.details.tables[0];
  const warnings = (id) => data.drawing.cards.find((each) => each.id === id)?.warnings;
  const row = ([name, ...cells]) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, tableFact(name), " ", isOverview && warningBadge(warnings(name[1]))),
      cells.map((facts, at) => tableCell(table.columns[at], facts)),
    );
  const title = ({ contract, remark }) =>
    h("tr.part", null, h("th", { colspan: table.columns.length + 1 }, tableFact([nodeOf(contract).name, contract]), h("span.hint", null, remark)));
  const headings = [table.subject, ...table.columns.map((each) => each.title)].map((each) => h("th", { scope: "col" }, each));
  const parts = table.parts.map((part) => h("tbody", null, !isOverview && title(part), part.rows.map(row)));
  const none = data.drawing.cards.length ? "None were seen." : "No Soroban contract was found in this folder.";
  put("bar", tableSwitch());
  put(
    "canvas",
    parts.length ? h(`table.sheet.of-${table.id}`, { "aria-label": table.title }, h("thead", null, h("tr", null, headings)), parts) : h("p.empty", null, none),
  );
  put("legend", h("span.hint", null, table.note));
}
