// A run's starting state as cells, and the edits that change one.

/**
 * @typedef {import('../core').StartField} Field
 * @typedef {{ ballot: string, value?: string }} Proposal
 *
 * @typedef {object} Place A cell.
 * @property {number} node Its row's ID.
 * @property {Field} [field] Without one, it is the row's name.
 * @property {number} [index] Where it stands in a log or among slots, from 1.
 */

/** @param {Field} field */
export const isList = ({ control }) => control.kind === 'log' || control.kind === 'proposals';

/** @param {string} ballot @returns {[round: number, proposer: number]} */
export function partsOf(ballot) {
  const [round, proposer] = ballot.split('.').map(Number);
  return [round, proposer];
}

export class StartingState {
  /** @param {import('../shell/session.js').Session} session */
  constructor(session) {
    const { fields, nodes, shades, remark } = session.player.startingState();
    this.nodes = nodes;
    this.shades = shades;
    this.remark = remark;
    this.names = session.player.names();
    /** @type {Record<string, Record<string, any>>} */
    this.stated = JSON.parse(session.source).initial ?? {};
    this.flags = fields.filter(({ control }) => control.kind === 'flag').reverse();
    this.commit = fields.find(({ control }) => control.kind === 'commit');
    this.list = fields.find(isList);
    /** The fields that have one cell in each row. */
    this.singles = fields.filter((it) => ![...this.flags, this.commit, this.list].includes(it));
  }

  /** @param {number} node @returns {any[]} */
  listOf(node) {
    return this.list ? this.nodes[node - 1][this.list.key] : [];
  }

  /** What a cell holds, or `null`. @param {Place} place */
  at({ node, field, index }) {
    if (!field) return null;
    return (index ? this.listOf(node)[index - 1] : this.nodes[node - 1][field.key]) ?? null;
  }

  /** @param {Place} place */
  isCommitted({ node, index }) {
    return Boolean(index && this.commit && index <= this.nodes[node - 1][this.commit.key]);
  }

  /** The term, epoch or round that a cell shows, if it shows one. @param {Place} place @returns {number | undefined} */
  numberAt(place) {
    const value = this.at(place);
    if (value === null || typeof value === 'number') return value ?? undefined;
    return partsOf(value.ballot ?? value)[0];
  }

  /** What a cell would hold with another number. @param {Place} place @param {number} number */
  withNumber(place, number) {
    const value = this.at(place) ?? this.suggestion(place);
    if (typeof value === 'number') return number;
    const ballot = `${number}.${partsOf(value.ballot ?? value)[1]}`;
    return value.ballot ? { ...value, ballot } : ballot;
  }

  /** What an empty cell is most likely to be given: what a neighbour has there. @param {Place} place */
  suggestion(place) {
    const { node, field, index = 1 } = place;
    const kind = field?.control.kind;
    const others = this.nodes.map((_, row) => this.at({ ...place, node: row + 1 }));
    if (kind === 'log') {
      const last = this.listOf(node).at(-1) ?? 1;
      return others.find((term) => term >= last) ?? last;
    }
    if (kind === 'node') return node;
    const promised = this.singles.find(({ control }) => control.kind === 'ballot');
    const ballot = this.at({ node, field: promised }) ?? `1.${node}`;
    const value = String.fromCharCode(65 + ((index - 1) % 26));
    return others.find(Boolean) ?? (kind === 'ballot' ? ballot : { ballot, value });
  }

  /** The patch that puts a value in a cell, or with `null` empties it. @param {Place} place @param {unknown} value */
  put({ node, field, index }, value) {
    if (!field) return {};
    if (!index) return this.patch(node, { [field.key]: value });
    const list = [...this.listOf(node)];
    // A log closes up, but a slot stays where it is.
    if (value === null && field.control.kind === 'log') list.splice(index - 1, 1);
    else list[index - 1] = value;
    while (list.length > 0 && !list.at(-1)) list.pop();
    /** @type {Record<string, unknown>} */
    const changes = { [field.key]: list.length > 0 ? list : null };
    const committed = this.commit && this.stated[node]?.[this.commit.key];
    if (this.commit && value === null && committed >= index)
      changes[this.commit.key] = (field.control.kind === 'log' ? committed : index) - 1 || null;
    return this.patch(node, changes);
  }

  /** The patch that changes a node's keys, and leaves no empty entry behind. @param {number} node @param {Record<string, unknown>} changes */
  patch(node, changes) {
    const isLeft = Object.values({ ...this.stated[node], ...changes }).some((it) => it !== null);
    return { initial: { [node]: isLeft ? changes : null } };
  }
}
