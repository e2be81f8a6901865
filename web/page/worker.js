// @ts-check
// A shared page's worker, in which the WebAssembly module of `web/wasm/` thinks.

/**
 * @typedef {object} Module
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} reserve
 * @property {() => number} answer
 * @property {() => number} load
 * @property {() => number} call
 */

/** @param {Module} module @param {"load" | "call"} what @param {Uint8Array} message */
function send(module, what, message) {
  // The memory may grow in any call, so its buffer is looked up after each.
  const address = module.reserve(message.length) >>> 0;
  new Uint8Array(module.memory.buffer).set(message, address);
  const length = module[what]();
  const bytes = new Uint8Array(module.memory.buffer, module.answer() >>> 0, length);
  return JSON.parse(new TextDecoder().decode(bytes));
}

/** @param {ArrayBuffer[]} parts */
async function start([code, net]) {
  const module = /** @type {Module} */ ((await WebAssembly.instantiate(code)).instance.exports);
  const { error } = send(module, "load", new Uint8Array(net));
  if (error) throw new Error(error);
  return module;
}

/** The first message has the module and the net, and each later one a request. @type {Promise<Module> | undefined} */
let started;

addEventListener("message", async ({ data, ports: [port] }) => {
  try {
    const module = await (started ??= start(data));
    port?.postMessage(send(module, "call", new TextEncoder().encode(JSON.stringify(data))));
  } catch (error) {
    port?.postMessage({ error: `The player cannot run in this browser: ${error}` });
  }
});
