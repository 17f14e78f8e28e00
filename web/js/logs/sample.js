// A recording of three etcd members, one of which was cut off and came back.

import { fetchFile } from '../shell/site.js';

const NAMES = ['etcd1.log', 'etcd2.log', 'etcd3.log'];

export function sample() {
  const read = async (/** @type {string} */ name) =>
    new File([await (await fetchFile(`samples/${name}`)).blob()], name);
  return Promise.all(NAMES.map(read));
}
