//! One state of the whole cluster, and its packed form.

use hustings_protocol::NodeId;

/// One node's ends of its connections, with a bit for each peer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ends {
    pub open: u32,
    /// Between steps this differs only where a cut keeps the news of a close from the node.
    pub believed: u32,
}

pub fn bit(node: NodeId) -> u32 {
    1 << node.index()
}

/// Nodes, messages and the checks' history stand here as numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct State {
    pub history: u32,
    /// The steps so far that count against the bounds.
    pub spent: u64,
    pub locals: Vec<u32>,
    /// It holds nothing unless the algorithm uses connections.
    pub ends: Vec<Ends>,
    pub messages: Vec<u32>,
}

impl State {
    /// Becomes a copy of a state of the same search, and allocates nothing.
    pub fn copy(&mut self, other: &State) {
        (self.history, self.spent) = (other.history, other.spent);
        self.locals.copy_from_slice(&other.locals);
        self.ends.copy_from_slice(&other.ends);
        self.messages.clone_from(&other.messages);
    }

    /// Equal states have equal bytes, and no others do.
    pub fn pack(&self, bytes: &mut Vec<u8>) {
        bytes.clear();
        put(bytes, self.history.into());
        put(bytes, self.spent);
        self.locals.iter().for_each(|&local| put(bytes, local.into()));
        for &Ends { open, believed } in &self.ends {
            put(bytes, u64::from(open ^ believed) << 32 | u64::from(open));
        }
        self.messages.iter().for_each(|&message| put(bytes, message.into()));
    }

    /// Becomes a packed state of the same search.
    pub fn unpack(&mut self, mut bytes: &[u8]) {
        (self.history, self.spent) = (take(&mut bytes) as u32, take(&mut bytes));
        self.locals.fill_with(|| take(&mut bytes) as u32);
        self.ends.fill_with(|| {
            let word = take(&mut bytes);
            Ends { open: word as u32, believed: (word ^ word >> 32) as u32 }
        });
        self.messages.clear();
        while !bytes.is_empty() {
            self.messages.push(take(&mut bytes) as u32);
        }
    }
}

/// Writes a number in as many bytes as it needs, seven bits to each.
pub fn put(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

pub fn take(bytes: &mut &[u8]) -> u64 {
    let (mut number, mut shift) = (0, 0);
    while let Some(&byte) = bytes.split_off_first() {
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            break;
        }
        shift += 7;
    }
    number
}
