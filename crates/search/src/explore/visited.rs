//! Every state that has been reached, packed, in the order of its depth. That makes it the queue as well.
//!
//! States are compared byte for byte. Their hashes share them out among shards, which threads fill side by side.

use super::state::{put, take};
use hashbrown::HashTable;
use xxhash_rust::xxh3::xxh3_64;

pub const SHARDS: usize = 64;

/// A record holds a state's length, the state, and the shard of the state that first led to it. With that one
/// byte, the way back is found again by searching a 64th of each depth.
#[derive(Default)]
pub struct Shard {
    records: Vec<u8>,
    /// Where each record starts.
    table: HashTable<u32>,
    /// Where the records of each depth end.
    ends: Vec<u32>,
}

/// Records that are bound for one shard, and may be in it already.
#[derive(Default)]
pub struct Inbox {
    records: Vec<u8>,
    count: usize,
}

impl Inbox {
    pub fn clear(&mut self) {
        self.records.clear();
        self.count = 0;
    }

    pub fn footprint(&self) -> usize {
        self.records.capacity()
    }
}

/// Puts a state into the inbox of its shard.
pub fn address(inboxes: &mut [Inbox], state: &[u8], parent: u8) {
    // The table reads the lowest bits of a hash, and the highest of its word.
    let inbox = &mut inboxes[(xxh3_64(state) >> 40) as usize % SHARDS];
    write(&mut inbox.records, state, parent);
    inbox.count += 1;
}

fn write(records: &mut Vec<u8>, state: &[u8], parent: u8) {
    put(records, state.len() as u64);
    records.extend_from_slice(state);
    records.push(parent);
}

/// Takes the first record: its state, and its parent's shard.
pub fn read<'a>(records: &mut &'a [u8]) -> Option<(&'a [u8], u8)> {
    let length = take(records) as usize;
    let state = records.split_off(..length)?;
    Some((state, *records.split_off_first()?))
}

fn state_at(records: &[u8], start: u32) -> &[u8] {
    read(&mut &records[start as usize..]).expect("a record starts there").0
}

/// Room for at least so many records, or bytes of them.
#[derive(Clone, Copy)]
pub struct Room {
    records: usize,
    bytes: usize,
}

impl Room {
    pub fn footprint(self) -> usize {
        self.bytes + (self.records * 8 / 7).next_power_of_two() * (size_of::<u32>() + 1)
    }
}

impl Shard {
    pub fn len(&self) -> usize {
        self.table.len()
    }

    /// The records of a depth that has been closed.
    pub fn at_depth(&self, depth: usize) -> &[u8] {
        let start = depth.checked_sub(1).map_or(0, |above| self.ends[above]);
        &self.records[start as usize..self.ends[depth] as usize]
    }

    pub fn close_depth(&mut self) {
        self.ends.push(self.records.len() as u32);
    }

    /// The room that it will have once it has taken in these records, should all be new.
    pub fn room_for<'a>(&self, inboxes: impl Iterator<Item = &'a Inbox>) -> Room {
        let (mut records, mut bytes) = (self.len(), self.records.len());
        for inbox in inboxes {
            (records, bytes) = (records + inbox.count, bytes + inbox.records.len());
        }
        // Doubling would leave up to half of the memory unused.
        let held = self.records.capacity();
        Room { records, bytes: if bytes > held { bytes + bytes / 8 } else { held } }
    }

    pub fn footprint_of_depths(&self) -> usize {
        self.ends.capacity() * size_of::<u32>()
    }

    pub fn take_in<'a>(&mut self, inboxes: impl Iterator<Item = &'a Inbox> + Clone) {
        self.grow(self.room_for(inboxes.clone()));
        let Shard { records, table, .. } = self;
        for inbox in inboxes {
            let mut rest = &inbox.records[..];
            while let Some((state, parent)) = read(&mut rest) {
                let hash = xxh3_64(state);
                if table.find(hash, |&start| state_at(records, start) == state).is_none() {
                    table
                        .insert_unique(hash, records.len() as u32, |_| unreachable!("it has room"));
                    write(records, state, parent);
                }
            }
        }
    }

    /// The table is made anew from the records, which reads memory in order and never needs two tables at once.
    fn grow(&mut self, room: Room) {
        self.records.reserve_exact(room.bytes - self.records.len());
        if room.records <= self.table.capacity() {
            return;
        }
        self.table = HashTable::new();
        self.table = HashTable::with_capacity(room.records);
        let (mut rest, mut start) = (&self.records[..], 0);
        while let Some((state, _)) = read(&mut rest) {
            self.table.insert_unique(xxh3_64(state), start, |_| unreachable!("it has room"));
            start = (self.records.len() - rest.len()) as u32;
        }
    }
}
