// What every page shares. Pages work without it.

const today = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const thisYear = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
const longAgo = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

function showLocally(time) {
  const moment = new Date(time.dateTime);
  const now = new Date();
  let format = moment.getFullYear() === now.getFullYear() ? thisYear : longAgo;
  if (moment.toDateString() === now.toDateString()) format = today;
  time.textContent = format.format(moment);
  time.title = moment.toLocaleString();
}

function addCopyButton(code) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "copy", textContent: "Copy" });
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  code.after(button);
}

function enhance(root) {
  root.querySelectorAll("time").forEach(showLocally);
  // Browsers offer the clipboard only over HTTPS and on localhost.
  if (navigator.clipboard) root.querySelectorAll(".prose pre > code:last-child").forEach(addCopyButton);
}

// On a phone the navigation scrolls sideways, and the current page could be out of sight.
const here = document.querySelector(".top nav [aria-current]");
if (here) here.parentElement.scrollLeft = here.offsetLeft + here.offsetWidth / 2 - innerWidth / 2;

enhance(document);
document.addEventListener("inserted", (event) => enhance(event.target));

// Nothing of a session outlasts it, however it ends. `session` is empty on a page that asks to sign in.

const { session } = document.body.dataset;

function leave() {
  sessionStorage.clear();
  document.body.replaceChildren();
  location.replace("/");
}

async function leaveIfEnded() {
  if (document.hidden) return;
  const response = await fetch("/session").catch(() => null);
  if (response?.status === 401) leave();
}

// Each step of the tab's history is marked too, since its address may hold what was searched for.
if (history.state?.session && session !== undefined && history.state.session !== session) leave();
else if (session !== undefined) {
  if (sessionStorage.getItem("session") !== session) sessionStorage.clear();
  const tabs = new BroadcastChannel("session");
  tabs.postMessage(session);
  if (session) {
    sessionStorage.setItem("session", session);
    history.replaceState({ session }, "");
    tabs.addEventListener("message", (event) => event.data !== session && leave());
    document.addEventListener("visibilitychange", leaveIfEnded);
    setInterval(leaveIfEnded, 60_000);
  }
}

// Some browsers keep a page for the back button even though it says no-store.
addEventListener("pagehide", (event) => event.persisted && document.body.replaceChildren());
addEventListener("pageshow", (event) => event.persisted && location.reload());
