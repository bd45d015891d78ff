import {
  BallsRecord as Field,
  type BallsExports,
  ContactList,
} from '../../../build/generated/bindings.js';
import type { Storage } from '../../core/system/storage.js';
import type { BallContacts } from './types.js';

type Writable<T> = { -readonly [Name in keyof T]: T[Name] };

const COLUMNS = ['a', 'b', 'point', 'normal', 'force'] as const;
const FIELDS = [
  ContactList.a,
  ContactList.b,
  ContactList.point,
  ContactList.normal,
  ContactList.force,
];

const withRoomFor = (capacity: number, dim: number): Writable<BallContacts> => ({
  count: 0,
  a: new Int32Array(capacity),
  b: new Int32Array(capacity),
  point: new Float32Array(dim * capacity),
  normal: new Float32Array(dim * capacity),
  force: new Float32Array(capacity),
});

/** What touches now. It is found when it is asked for, so a step pays nothing for it. */
export class Contacts {
  readonly list: Writable<BallContacts>;
  /** Whether `list` is of the balls as they are. */
  isFresh = false;

  constructor(
    private readonly storage: Storage<BallsExports>,
    private readonly record: Uint32Array,
  ) {
    this.list = withRoomFor(0, 0);
  }

  /** The obstacles have been loaded. False if a ball has a value that is out of range. */
  refresh(call: string): boolean {
    const { list, record } = this;
    let count = record[Field.count >> 2] > 0 ? this.fill(call) : 0;
    if (count > list.a.length) {
      Object.assign(list, withRoomFor(Math.ceil(1.5 * count), record[Field.dim >> 2]));
      count = this.fill(call);
    }
    list.count = Math.max(count, 0);
    this.isFresh = count >= 0;
    return this.isFresh;
  }

  /** Returns how many contacts there are, whether or not there was room for them. */
  private fill(call: string): number {
    const { core, exports } = this.storage;
    const { list } = this;
    const request = core.borrow(ContactList.byteLength, call);
    core.words[(request + ContactList.capacity) >> 2] = list.a.length;
    const addresses = COLUMNS.map((name, column) => {
      const address = core.borrow(list[name].byteLength, call, false);
      core.words[(request + FIELDS[column]) >> 2] = address;
      return address;
    });
    const count = exports.ballsListContacts(this.record.byteOffset, request);
    if (count <= 0 || count > list.a.length) return count;
    COLUMNS.forEach((name, column) => {
      const array = list[name];
      const bytes = (array.byteLength / list.a.length) * count;
      new Uint8Array(array.buffer).set(new Uint8Array(core.buffer, addresses[column], bytes));
    });
    return count;
  }
}
