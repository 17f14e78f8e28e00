// Types for an algorithm that runs in Hustings. Put this file beside yours, and start yours with:
//
//   /** @import { Algorithm, Node } from './hustings.js' */
//
//   /** @type {Algorithm} */
//   export default { … };

/** Objects, arrays, Maps, Sets, strings and numbers: anything but functions and cycles. */
export type Data = Record<string, any>;

/** What nodes send each other. Its `type` is its kind on the stage and in reports. */
export interface Message extends Data {
  type: string;
}

/** A client's write, to be handed to `node.reply`. It can be kept in `state` or in a message. */
export type Request = number;

export type Role = 'leader' | 'follower' | 'candidate' | 'pre-candidate' | 'looking' | 'observer' | 'learner';

/** All that a handler can reach. */
export interface Node {
  /** This node's ID, from 1. */
  readonly id: number;
  /** The other nodes' IDs, ascending. */
  readonly peers: readonly number[];
  /** Plain data in memory, `{}` at first. A crash empties it. */
  state: Data;
  /** Plain data on disk, `{}` at first. It survives a crash. */
  disk: Data;
  /** Sends a copy of the message to one node. */
  send(to: number, message: Message): void;
  /** Sends a copy of the message to every other node. */
  broadcast(message: Message): void;
  /** Starts or restarts a timer. With a range, its length is drawn at random. */
  setTimer(name: string, ms: number | readonly number[]): void;
  /** Stops a timer, if it is running. */
  clearTimer(name: string): void;
  /** Says what this node believes. The checks then look for two leaders. */
  become(
    role: Role,
    belief?: { term?: number; leader?: number | null },
  ): void;
  /** Says that the value at this index of the log, counted from 1, is final. */
  commit(index: number, value: unknown): void;
  /** Tells the client that its write is safe. */
  reply(request: Request): void;
  /** Gives the reason for this step, for the narration. */
  say(text: string): void;
}

/** What a script exports by default. */
export interface Algorithm {
  /** The title above the stage. */
  name?: string;
  /** Runs when the node starts, and again at each restart. */
  onStart?(node: Node): void;
  /** Runs when a message arrives. */
  onMessage?(node: Node, from: number, message: Message): void;
  /** Runs when a timer ends. */
  onTimer?(node: Node, name: string): void;
  /** Runs when the `timeout` action makes the node suspect its leader. */
  onSuspect?(node: Node): void;
  /** Runs when a client asks the node to write a value. */
  onWrite?(node: Node, value: string, request: Request): void;
}
