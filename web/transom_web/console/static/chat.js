// The Chat page. The server renders every message; this sends, listens and puts the pieces in place.

const byId = (id) => document.getElementById(id);
const make = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);
const here = location.pathname;
const composer = byId("composer");
const box = composer.elements.text;
const picker = composer.elements.files;

// Listening

let source = null;

function listen() {
  source?.close();
  // A browser opens only a few connections to one host, so a tab that is out of sight gives its own up.
  if (document.hidden) return;
  source = new EventSource(`${here}/events`);
  source.addEventListener("open", () => (byId("offline").hidden = byId("crowded").hidden = true));
  source.addEventListener("post", (event) => showPost(JSON.parse(event.data)));
  source.addEventListener("progress", (event) => showProgress(JSON.parse(event.data)));
  source.addEventListener("context", showContext);
  source.addEventListener("error", () => {
    source.close();
    setTimeout(reconnect, 700);
  });
}

async function reconnect() {
  const response = await fetch(`${here}/events`, { method: "HEAD" }).catch(() => null);
  if (response?.status === 401) return location.reload();
  const isCrowded = response?.status === 429;
  byId("crowded").hidden = !isCrowded;
  byId("offline").hidden = isCrowded || Boolean(response?.ok);
  setTimeout(listen, isCrowded ? 5000 : 0);
}

function showPost({ id, html }) {
  const post = make("template", { innerHTML: html }).content.firstElementChild;
  const known = byId(`post-${id}`);
  if (known) known.replaceWith(post);
  else byId("posts").append(post);
  if (!known && !post.matches(".from-person")) byId("draft").replaceChildren();
  post.dispatchEvent(new Event("inserted", { bubbles: true }));
  const listed = document.querySelector("#chats [aria-current]");
  if (!known && post.matches(".from-person") && (!listed || listed.text.startsWith("/"))) showTitle();
}

function showProgress({ busy, html, activity }) {
  byId("progress").hidden = byId("stop").hidden = !busy;
  byId("draft").innerHTML = html;
  const words = `${activity || (html ? "writing" : "thinking")}…`;
  if (byId("activity").textContent !== words) byId("activity").textContent = words;
}

async function fetchHtml(path) {
  const response = await fetch(path).catch(() => null);
  return response?.ok ? response.text() : null;
}

let contextRequests = 0;

async function showContext() {
  const number = ++contextRequests;
  const html = await fetchHtml(`${here}/context`);
  if (html === null || number !== contextRequests) return;
  const map = byId("map");
  const open = [...map.querySelectorAll("details[open]")].map((each) => each.dataset.band);
  map.innerHTML = html;
  for (const each of map.querySelectorAll("details")) each.open = open.includes(each.dataset.band);
}

// A new chat gets its title, and its place in the list, from its first question.
async function showTitle() {
  const html = await fetchHtml(here);
  if (html === null) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const part of ["#chats ul", ".talk h1"]) document.querySelector(part).replaceWith(page.querySelector(part));
}

document.addEventListener("visibilitychange", listen);
listen();

// Sending

const newId = () => [...crypto.getRandomValues(new Uint8Array(8))].map((n) => n.toString(16).padStart(2, "0")).join("");
// It is kept until the message is taken or changed, so that sending it again after a failure cannot double it.
let messageId = newId();
let files = [];
let sending = false;

async function post(body) {
  const response = await fetch(here, { method: "POST", body, headers: { Accept: "text/plain" } }).catch(() => null);
  const isOurs = response?.headers.get("Content-Type")?.startsWith("text/plain");
  const failure = byId("failure");
  failure.hidden = Boolean(response?.ok);
  if (!response?.ok) failure.textContent = isOurs ? await response.text() : "That was not sent. Try again in a moment.";
  return failure.hidden;
}

composer.addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = box.value;
  if (sending || !(text.trim() || files.length)) return;
  const body = new FormData();
  body.set("id", messageId);
  body.set("text", text);
  for (const file of files) body.append("files", file);
  sending = true;
  if (await post(body)) {
    setFiles([]);
    setText(box.value.startsWith(text) ? box.value.slice(text.length) : box.value);
    byId("scroller").scrollTop = 0;
  }
  sending = false;
});

