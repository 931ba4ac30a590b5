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

/** Resolves to the answer's JSON, or rejects with the server's own one-line reason. */
export async function send(method, path, parameters, options) {
  return (await exchange(method, path, parameters, options)).answer;
}

/** As send, with the answer's headers. */
export async function exchange(method, path, parameters, options = {}) {
  const response = await fetch(apiUrl(path, parameters), { method, ...options }).catch((cause) => {
    throw new Error("The server cannot be reached.", { cause });
  });
  if (response.status === 401 && session.access !== "none") location.reload();
  const answer = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok || answer.error) throw Object.assign(new Error(answer.error), answer);
  return { answer, headers: response.headers };
}

/** How to send this server a test's output while it runs. */
export function streamCommand() {
  const token = session.token_required ? ' -H "Authorization: Bearer $TOKEN"' : "";
  return `./my_test 2>&1 | curl -T - -X POST${token} \\\n  '${location.origin}${apiUrl("/ingest", { suite: "my_test" })}'`;
}
