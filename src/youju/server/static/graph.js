// A picture of the graph that grows where the reader clicks.
import { $, call, element, t } from "./room.js";

const LENGTH = 150;
const nodes = new Map();
const edges = new Map();
const reference = (entity) => (entity.id.includes("#") ? entity.id : `${entity.id}#`);
const get = async (path, fields) => (await call("GET", `${path}?${new URLSearchParams(fields)}`))?.json();

function shape(parent, tag, attributes, text = "") {
  const made = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  made.textContent = text;
  return set(made, attributes);
}

function set(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, value);
  return target;
}

function addNode(entity, near = { x: 0, y: 0 }) {
  if (nodes.has(entity.id)) return nodes.get(entity.id);
  const group = shape($("#nodes"), "g", { tabindex: 0, role: "button", "aria-label": entity.name, class: entity.type.replace(/\W/g, "") });
  shape(group, "circle", { r: 9 });
  shape(group, "text", { y: 26 }, [...entity.name].length > 14 ? `${[...entity.name].slice(0, 13).join("")}…` : entity.name);
  group.addEventListener("click", () => expand(reference(entity)));
  group.addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), expand(reference(entity))));
  // The golden angle spreads newcomers evenly round their neighbour.
  const angle = nodes.size * 2.4;
  nodes.set(entity.id, { group, x: near.x + LENGTH * Math.cos(angle), y: near.y + LENGTH * Math.sin(angle) });
  return nodes.get(entity.id);
}

function addEdge(relation, near, extra = "") {
  const key = [relation.subject.id, relation.object.id].sort().join("\n");
  if (edges.has(key) || relation.object.type === "value" || relation.subject.type === "value") return;
  const group = shape($("#edges"), "g", { class: `tier-${relation.tier} ${extra}` });
  const line = shape(group, "line", relation.directed ? { "marker-end": "url(#arrow)" } : {});
  edges.set(key, { line, label: shape(group, "text", {}, relation.label), from: addNode(relation.subject, near), to: addNode(relation.object, near) });
}

function push(one, other, force) {
  const [x, y] = [other.x - one.x || 0.1, other.y - one.y];
  const distance = Math.hypot(x, y);
  const step = Math.max(-20, Math.min(20, force(distance))) / distance;
  [one.x, one.y, other.x, other.y] = [one.x - x * step, one.y - y * step, other.x + x * step, other.y + y * step];
}

function draw() {
  const all = [...nodes.values()];
  for (let heat = 1; heat > 0; heat -= 0.005) {
    all.forEach((one, at) => all.slice(at + 1).forEach((other) => push(one, other, (distance) => (heat * 30000) / distance ** 2)));
    for (const { from, to } of edges.values()) push(from, to, (distance) => (heat * (LENGTH - distance)) / 6);
  }
  for (const { group, x, y } of all) set(group, { transform: `translate(${x} ${y})` });
  for (const { line, label, from, to } of edges.values()) {
    set(line, { x1: from.x, y1: from.y, x2: to.x, y2: to.y });
    set(label, { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 + 4 });
  }
  const box = $("#nodes").getBBox();
  const [width, height] = [Math.max(box.width + 40, 520), Math.max(box.height + 40, 400)];
  set($("#picture"), { viewBox: [box.x + (box.width - width) / 2, box.y + (box.height - height) / 2, width, height].join(" ") });
}

const unlinked = (text) => text.replace(/!?\[\[(?:[^[\]|]*\|([^[\]]+)|#?([^[\]|#]+)[^[\]|]*)\]\]/g, "$1$2");

function quoted({ subject, label, directed, object, tier, evidence: [span] }) {
  const place = new URLSearchParams({ name: span.source, collection: span.collection, start: span.start, end: span.end });
  const from = [element("span", { className: `tier tier-${tier}` }, tier), " ", element("a", { href: `/source?${place}#cited` }, span.title)];
  const [quote, isRow] = [unlinked(span.quote), span.quote.startsWith("| ")];
  const cells = quote.replace(/^\| | \|$/g, "").split(" | ").flatMap((cell) => [element("span", {}, cell), " "]);
  return element(
    "article",
    { className: "card" },
    element("p", {}, unlinked(`${subject.name} —${label}${directed ? "→" : "—"} ${object.name}`)),
    element("blockquote", { className: isRow ? "row" : "" }, ...(isRow ? cells : [quote])),
    element("p", { className: "from" }, ...from),
  );
}

function unresolved({ query, candidates }, field) {
  const choices = candidates.slice(0, 10).map((one) => {
    const fields = new URLSearchParams(location.search);
    fields.set(field, reference(one));
    return element("p", {}, element("a", { href: `?${fields}` }, `${one.name} (${one.detail || t("as the documents name it", "文档中所称")})`));
  });
  const said = choices.length ? t(`Which “${query}”?`, `“${query}”指的是哪一个？`) : t(`No entity is called “${query}”. Try a search.`, `没有名为“${query}”的实体。可以试试检索。`);
  $("#about").replaceChildren(element("p", { className: "note alone" }, said), ...choices);
}

async function expand(name) {
  const found = await get("/graph/neighbours", { name, limit: 14 });
  const entity = found?.resolution.entity;
  if (!entity) return found && unresolved(found.resolution, "name");
  const centre = addNode(entity);
  $("#nodes .chosen")?.classList.remove("chosen");
  centre.group.classList.add("chosen");
  for (const { relation } of found.neighbours) addEdge(relation, centre);
  draw();
  const page = element("a", { href: `/entity?${new URLSearchParams({ name: reference(entity) })}` }, entity.name);
  const more = found.more ? t(` and ${found.more} more on its page`, `（另有 ${found.more} 条，见实体页）`) : "";
  $("#about").replaceChildren(element("h2", {}, page, more), ...found.neighbours.map((one) => quoted(one.relation)));
}

async function connect(start, end) {
  const found = await get("/graph/path", { start, end });
  if (!found) return;
  if (!found.start.entity || !found.end.entity) return found.start.entity ? unresolved(found.end, "to") : unresolved(found.start, "name");
  found.paths.forEach((path, at) => path.steps.forEach((step) => addEdge(step, undefined, at ? "" : "on-path")));
  for (const { entity } of [found.start, found.end]) addNode(entity);
  draw();
  const none = element("p", { className: "note alone" }, t("The graph has no path between them. Search for both names.", "图谱中两者之间没有路径。可以同时检索这两个名称。"));
  $("#about").replaceChildren(...(found.paths[0]?.steps.map(quoted) ?? [none]));
}

const asked = new URLSearchParams(location.search);
if (asked.get("name")) asked.get("to") ? connect(asked.get("name"), asked.get("to")) : expand(asked.get("name"));
