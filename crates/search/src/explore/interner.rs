//! Gives equal values one small number.

use rustc_hash::FxHashMap;
use std::hash::{Hash, Hasher};
use xxhash_rust::xxh3::xxh3_128;

/// Values are equal if their 128-bit hashes are, so they need neither `Eq` nor a second look.
pub struct Interner<T> {
    pub values: Vec<T>,
    ids: FxHashMap<[u64; 2], u32>,
    bytes: Bytes,
    /// What the values keep on the heap.
    heap: usize,
}

struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxh3_128(&self.0) as u64
    }
}

impl<T: Hash> Interner<T> {
    pub fn new() -> Interner<T> {
        Interner {
            values: Vec::new(),
            ids: FxHashMap::default(),
            bytes: Bytes(Vec::new()),
            heap: 0,
        }
    }

    /// A value's number. Numbers count from 0, in the order in which values first come.
    pub fn id(&mut self, value: T, heap: impl FnOnce(&T) -> usize) -> u32 {
        self.bytes.0.clear();
        value.hash(&mut self.bytes);
        let hash = xxh3_128(&self.bytes.0);
        *self.ids.entry([hash as u64, (hash >> 64) as u64]).or_insert_with(|| {
            self.heap += heap(&value);
            self.values.push(value);
            self.values.len() as u32 - 1
        })
    }

    pub fn get(&self, id: u32) -> &T {
        &self.values[id as usize]
    }

    pub fn footprint(&self) -> usize {
        self.heap + self.values.capacity() * size_of::<T>() + footprint(&self.ids)
    }
}

/// Roughly how many bytes a map's table takes.
pub fn footprint<K, V>(map: &FxHashMap<K, V>) -> usize {
    map.capacity() / 7 * 8 * (size_of::<(K, V)>() + 1)
}
