/** Turns a dropped or chosen folder into a tar, which the server reads as it would the folder. */

const BLOCK = 512;
const encoder = new TextEncoder();

/** The files of a drop, with each folder as one. Call it in the drop's own event, after which its items are gone. */
export function droppedFiles(dataTransfer) {
  return [...dataTransfer.items]
    .filter((item) => item.kind === "file")
    .map((item) => {
      const entry = item.webkitGetAsEntry();
      const file = item.getAsFile();
      return { name: file.name, content: async () => (entry?.isDirectory ? tar(await membersOf(entry)) : file) };
    });
}

/** The files of a chooser. Those of a folder are one. */
export function chosenFiles(files) {
  const path = files[0]?.webkitRelativePath;
  if (!path) return files.map((file) => ({ name: file.name, content: async () => file }));
  return [{ name: path.split("/")[0], content: async () => tar(files.map((file) => [file.webkitRelativePath, file])) }];
}

async function membersOf(entry) {
  const call = (target, method) => new Promise((resolve, reject) => target[method](resolve, reject));
  if (entry.isFile) return [[entry.fullPath.slice(1), await call(entry, "file")]];
  const reader = entry.createReader();
  const members = [];
  for (let some = await call(reader, "readEntries"); some.length > 0; some = await call(reader, "readEntries")) {
    for (const child of some) members.push(await membersOf(child));
  }
  return members.flat();
}

/** @param {[path: string, file: Blob][]} members */
function tar(members) {
  const parts = members
    .toSorted(([one], [other]) => (one < other ? -1 : 1))
    .flatMap(([path, file]) => [...member("L", new Blob([path, "\0"])), ...member("0", file)]);
  return new Blob([...parts, new Uint8Array(2 * BLOCK)]);
}

/** Each name is a GNU long name, of type L, so that none is too long. */
function member(type, content) {
  const header = new Uint8Array(BLOCK);
  const put = (at, text) => header.set(encoder.encode(text), at);
  const octal = (number, digits) => number.toString(8).padStart(digits, "0");
  put(0, "././@LongLink");
  put(100, ["0000644", "0000000", "0000000", octal(content.size, 11), octal(0, 11), `        ${type}`].join("\0"));
  put(257, "ustar  ");
  put(
    148,
    `${octal(
      header.reduce((total, byte) => total + byte),
      6,
    )}\0`,
  );
  return [header, content, new Uint8Array((BLOCK - (content.size % BLOCK)) % BLOCK)];
}
