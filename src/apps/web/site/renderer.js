// The page's end of worker.js.

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });

/**
 * The worker answers in order.
 * @type {{resolve: (result: any) => void, reject: (error: Error) => void}[]}
 */
const waiting = [];
/** @type {Error | undefined} */
let fatal;

worker.onmessage = (/** @type {MessageEvent} */ { data: { result, failure } }) => {
  const caller = waiting.shift();
  if (failure === undefined) caller?.resolve(result);
  else caller?.reject(new Error(failure));
};
worker.onerror = () => {
  fatal = new Error(
    "The renderer could not be loaded. Check your connection and reload the page. " +
      "It needs a browser from 2023 or later.",
  );
  for (const caller of waiting.splice(0)) caller.reject(fatal);
};

/**
 * Runs one of the worker's CALLS. A value that is an ArrayBuffer is given away.
 * @param {string} call @param {unknown[]} values @returns {Promise<any>}
 */
export const inWorker = (call, ...values) =>
  new Promise((resolve, reject) => {
    if (fatal) return reject(fatal);
    waiting.push({ resolve, reject });
    const transfer = values.filter((value) => value instanceof ArrayBuffer);
    worker.postMessage({ call, values }, { transfer });
  });
