import { send, session } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { laneName, revisionOf } from "../core/format.js";
import { navigate } from "../core/router.js";
import { positionProblem } from "../parts/labels.js";
import { facts, problem } from "../parts/layout.js";
import { runUrl } from "../parts/results.js";

const LABELS = ["suite", "device", "revision", "position", "branch", "job", "base"];

export function amendButtons(run) {
  const button = (label, open) => h("button", { type: "button", onclick: () => open(run) }, label);
  return session.access === "write" && run.settled && [button("Relabel", relabel), button("Remove", remove)];
}

/** Gives the function that shows a step. A step's action may throw, or show the next. */
function openDialog(title) {
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() });
  document.body.append(dialog);
  addEventListener("popstate", () => dialog.close(), { once: true });
  return (content, label, action) => {
    const outcome = h("div", { role: "status" });
    const confirm = h("button.primary", label);
    const onsubmit = async (event) => {
      event.preventDefault();
      confirm.disabled = true;
      fill(outcome, h("p.muted", "Working…"));
      try {
        await action(() => dialog.close());
      } catch (error) {
        confirm.disabled = false;
        fill(outcome, problem(error));
      }
    };
    const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
    fill(dialog, h("form", { onsubmit }, h("h2", title), content, outcome, h("div.pager", cancel, confirm)));
    if (!dialog.open) dialog.showModal();
    (dialog.querySelector("input") ?? cancel).focus();
  };
}

function remove(run) {
  const warning = `${laneName(run)}, ${revisionOf(run)} leaves every view, history and its alerts, and its lane is judged again. This cannot be undone.`;
  openDialog("Remove this run?")(h("p", warning), "Remove the run", async (close) => {
    await send("DELETE", runUrl(run.run_id));
    close();
    navigate("/runs");
  });
}

function relabel(run) {
  const step = openDialog("Relabel this run");
  const inputs = LABELS.map((name) => h("input", { name, value: run[name] }));
  const fields = h(
    "div.fields",
    inputs.map((input) => h("label", input.name, input)),
  );
  step(fields, "Review", () => {
    const changes = inputs
      .map(({ name, value }) => [name, value.trim()])
      .filter(([name, value]) => value !== String(run[name] ?? ""));
    const wrong = changes.length === 0 ? "No label differs." : positionProblem(Object.fromEntries(changes).position);
    if (wrong) throw new Error(wrong);
    const cleared = changes.filter(([, value]) => value === "").map(([name]) => name);
    const review = [
      facts(changes.map(([name, value]) => [name, `${run[name] ?? "none"} → ${value || "none"}`])),
      h("p", "Its lanes are judged again, so alerts may open or be withdrawn."),
    ];
    step(review, "Relabel the run", async (close) => {
      await send("POST", `${runUrl(run.run_id)}/relabel`, { ...Object.fromEntries(changes), clear: cleared.join() });
      close();
      navigate(location.href);
    });
  });
}
