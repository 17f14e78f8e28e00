// What `crates/wasm/src/script.rs` gives the page. Lines and columns count from 1.

export interface Fault {
  line: number | null;
  column: number | null;
  message: string;
}

/** Each key of a node's data, with its value as JavaScript would write it. */
export interface Memory {
  state: Record<string, string>;
  disk: Record<string, string>;
}

export interface Effect {
  /** A method of `node`, or `log` for `console.log`. */
  call: string;
  line: number | null;
  /** Its arguments. */
  text: string;
}

export interface Step {
  node: number;
  handler: string;
  line: number | null;
  before: Memory;
  after: Memory;
  effects: Effect[];
}
