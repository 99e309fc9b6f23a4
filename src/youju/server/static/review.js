// The review queue by keyboard.
import { $, call, notify, t } from "./room.js";

const items = [...document.querySelectorAll(".item")];
const decided = [];
const current = () => document.activeElement.closest(".item");
const waiting = () => items.filter((item) => !item.classList.contains("done"));

// Keys come faster than replies, so each waits for the one before.
let turn = Promise.resolve();
const inTurn = (work) => (turn = turn.then(work));

async function decide(item, action, changes = {}) {
  if (!item || item.classList.contains("done")) return;
  const response = await call("POST", "/review", { ids: [item.dataset.id], action, ...changes });
  if (!response) return;
  decided.push([item, (await response.json()).map((one) => one.id)]);
  item.classList.add("done");
  notify({ confirm: t("Confirmed.", "已确认。"), reject: t("Rejected.", "已驳回。"), correct: t("Corrected.", "已更正。") }[action], 2);
  (waiting().find((one) => items.indexOf(one) > items.indexOf(item)) ?? waiting()[0] ?? $("#more")).focus();
}

async function undo() {
  const [item, decisions] = decided.at(-1) ?? [];
  if (!item) return notify(t("Nothing on this page to undo.", "本页没有可撤销的决定。"));
  if (decisions.length && !(await call("POST", "/review/undo", { decisions }))) return;
  decided.pop();
  item.classList.remove("done");
  notify(t("Undone.", "已撤销。"), 2);
  item.focus();
}

function correct() {
  const details = current() && $("details", current());
  if (details) {
    details.open = true;
    $("input", details).focus();
  }
}

const move = (step) => (items[items.indexOf(current()) + step] ?? current() ?? items[0])?.focus();
const keys = { y: () => decide(current(), "confirm"), n: () => decide(current(), "reject"), e: correct, u: undo, j: () => move(1), k: () => move(-1) };

document.addEventListener("keydown", (event) => {
  const action = keys[event.key.toLowerCase()];
  if (event.key === "Escape") current()?.focus();
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.matches("input, select")) return;
  event.preventDefault();
  inTurn(action);
});

$("#undo")?.addEventListener("click", () => inTurn(undo));
$("#history")?.addEventListener("click", async ({ target: { dataset } }) => {
  if (dataset.undo && (await call("POST", "/review/undo", { decisions: [Number(dataset.undo)] }))) location.reload();
});
for (const item of items) {
  item.addEventListener("click", ({ target }) => target.dataset.decide && inTurn(() => decide(item, target.dataset.decide)));
  item.addEventListener("submit", (event) => {
    event.preventDefault();
    const given = [...new FormData(event.target)].filter(([, value]) => value.trim());
    inTurn(() => decide(item, "correct", Object.fromEntries(given.map(([name, value]) => [name, name === "reverse" || value]))));
  });
}
items[0]?.focus({ preventScroll: true });
