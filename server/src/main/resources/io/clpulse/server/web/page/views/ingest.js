import { exchange, session, streamCommand } from "../core/api.js";
import { h, refill } from "../core/dom.js";
import { uploadKey } from "../core/upload-key.js";
import { card, empty, heading, table } from "../parts/layout.js";
import { badge, runUrl } from "../parts/results.js";

const LABELS = ["suite", "device", "revision", "position", "job", "branch"];
const EXPECTATIONS = ["baseline", "flakes", "skips"];

/** These outlive a visit, so that the user can look at one run while the next file uploads. */
const labels = {};
const expectations = {};
const uploads = [];
const uploadList = h("div");
let queue = Promise.resolve();

/** Uploads one file after another, with the labels and expectation files on the form. Each log becomes a run. */
export function ingestFiles(files) {
  for (const file of files) {
    const upload = { name: file.name, state: "waiting" };
    const parameters = { ...labels, source: file.name };
    const lists = EXPECTATIONS.flatMap((kind) => (expectations[kind] ?? []).map((list) => [kind, list]));
    const update = (changes) => {
      Object.assign(upload, changes);
      showUploads();
    };
    uploads.unshift(upload);
    queue = queue
      .then(() => {
        update({ state: "reading" });
        return post(parameters, [...lists, ["log", file]]);
      })
      .then(update, (error) =>
        update({
          state: error.run_id ? "incomplete" : "refused",
          note: error.message,
          runId: error.run_id,
          members: membersOf(error, file.name),
        }),
      );
  }
  showUploads();
}

async function post(parameters, parts) {
  const body = new FormData();
  for (const [name, file] of parts) body.append(name, file);
  const options = { body, headers: { "Idempotency-Key": await uploadKey(parameters, parts) } };
  const { answer, headers } = await exchange("POST", "/ingest", { ...parameters, wait: true }, options);
  return {
    state: answer.outcome,
    runId: answer.run_id,
    note: headers.has("Idempotent-Replayed") && "Stored before, so nothing was added",
    members: membersOf(answer, parameters.source),
  };
}

/** What became of each file in a zip or tar. A refusal may tell that too. */
function membersOf({ runs = [], passed_over: passedOver = [] }, source) {
  return [
    ...runs
      .filter((run) => run.source !== source)
      .map((run) => ({ name: run.source, state: run.outcome, runId: run.run_id })),
    ...passedOver.map((member) => ({ name: member.name, state: "passed_over", note: member.reason })),
  ];
}

function showUploads() {
  const columns = [
    ["State", (upload) => badge(upload.state), "tight"],
    ["File", (upload) => (upload.runId ? h("a", { href: runUrl(upload.runId) }, upload.name) : upload.name)],
    ["Note", (upload) => upload.note],
  ];
  const rows = uploads.flatMap((upload) => [upload, ...(upload.members ?? [])]);
  refill(uploadList, rows.length > 0 && card("Uploads", table(columns, rows)));
}

function expectationField(kind) {
  const input = h("input", { name: kind, type: "file", multiple: true });
  const chosen = new DataTransfer();
  for (const file of expectations[kind] ?? []) chosen.items.add(file);
  input.files = chosen.files;
  input.addEventListener("change", () => {
    expectations[kind] = [...input.files];
  });
  return h("label", kind, input);
}

function expectationCard() {
  const fields = h("div.fields", EXPECTATIONS.map(expectationField));
  const onclick = () => {
    for (const kind of EXPECTATIONS) expectations[kind] = [];
    refill(fields, EXPECTATIONS.map(expectationField));
  };
  return card("Expectation files", fields, h("button", { type: "button", onclick }, "Clear"));
}

export function ingestView() {
  const about =
    "GoogleTest, Khronos CTS, piglit, deqp-runner, Arm Compute Library or JUnit output, plain, compressed or in a zip or tar.";
  if (session.access !== "write") {
    return [
      heading("Ingest", about),
      card(null, empty("This token may only read", "Sign out, then sign in with the write token.")),
    ];
  }
  const field = (name) => {
    const oninput = (event) => {
      labels[name] = event.target.value.trim();
    };
    const type = name === "position" ? "number" : "text";
    return h("label", name, h("input", { name, type, value: labels[name], oninput }));
  };
  const onchange = (event) => {
    ingestFiles([...event.target.files]);
    event.target.value = "";
  };
  const chooser = h(
    "label.drop-zone",
    h("strong", "Drop files anywhere on the page, or choose them"),
    h("input", { type: "file", multiple: true, onchange }),
  );

  showUploads();
  return [
    heading("Ingest", about),
    card("Labels", h("div.fields", LABELS.map(field)), h("span.muted", "Optional; they override what the file says")),
    expectationCard(),
    chooser,
    uploadList,
    card("From a board", h("div.padded", h("p", "Verdicts appear while the test runs:"), h("pre", streamCommand()))),
  ];
}