document.addEventListener("submit", async (event) => {
  if (!("press" in event.target.dataset)) return;
  event.preventDefault();
  await post(new FormData(event.target, event.submitter));
  box.focus({ preventScroll: true });
});

function setText(text) {
  box.value = text;
  box.dispatchEvent(new Event("input"));
}

function setFiles(chosen) {
  files = chosen;
  messageId = newId();
  const chips = files.map((file) => {
    const remove = make("button", { type: "button", textContent: file.name, ariaLabel: `Remove ${file.name}` });
    remove.addEventListener("click", () => setFiles(files.filter((other) => other !== file)));
    const chip = make("li");
    chip.append(remove);
    return chip;
  });
  byId("attached").replaceChildren(...chips);
}

function attach(event, added) {
  if (!added.length) return;
  event.preventDefault();
  setFiles([...files, ...added]);
  box.focus();
}

picker.addEventListener("change", (event) => {
  attach(event, picker.files);
  picker.value = "";
});
box.addEventListener("paste", (event) => {
  // Office programs copy a picture of the text beside the text itself.
  if (!event.clipboardData.getData("text/plain")) attach(event, event.clipboardData.files);
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => attach(event, event.dataTransfer.files));

// Completing commands

const commands = [...byId("commands").options];
const list = byId("completions");
let suggestions = [];
let selected = 0;

function suggestionsFor(text) {
  const [, name, argument] = text.toLowerCase().match(/^(\/\w*)(?: (\S*))?$/) ?? [];
  if (!name) return [];
  if (argument === undefined) {
    const matching = commands.filter((each) => each.value.startsWith(name));
    matching.sort((a, b) => (b.value === name) - (a.value === name));
    return matching.map((each) => ({ text: each.value + (each.dataset.takes ? " " : ""), note: each.label }));
  }
  const choices = commands.find((each) => each.value === name)?.dataset.choices.split(" ") ?? [];
  const matching = choices.filter((each) => each && each.toLowerCase().startsWith(argument));
  return matching.map((each) => ({ text: `${name} ${each}`, note: "" }));
}

function suggest(found, position) {
  [suggestions, selected] = [found, position];
  const options = found.map(({ text, note }, index) => {
    const option = make("li", { id: `suggestion-${index}`, role: "option", ariaSelected: String(index === selected) });
    option.append(make("strong", { textContent: text }), make("span", { textContent: note }));
    option.addEventListener("mousedown", (event) => {
      event.preventDefault();
      setText(text);
    });
    return option;
  });
  list.replaceChildren(...options);
  list.hidden = !found.length;
  box.setAttribute("aria-activedescendant", options[selected]?.id ?? "");
  options[selected]?.scrollIntoView({ block: "nearest" });
}

// Return whether the key was used. Enter on a command that is already whole is not, and so sends it.
function steerSuggestions(key) {
  const count = suggestions.length;
  const chosen = suggestions[Math.max(selected, 0)].text;
  if (key === "ArrowDown") suggest(suggestions, (selected + 1) % count);
  else if (key === "ArrowUp") suggest(suggestions, (Math.max(selected, 0) + count - 1) % count);
  else if (key === "Escape") suggest([], 0);
  else if (key === "Tab" && chosen !== box.value) setText(chosen);
  else if (key === "Enter" && selected >= 0 && chosen.trim() !== box.value.trim()) setText(chosen);
  else return false;
  return true;
}

box.addEventListener("input", () => {
  messageId = newId();
  sessionStorage.setItem(here, box.value);
  // Many commands work without an argument, so none is chosen until one is begun.
  suggest(suggestionsFor(box.value), box.value.endsWith(" ") ? -1 : 0);
});
box.addEventListener("blur", () => suggest([], 0));
box.addEventListener("keydown", (event) => {
  if (event.isComposing || event.shiftKey) return;
  if (suggestions.length && steerSuggestions(event.key)) return event.preventDefault();
  // A phone's keyboard has no Shift+Enter, so there Enter starts a new line.
  if (event.key === "Enter" && !matchMedia("(pointer: coarse)").matches) {
    event.preventDefault();
    composer.requestSubmit();
  }
});

box.value ||= sessionStorage.getItem(here) ?? "";
