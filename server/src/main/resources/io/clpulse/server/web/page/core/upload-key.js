/**
 * The Idempotency-Key of an upload: the same for the same labels and files. A page on plain HTTP has no crypto.subtle,
 * so this is a plain 64-bit hash. That is enough, since the server refuses a key that comes with other content.
 * @param {Record<string, string>} labels
 * @param {[name: string, file: File][]} parts
 */
export async function uploadKey(labels, parts) {
  const given = Object.entries(labels).filter(([, value]) => value);
  const outline = JSON.stringify([given.sort(), parts.map(([name, file]) => [name, file.size])]);
  const reader = new Blob([outline, ...parts.map(([, file]) => file)]).stream().getReader();
  let hash = [1, 2];
  try {
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) hash = mixed(hash, piece.value);
  } catch (cause) {
    throw new Error("A file cannot be read. Choose it again if it has changed.", { cause });
  }
  return `page-${hash.map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("")}`;
}

function mixed([low, high], bytes) {
  for (let at = 0; at < bytes.length; at++) {
    low = Math.imul(low ^ bytes[at], 0x9e3779b1);
    high = Math.imul(high ^ (low >>> 15), 0x85ebca6b);
    low ^= high >>> 13;
  }
  return [low, high];
}
