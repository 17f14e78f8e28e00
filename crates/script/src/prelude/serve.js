// Answers Rust's requests, which `call.rs` describes. Nothing is kept from one call to the next.

/** Gives the function that takes a request and returns its reply. */
function start() {
  Object.assign(Error, { stackTraceLimit: 64 });
  lockDown({
    console: CONSOLE,
    structuredClone: copyOf,
    $screen: screen,
    $watch: watch,
    $lap: lap,
  });
  harden(METHODS, new Set(), () => true);
  return serve;
}

/** @param {string} text */
function serve(text) {
  const request = parse(text);
  // QuickJS places an interruption at the statement before a loop, so the loop's own line is better.
  if (request[0] === 'aftermath') return `${hasDrawn ? 1 : 0}\t${laps > 1000 ? lapLine : ''}`;
  fault = null;
  effects = '';
  hasDrawn = false;
  effectCount = items = caller = laps = 0;
  if (request[0] === 'spin') for (;;);
  let reply = '';
  try {
    reply = request[0] === 'load' ? load(request[1]) : handle(request);
  } catch (error) {
    items = 0;
    fault ??= faultOf(error);
  }
  const head = `${items | 0}\t${hasDrawn ? 1 : 0}\n`;
  if (!fault) return `${head}=${reply}${effects}`;
  const failure = `${head}!${stringify(fault)}${effects.length > LONGEST_EFFECTS ? '' : effects}`;
  [fault, items, caller] = [null, 0, 0];
  // A variable may have changed.
  if (scope?.isReusable) scope = freshScope();
  return failure;
}

/** @param {string} source */
function load(source) {
  items = -Infinity;
  openScope(source);
  items = 0;
  scope = freshScope();
  items = -Infinity;
  const description = stringify(describeScope());
  items = 0;
  return description;
}

/** @param {any[]} request */
function handle(request) {
  if (!scope.isReusable) scope = freshScope();
  if (request[1]) {
    /** @type {object[]} */
    const met = [];
    for (let place = 6; place < request.length; place++)
      request[place] = untagged(request[place], met);
  }
  const id = request[3];
  const peers = request[4];
  const node = { __proto__: METHODS, id, peers, disk: request[6], state: request[7] };
  preventExtensions(node);
  isTraced = request[2];
  caller = id;
  clusterSize = peers.length + 1;
  chance = request[5];
  scope.algorithm[request[0]](node, request[8], request[9]);
  checkScope();
  if (node.id !== id || node.peers !== peers)
    refuse('fixed', { name: node.id !== id ? 'node.id' : 'node.peers' });
  return encodedNode(node.disk, node.state);
}
