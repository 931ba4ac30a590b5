/** What the visitor may do. */
export const session = { access: "none", token_required: false };

/** A path with those of the parameters that have a value. */
export function withQuery(path, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null && value !== ""));
  return query.size > 0 ? `${path}?${query}` : path;
}

export function apiUrl(path, parameters) {
  return withQuery(`/api/v1${path}`, parameters);
}

export function get(path, parameters, signal) {
  return send("GET", path, parameters, { signal });
}

/** Resolves to the answer's JSON, or rejects with the reason and the status, which is 0 if no answer came. */
export async function send(method, path, parameters, options = {}) {
  const request = new Request(apiUrl(path, parameters), { method, ...options });
  const response = await fetch(request).catch((cause) => {
    throw failure(0, "The server cannot be reached.", cause);
  });
  const text = await response.text().catch((cause) => {
    throw failure(0, "The connection broke in the middle of the answer.", cause);
  });
  return answerOf(response.status, text);
}

/** Posts a body, telling the fraction that has gone. Only XMLHttpRequest tells that. */
export function upload(path, parameters, body, key, onProgress) {
  const request = new XMLHttpRequest();
  request.open("POST", apiUrl(path, parameters));
  request.setRequestHeader("Idempotency-Key", key);
  request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
  const ended = new Promise((resolve) => request.addEventListener("loadend", resolve));
  request.send(body);
  return ended.then(async () => {
    if (request.status === 0) {
      await get("/session");
      throw failure(0, "The upload broke off, though the server answers. The file may have changed, or be too large.");
    }
    const answer = answerOf(request.status, request.responseText);
    return { answer, replayed: request.getResponseHeader("Idempotent-Replayed") !== null };
  });
}

const failure = (status, message, cause) => Object.assign(new Error(message, { cause }), { status });

function answerOf(status, text) {
  if (status === 401 && session.access !== "none") location.reload();
  let answer;
  try {
    answer = JSON.parse(text);
  } catch (cause) {
    throw failure(
      status,
      `Something other than clpulse answered, with HTTP ${status}. A proxy may be in the way.`,
      cause,
    );
  }
  if (status >= 400 || answer.error) throw Object.assign(failure(status, answer.error ?? `HTTP ${status}`), answer);
  return answer;
}

/** How to run a command's tests for this server, wherever its data folder is. */
export function command(words) {
  const [name, ...rest] = words.split(" ");
  const token = session.token_required ? "CLPULSE_TOKEN=$TOKEN " : "";
  return [`${token}clpulse`, name, "--server", location.origin, ...rest].join(" ");
}

/** How to send this server a test's output while it runs. */
export function streamCommand() {
  const token = session.token_required ? ' -H "Authorization: Bearer $TOKEN"' : "";
  return `./my_test 2>&1 | curl -T - -X POST${token} \\\n  '${location.origin}${apiUrl("/ingest", { suite: "my_test" })}'`;
}
