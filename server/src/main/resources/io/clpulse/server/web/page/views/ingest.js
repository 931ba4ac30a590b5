import { send, session, streamCommand } from "../core/api.js";
import { h, refill } from "../core/dom.js";
import { card, empty, heading, table } from "../parts/layout.js";
import { badge, runUrl } from "../parts/results.js";

const LABELS = ["suite", "device", "revision", "position", "job", "branch"];

/** These outlive a visit, so that the user can look at one run while the next file uploads. */
const labels = {};
const uploads = [];
const uploadList = h("div");
let queue = Promise.resolve();

/** Uploads one file after another, each as a run with the labels on the form. */
export function ingestFiles(files) {
  for (const file of files) {
    const upload = { name: file.name, state: "waiting" };
    const parameters = { ...labels, source: file.name, wait: true };
    const update = (changes) => {
      Object.assign(upload, changes);
      showUploads();
    };
    uploads.unshift(upload);
    queue = queue
      .then(() => {
        update({ state: "reading" });
        return send("POST", "/ingest", parameters, { body: file });
      })
      .then(
        (answer) => update({ state: answer.outcome, runId: answer.run_id }),
        (error) =>
          update({ state: error.run_id ? "incomplete" : "refused", error: error.message, runId: error.run_id }),
      );
  }
  showUploads();
}

function showUploads() {
  const columns = [
    ["State", (upload) => badge(upload.state), "tight"],
    ["File", (upload) => (upload.runId ? h("a", { href: runUrl(upload.runId) }, upload.name) : upload.name)],
    ["Problem", (upload) => upload.error],
  ];
  refill(uploadList, uploads.length > 0 && card("Uploads", table(columns, uploads)));
}

export function ingestView() {
  const about =
    "GoogleTest, Khronos CTS, piglit, deqp-runner, Arm Compute Library or JUnit output, plain or compressed.";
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
    chooser,
    uploadList,
    card("From a board", h("div.padded", h("p", "Verdicts appear while the test runs:"), h("pre", streamCommand()))),
  ];
}
