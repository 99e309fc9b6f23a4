// What every page shares. Text from the library is only ever set as textContent.

export const t = (english, chinese) => (document.documentElement.lang === "en" ? english : chinese);
export const $ = (selector, within = document) => within.querySelector(selector);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

let fading;
export function notify(text, seconds = 6) {
  $("#notice").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => ($("#notice").textContent = ""), seconds * 1000);
}

const unreachable = () => t("The server does not answer. Is `youju serve` still running?", "服务器没有响应。`youju serve` 还在运行吗？");

// Resolves to the response, or shows why it failed and resolves to null.
export async function call(method, path, body) {
  const sent = body ? { headers: { "content-type": "application/json" }, body: JSON.stringify(body) } : {};
  document.body.ariaBusy = "true";
  try {
    const response = await fetch(`/api/v1${path}`, { method, ...sent });
    if (response.ok) return response;
    notify((await response.json()).error, 15);
  } catch {
    notify(unreachable(), 15);
  } finally {
    document.body.ariaBusy = "false";
  }
  return null;
}

async function act({ method = "POST", call: path, confirm: question, then }, body) {
  if ((!question || confirm(question)) && (await call(method, path, body))) then ? location.assign(then) : location.reload();
}

async function copy(text) {
  // The clipboard is closed to pages that are not served over TLS or from this machine.
  if (!navigator.clipboard) return prompt(t("Copy this:", "请复制："), text);
  await navigator.clipboard.writeText(text);
  notify(t("Copied.", "已复制。"), 2);
}

async function download(question) {
  const response = await call("POST", "/export", question);
  if (response) element("a", { href: URL.createObjectURL(await response.blob()), download: "evidence.md" }).click();
}

document.addEventListener("click", ({ target }) => {
  const data = target.closest("button")?.dataset ?? {};
  if (data.call) act(data);
  if (data.copy) copy(data.copy);
  if (data.export) download(JSON.parse(data.export));
  if ("back" in data) history.back();
  if (data.language) {
    document.cookie = `language=${data.language}; path=/; max-age=31536000; samesite=lax`;
    location.reload();
  }
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.call) {
    event.preventDefault();
    act(form.dataset, Object.fromEntries(new FormData(form)));
  } else if (!event.defaultPrevented) {
    form.ariaBusy = "true";
    fading = setTimeout(() => notify(t("Working…", "正在查找……"), 120), 400);
  }
});

addEventListener("pageshow", () => {
  notify("", 0);
  for (const form of document.forms) form.ariaBusy = "false";
});

function send(file, collection, bar, existing) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    const query = `?${new URLSearchParams({ existing, ...(collection && { collection }) })}`;
    request.open("PUT", `/api/v1/sources/${encodeURIComponent(file.name)}${query}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    // With no value, the bar shows that the server is reading the file.
    request.upload.onload = () => bar.removeAttribute("value");
    request.onloadend = () => resolve({ isTaken: request.status === 409, ...(request.response ?? { error: unreachable() }) });
    request.send(file);
  });
}

async function upload(file, collection, line, existing = "refuse") {
  const bar = Object.assign($("progress"), { hidden: false });
  line.textContent = `${file.name}…`;
  const report = await send(file, collection, bar, existing);
  bar.hidden = true;
  if (report.isTaken) {
    const choice = (label, how) => element("button", { type: "button", className: "link", onclick: () => upload(file, collection, line, how).then(relist) }, label);
    const asked = t(`${file.name}: a file of this name was uploaded before.`, `${file.name}：已上传过同名文件。`);
    return line.replaceChildren(asked, choice(t("Keep both", "保留两份"), "keep"), choice(t("Replace it", "替换"), "replace"));
  }
  const done = report.added ? t("added", "已加入") : report.changed ? t("replaced the earlier upload", "已替换先前上传的同名文件") : t("unchanged", "没有变化");
  const skipped = report.skipped?.map((one) => one.reason).slice(0, 3) ?? [];
  line.textContent = report.error ? `✗ ${report.error}` : [`✓ ${report.name}: ${done}`, ...skipped].join(" · ");
}

async function relist() {
  const fresh = new DOMParser().parseFromString(await (await fetch("/sources?q=uploads/")).text(), "text/html");
  $("#listed").replaceWith($("#listed", fresh));
}

$("#upload")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { files, collection } = event.target.elements;
  for (const file of [...files.files]) await upload(file, collection.value.trim(), $("#uploaded").appendChild(element("li")));
  files.value = "";
  await relist();
});

$("#models")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { offline } = event.target.elements;
  const changed = [...event.target.querySelectorAll(".field input")].filter((one) => one.value !== one.defaultValue);
  const roles = Object.fromEntries(changed.map((one) => [one.name, one.value.split(/[,，\s]+/).filter(Boolean)]));
  if (await call("PUT", "/models", { roles, offline: offline.disabled ? null : offline.checked })) notify(t("Saved.", "已保存。"));
});

$("[name=offline]")?.addEventListener("change", ({ target }) => target.form.requestSubmit());

$("#probe")?.addEventListener("click", async () => {
  $("#probes").replaceChildren(element("li", {}, t("Calling…", "正在调用……")));
  const probes = (await (await call("POST", "/models/probe"))?.json()) ?? [];
  $("#probes").replaceChildren(...probes.map((one) => element("li", {}, one.ok ? `✓ ${one.model}, ${one.seconds} s` : `✗ ${one.problem}`)));
});
