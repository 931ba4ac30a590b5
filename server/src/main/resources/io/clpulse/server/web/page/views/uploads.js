import { upload as post } from "../core/api.js";
import { h, refill } from "../core/dom.js";
import { percent, plural } from "../core/format.js";
import { uploadKey } from "../core/upload-key.js";
import { card, table } from "../parts/layout.js";
import { badge, countsText, runUrl } from "../parts/results.js";

const UNDER_WAY = ["held", "waiting", "sending"];

/** These outlive a visit, so that the user can look at one run while the next file uploads. */
const uploads = JSON.parse(sessionStorage.getItem("unsent") ?? "[]").map((name) => ({
  name,
  state: "not_sent",
  note: "The page was left before the server answered. Drop it again; it is stored once.",
}));
export const uploadList = h("div");
let queue = Promise.resolve();

const underWay = () => uploads.filter((upload) => UNDER_WAY.includes(upload.state));

addEventListener("beforeunload", (event) => underWay().length > 0 && event.preventDefault());
addEventListener("pagehide", () =>
  sessionStorage.setItem("unsent", JSON.stringify(underWay().map(({ name }) => name))),
);

/** Lists files that wait for the user's word. @param {{name: string, content: () => Promise<Blob>}[]} files */
export function hold(files) {
  uploads.unshift(...files.map((file) => ({ ...file, state: "held" })));
  showUploads();
}

export const heldCount = () => uploads.filter((upload) => upload.state === "held").length;

export function dropHeld() {
  uploads.splice(0, uploads.length, ...uploads.filter((upload) => upload.state !== "held"));
  showUploads();
}

/** Uploads the held files one after another. @param {[kind: string, file: File][]} lists the expectation files */
export function sendHeld(labels, lists) {
  for (const upload of uploads.filter(({ state }) => state === "held")) {
    const update = (changes) => {
      Object.assign(upload, { note: null }, changes);
      showUploads();
    };
    const refuse = (error) =>
      update({
        state: error.run_id ? "stored_in_part" : error.status >= 400 ? "refused" : "not_sent",
        note: error.message,
        run_id: error.run_id,
        members: membersOf(error, upload.name),
      });
    update({ state: "waiting" });
    queue = queue.then(() => send(upload, { ...labels, source: upload.name }, lists, update)).catch(refuse);
  }
}

async function send(upload, parameters, lists, update) {
  update({ state: "sending" });
  const parts = [...lists, ["log", await upload.content()]];
  const body = new FormData();
  for (const [name, file] of parts) body.append(name, file, file.name ?? upload.name);
  const progress = (fraction) => update({ note: fraction < 1 ? percent(fraction) : "Being read and judged" });
  const key = await uploadKey(parameters, parts);
  const { answer, replayed } = await post("/ingest", { ...parameters, wait: true }, body, key, progress);
  update({
    ...stored(answer),
    note: replayed && "Stored before, so nothing was added",
    members: membersOf(answer, upload.name),
  });
}

const stored = ({ run_id, format, outcome, test_counts }) => ({
  state: "stored",
  run_id,
  format,
  outcome,
  test_counts,
});

/** What became of each file in a zip, tar or folder. A refusal may tell that too. */
function membersOf({ runs = [], passed_over: passedOver = [] }, source) {
  return [
    ...runs.filter((run) => run.source !== source).map((run) => ({ ...stored(run), name: run.source })),
    ...passedOver.map((member) => ({ name: member.name, state: "passed_over", note: member.reason })),
  ];
}

export function showUploads() {
  const state = ({ state: symbol }) =>
    ["refused", "not_sent"].includes(symbol) ? badge("fail", symbol.replace("_", " ")) : badge(symbol);
  const columns = [
    ["State", state, "tight"],
    ["File", (upload) => (upload.run_id ? h("a", { href: runUrl(upload.run_id) }, upload.name) : upload.name), "name"],
    ["Format", (upload) => upload.format],
    [
      "Verdicts",
      (upload) =>
        upload.test_counts && [countsText(upload.test_counts), upload.outcome === "incomplete" && badge("incomplete")],
    ],
    ["Note", (upload) => upload.note],
  ];
  const rows = uploads.flatMap((upload) => [upload, ...(upload.members ?? [])]);
  const left = underWay().length;
  const progress =
    left > 0 && h("span.muted", { role: "status" }, `${plural(left, "file")} to go; keep this page open`);
  refill(uploadList, rows.length > 0 && card("Uploads", table(columns, rows), progress));
}
