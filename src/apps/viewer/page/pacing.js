// Keeps slow work from piling up.

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Returns a function that runs `job`. Calls that come while it runs make one more run between them,
 * so a drag never queues requests that are already stale.
 * @param {() => Promise<void>} job
 */
export function latestOnly(job) {
  let wanted = false;
  /** @type {Promise<void> | undefined} */
  let running;
  const run = async () => {
    try {
      await null; // Changes that are made together are drawn together.
      while (wanted) {
        wanted = false;
        await job();
      }
    } finally {
      running = undefined;
    }
  };
  return () => {
    wanted = true;
    return (running ??= run());
  };
}
