import { session, streamCommand } from "../core/api.js";
import { fill, h, refill } from "../core/dom.js";
import { chosenFiles } from "../core/folder.js";
import { plural } from "../core/format.js";
import { positionProblem } from "../parts/labels.js";
import { card, empty, heading, problem } from "../parts/layout.js";
import { dropHeld, heldCount, hold, sendHeld, showUploads, uploadList } from "./uploads.js";

const LABELS = ["suite", "device", "revision", "position", "job", "branch"];
const EXPECTATIONS = ["baseline", "flakes", "skips"];

/** These outlive a visit, for the next file. */
const labels = {};
const expectations = {};
const question = h("div");

const lists = () => EXPECTATIONS.flatMap((kind) => (expectations[kind] ?? []).map((list) => [kind, list]));

/** Each log becomes a run. Labels and expectation files apply only once the user has the form in sight. */
export function ingestFiles(files) {
  const unseen = location.pathname !== "/ingest" && (Object.values(labels).some(Boolean) || lists().length > 0);
  hold(files);
  if (!unseen && !positionProblem(labels.position)) sendHeld({ ...labels }, lists());
  showQuestion();
}

function showQuestion() {
  const wrong = positionProblem(labels.position);
  const button = (label, action, disabled) => {
    const onclick = () => {
      action();
      showQuestion();
    };
    return h("button", { type: "button", disabled, onclick }, label);
  };
  fill(question, [
    wrong && problem(new Error(wrong)),
    heldCount() > 0 &&
      card(
        null,
        h(
          "div.padded.actions",
          h(
            "strong",
            `${plural(heldCount(), "file waits", "files wait")}. Do the labels and expectation files below apply?`,
          ),
          button("Send with them", () => sendHeld({ ...labels }, lists()), Boolean(wrong)),
          button("Send without them", () => sendHeld({}, [])),
          button("Do not send", dropHeld),
        ),
      ),
  ]);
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
      showQuestion();
    };
    return h("label", name, h("input", { name, value: labels[name], oninput }));
  };
  const onchange = (event) => {
    ingestFiles(chosenFiles([...event.target.files]));
    event.target.value = "";
  };
  const chooser = h(
    "div.drop-zone",
    h("strong", "Drop files or folders anywhere on the page"),
    h("label", "Or choose files ", h("input", { type: "file", multiple: true, onchange })),
    h("label", "Or choose a folder ", h("input", { type: "file", webkitdirectory: true, onchange })),
  );

  showUploads();
  return [
    heading("Ingest", about),
    question,
    card("Labels", h("div.fields", LABELS.map(field)), h("span.muted", "Optional; they override what the file says")),
    expectationCard(),
    chooser,
    uploadList,
    card(
      "From a board",
      h("div.padded", h("p", "Verdicts appear while the test runs:"), h("pre", { tabindex: 0 }, streamCommand())),
    ),
  ];
}
