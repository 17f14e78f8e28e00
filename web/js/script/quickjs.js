// QuickJS for the page and its workers: text in, text out. `crates/script` decides everything else.
//
// It calls the C functions of quickjs-wasi's wasm, because that package's own class can only be made
// asynchronously, and a script that has met a limit needs a new instance at once.

/** @typedef {{ module: WebAssembly.Module, prelude: string }} EngineFiles */

/**
 * An instance that runs the prelude. Of the system it gets only a clock, which the prelude keeps to itself.
 * @param {EngineFiles} files @param {number} memory @param {number} stack
 */
export function openEngine({ module, prelude }, memory, stack) {
  let [ticks, mostTicks, deadline] = [0, Infinity, Infinity];
  const host_interrupt = () => ++ticks > mostTicks || performance.now() > deadline;
  const idle = (/** @type {object} */ given) =>
    new Proxy({}, { get: (_, name) => Reflect.get(given, name) ?? (() => 0) });
  /** @param {number} _clock @param {bigint} _precision @param {number} address */
  const clock_time_get = (_clock, _precision, address) =>
    new DataView(c.memory.buffer).setBigUint64(address, BigInt(Date.now()) * 1_000_000n, true);
  const imports = {
    env: idle({ host_interrupt }),
    wasi_snapshot_preview1: idle({ clock_time_get }),
  };
  /** @type {any} */
  const c = new WebAssembly.Instance(module, imports).exports;
  c._initialize();
  c.qjs_init();
  c.qjs_set_memory_limit(memory);
  c.qjs_set_max_stack_size(stack);
  c.qjs_set_interrupt_handler(1);
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  const [word, nothing] = [c.wasm_malloc(4), c.qjs_get_undefined()];

  /** @param {string} text @param {(address: number, length: number) => number} use */
  function withText(text, use) {
    const address = c.wasm_malloc(3 * text.length + 1);
    const room = new Uint8Array(c.memory.buffer, address, 3 * text.length + 1);
    const { written } = encoder.encodeInto(text, room);
    room[written] = 0;
    const result = use(address, written);
    c.wasm_free(address);
    return result;
  }

  /** Frees a value, and gives it as text. @param {number} value */
  function take(value) {
    const address = c.qjs_get_string_len(value, word);
    const length = new DataView(c.memory.buffer).getUint32(word, true);
    const text = address ? decoder.decode(new Uint8Array(c.memory.buffer, address, length)) : '';
    c.qjs_free_cstring(address);
    c.qjs_free_value(value);
    return text;
  }

  // A script can read this name in an error's stack, so it is the one that rquickjs gives.
  const serve = withText('eval_script', (name) =>
    withText(prelude, (code, length) => c.qjs_eval(code, length, name, 0)),
  );

  /** The ticks, and then `=` and the reply, or `!` and the error. @param {string} request @param {number} most @param {number} ms */
  return (request, most, ms) => {
    [ticks, mostTicks, deadline] = [0, most, performance.now() + ms];
    const argument = withText(request, c.qjs_new_string);
    new DataView(c.memory.buffer).setUint32(word, argument, true);
    const reply = c.qjs_call(serve, nothing, 1, word);
    c.qjs_free_value(argument);
    if (!c.qjs_is_exception(reply)) return `${ticks} =${take(reply)}`;
    c.qjs_free_value(reply);
    const error = c.qjs_get_exception();
    const trace = withText('stack', (name) => c.qjs_get_prop_string(error, name));
    return `${ticks} !${take(error)}\n${take(trace)}`;
  };
}
