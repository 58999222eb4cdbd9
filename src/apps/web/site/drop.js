// Takes the files and folders that are dropped on the page, or chosen in a dialog.

/** @typedef {{path: string, file: Blob}} Dropped */

/** @param {FileSystemEntry} entry @returns {Promise<Dropped[]>} */
async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise((...ends) =>
      /** @type {FileSystemFileEntry} */ (entry).file(...ends),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} A folder is read in batches. */
    const batch = await new Promise((...ends) => reader.readEntries(...ends));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map(filesUnder))));
  }
}

/**
 * @param {HTMLInputElement[]} dialogs
 * @param {(files: Promise<Dropped[]>) => void} take
 */
export function onFiles(dialogs, take) {
  const named = (/** @type {File} */ file) => ({
    path: file.webkitRelativePath || file.name,
    file,
  });
  for (const dialog of dialogs) {
    dialog.onchange = () => {
      take(Promise.resolve([...(dialog.files ?? [])].map(named)));
      dialog.value = ""; // So that the same file can be chosen again.
    };
  }
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
    if (items.length === 0) return;
    event.preventDefault();
    const lists = items.map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesUnder(entry) : file ? [named(file)] : [];
    });
    take(Promise.all(lists).then((each) => each.flat()));
  });
}
