import { send } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { card, heading, problem } from "../parts/layout.js";

export function signInView() {
  const token = h("input", { type: "password", required: true, autocomplete: "current-password", autofocus: true });
  const outcome = h("div");
  const onsubmit = (event) => {
    event.preventDefault();
    const typed = token.value.replace(/^[\s"'“”‘’„`]+|[\s"'“”‘’„`]+$/g, "");
    if (!/^[\w.~+/=-]+$/.test(typed)) {
      fill(outcome, problem(new Error("A token holds only letters, digits and ._~+/=-")));
      return;
    }
    send("POST", "/session", {}, { headers: { Authorization: `Bearer ${typed}` } }).then(
      () => location.reload(),
      (error) => fill(outcome, problem(error)),
    );
  };
  return [
    heading("Sign in", "The read token shows everything. The write token also ingests logs and handles alerts."),
    card(null, [h("form.fields", { onsubmit }, h("label", "Token", token), h("button.primary", "Sign in")), outcome]),
  ];
}
