// The part of marking that runs in a worker.

import { answersIn, encodingOf } from '../../hustings_worker.js';

/** Every answer in a file. @param {string} exercise @param {string} name @param {Uint8Array} bytes */
export function readAnswers(exercise, name, bytes) {
  return answersIn(exercise, name, new TextDecoder(encodingOf(bytes)).decode(bytes));
}
