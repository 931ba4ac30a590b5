import { get, send, session } from "./core/api.js";
import { throttled } from "./core/dom.js";
import { follow, news } from "./core/live.js";
import { navigate, startRouter } from "./core/router.js";
import { alertsView, alertView } from "./views/alerts.js";
import { diffView } from "./views/diff.js";
import { flakyView } from "./views/flaky.js";
import { ingestFiles, ingestView } from "./views/ingest.js";
import { overviewView } from "./views/overview.js";
import { runView } from "./views/run.js";
import { runsView } from "./views/runs.js";
import { signInView } from "./views/sign-in.js";
import { testView } from "./views/test.js";
import { trendsView } from "./views/trends.js";

const ROUTES = [
  [/^\/$/, overviewView],
  [/^\/runs$/, runsView],
  [/^\/runs\/([^/]+)\/test$/, testView],
  [/^\/runs\/([^/]+)(?:\/(iterations|kernels|facts|log))?$/, runView],
  [/^\/alerts$/, alertsView],
  [/^\/alerts\/([^/]+)$/, alertView],
  [/^\/flaky$/, flakyView],
  [/^\/trends$/, trendsView],
  [/^\/diff$/, diffView],
  [/^\/ingest$/, ingestView],
];

function setUpTheme() {
  const choice = document.getElementById("theme");
  const apply = () => {
    document.documentElement.dataset.theme = choice.value;
    news.dispatchEvent(new Event("theme"));
  };
  choice.value = localStorage.getItem("theme") ?? "system";
  choice.addEventListener("change", () => {
    localStorage.setItem("theme", choice.value);
    apply();
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", apply);
  apply();
}

function showConnection(connected) {
  const label = document.getElementById("connection");
  label.textContent = connected ? "Live" : "Offline: what you see may be old";
  label.className = connected ? "connected" : "disconnected";
}

async function countAlerts() {
  const page = await get("/alerts", { state: "open", limit: 99 });
  const count = document.getElementById("alert-count");
  count.textContent = page.next_offset ? "99+" : page.items.length;
  count.hidden = page.items.length === 0;
}

function acceptDrops() {
  const cover = document.getElementById("drop-cover");
  document.addEventListener("dragover", (event) => {
    if (event.dataTransfer.types.includes("Files")) {
      event.preventDefault();
      cover.hidden = false;
    }
  });
  cover.addEventListener("dragleave", () => {
    cover.hidden = true;
  });
  document.addEventListener("drop", (event) => {
    cover.hidden = true;
    if (event.dataTransfer.files.length > 0) {
      event.preventDefault();
      ingestFiles([...event.dataTransfer.files]);
      if (location.pathname !== "/ingest") navigate("/ingest");
    }
  });
}

function focusSearchOnSlash() {
  document.addEventListener("keydown", (event) => {
    const search = document.querySelector("input[type=search]");
    if (event.key === "/" && search && !event.target.matches("input, select, textarea")) {
      event.preventDefault();
      search.focus();
    }
  });
}

function offerSignOut() {
  const button = document.getElementById("sign-out");
  button.hidden = !session.token_required;
  button.addEventListener("click", async () => {
    await send("DELETE", "/session");
    location.reload();
  });
}

setUpTheme();
Object.assign(session, await get("/session"));
if (session.access === "none") {
  startRouter([[/^/, signInView]]);
} else {
  startRouter(ROUTES);
  const tell = (type) => (data) => news.dispatchEvent(new CustomEvent(type, { detail: data }));
  follow("/events", {}, { run: tell("run"), alert: tell("alert"), judged: tell("judged") }, null, showConnection);
  const recount = throttled(() => countAlerts().catch(() => showConnection(false)), 1000);
  news.addEventListener("refresh", recount);
  recount();
  acceptDrops();
  focusSearchOnSlash();
  offerSignOut();
}
