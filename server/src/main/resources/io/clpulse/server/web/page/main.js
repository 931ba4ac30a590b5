import { get, send, session, withQuery } from "./core/api.js";
import { fill, h, throttled } from "./core/dom.js";
import { droppedFiles } from "./core/folder.js";
import { templates } from "./core/links.js";
import { follow, news } from "./core/live.js";
import { navigate, startRouter } from "./core/router.js";
import { problem } from "./parts/layout.js";
import { alertView } from "./views/alert.js";
import { alertsView } from "./views/alerts.js";
import { buildView } from "./views/build.js";
import { diffView } from "./views/diff.js";
import { flakyView } from "./views/flaky.js";
import { ingestFiles, ingestView } from "./views/ingest.js";
import { kernelView } from "./views/kernel.js";
import { overviewView } from "./views/overview.js";
import { runView } from "./views/run.js";
import { runsView } from "./views/runs.js";
import { searchView } from "./views/search.js";
import { signInView } from "./views/sign-in.js";
import { testView } from "./views/test.js";
import { testLanesView } from "./views/test-lanes.js";
import { trendsView } from "./views/trends.js";

const RETRY_MS = 3000;
const ROUTES = [
  [/^\/$/, overviewView],
  [/^\/build$/, buildView],
  [/^\/test$/, testLanesView],
  [/^\/kernel$/, kernelView],
  [/^\/search$/, searchView],
  [/^\/runs$/, runsView],
  [/^\/runs\/([^/]+)\/test$/, testView],
  [/^\/runs\/([^/]+)(?:\/(iterations|kernels|launches|evidence|facts|log))?$/, runView],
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
  const { total } = await get("/alert-entries", { state: "open", limit: 1 });
  const count = document.getElementById("alert-count");
  count.textContent = total > 99 ? "99+" : total;
  count.hidden = total === 0;
}

function acceptDrops() {
  const cover = document.getElementById("drop-cover");
  document.addEventListener("dragover", (event) => {
    if (event.dataTransfer.types.includes("Files")) {
      event.preventDefault();
      cover.hidden = session.access !== "write";
      if (cover.hidden) event.dataTransfer.dropEffect = "none";
    }
  });
  cover.addEventListener("dragleave", () => {
    cover.hidden = true;
  });
  document.addEventListener("drop", (event) => {
    cover.hidden = true;
    if (event.dataTransfer.files.length > 0) {
      event.preventDefault();
      if (session.access !== "write") return;
      ingestFiles(droppedFiles(event.dataTransfer));
      if (location.pathname !== "/ingest") navigate("/ingest");
    }
  });
}

/** A slash leads to the view's own search box if it has one, and Ctrl-K always to the one for everything. */
function offerSearch() {
  const form = document.getElementById("search");
  form.hidden = false;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    navigate(withQuery("/search", { search: form.elements.search.value.trim() }));
    form.reset();
  });
  document.addEventListener("keydown", (event) => {
    const slash = event.key === "/" && !event.target.matches("input, select, textarea");
    if (slash || (event.key === "k" && (event.ctrlKey || event.metaKey))) {
      event.preventDefault();
      ((slash && document.querySelector("main input[type=search]")) || form.elements.search).focus();
    }
  });
}

function offerSignOut() {
  const button = document.getElementById("sign-out");
  button.hidden = !session.token_required;
  const complain = (error) =>
    fill(document.getElementById("trouble"), problem(new Error(`You are still signed in. ${error.message}`)));
  button.addEventListener("click", () => send("DELETE", "/session").then(() => location.reload(), complain));
}

/** Asks until the server answers, and says meanwhile why nothing shows. */
async function start() {
  try {
    Object.assign(session, await get("/session"));
    if (session.access !== "none") Object.assign(templates, await get("/links"));
  } catch (error) {
    fill(document.getElementById("view"), [h("h1", "Waiting for the server"), problem(error)]);
    setTimeout(start, RETRY_MS);
    return;
  }
  if (session.access === "none") {
    startRouter([[/^/, signInView]]);
    return;
  }
  startRouter(ROUTES);
  const tell = (type) => (data) => news.dispatchEvent(new CustomEvent(type, { detail: data }));
  follow("/events", {}, { run: tell("run"), alert: tell("alert"), judged: tell("judged") }, null, showConnection);
  // The regions say what went wrong, and the count stays as it was.
  const recount = throttled(() => Promise.allSettled([countAlerts()]), 1000);
  news.addEventListener("refresh", recount);
  recount();
  acceptDrops();
  offerSearch();
  offerSignOut();
}

setUpTheme();
start();
