//! All of a run that has the algorithm's own types: its nodes, messages and timers.

use hustings_protocol::{
    Board, Cell, Fields, MessageClass, NodeId, NodeSet, Phrase, Protocol, Window,
};
use std::rc::Rc;

/// The contents of the messages whose envelopes the world holds, each in its envelope's slot.
#[derive(Clone)]
pub struct Mail<M>(Vec<Option<M>>);

impl<M> Mail<M> {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn get(&self, slot: u32) -> &M {
        self.0[slot as usize].as_ref().expect("a message in flight has contents")
    }

    pub fn take(&mut self, slot: u32) -> M {
        self.0[slot as usize].take().expect("a message in flight has contents")
    }

    #[inline(always)] // The message is then built in its slot, and not copied there.
    pub fn store(&mut self, slot: u32, message: M) {
        if !matches!(self.0.get(slot as usize), Some(None)) {
            self.vacate(slot as usize);
        }
        self.0[slot as usize].get_or_insert(message);
    }

    /// The slot is new, or still holds a message that died.
    #[cold]
    fn vacate(&mut self, slot: usize) {
        self.0.resize_with(self.0.len().max(slot + 1), || None);
        self.0[slot] = None;
    }
}

pub type NewNode<P> = Rc<dyn Fn(NodeId) -> P>;

pub struct Members<P: Protocol> {
    pub nodes: Vec<P>,
    pub mail: Mail<P::Message>,
    /// Every timer that has been set. The world knows one by its place here, its slot.
    pub timers: Vec<P::Timer>,
    /// Makes a node as the scenario starts it.
    pub new: NewNode<P>,
    /// Makes one as if the scenario stated no starting state, so that its disk is empty.
    pub blank: NewNode<P>,
}

impl<P: Protocol> Members<P> {
    pub fn new(new: NewNode<P>, blank: NewNode<P>) -> Members<P> {
        Members { nodes: Vec::new(), mail: Mail(Vec::new()), timers: Vec::new(), new, blank }
    }

    pub fn try_clone(&self) -> Option<Members<P>> {
        let nodes = self.nodes.iter().map(P::try_clone).collect::<Option<_>>()?;
        let (new, blank) = (Rc::clone(&self.new), Rc::clone(&self.blank));
        Some(Members { nodes, mail: self.mail.clone(), timers: self.timers.clone(), new, blank })
    }

    /// Roughly how many bytes a copy takes on the heap.
    pub fn footprint(&self) -> usize {
        let nodes = self.nodes.iter().map(P::DISPLAY.footprint);
        let messages = self.mail.0.iter().flatten().map(P::DISPLAY.message_footprint);
        size_of_val(&self.nodes[..])
            + size_of_val(&self.mail.0[..])
            + nodes.chain(messages).sum::<usize>()
    }
}

/// [`Members`] of any algorithm, so that the world's code exists once for all of them.
pub trait AnyMembers {
    fn title(&self, id: NodeId) -> Option<Phrase>;
    fn badge(&self, id: NodeId) -> Phrase;
    fn votes(&self, id: NodeId) -> NodeSet;
    fn copies(&self, id: NodeId) -> Option<(u32, NodeSet)>;
    fn state(&self, id: NodeId) -> Fields;
    fn report(&self, id: NodeId) -> Fields;
    fn boards(&self, window: Window) -> Vec<Board>;
    fn carried(&self, from: NodeId, slot: u32, board: &Board) -> Vec<Cell>;
    fn class(&self, slot: u32) -> MessageClass;
    fn label(&self, slot: u32) -> Phrase;
    fn contents(&self, slot: u32) -> Fields;
    fn timer_name(&self, slot: usize) -> String;
    fn timer_label(&self, slot: usize) -> Phrase;
    fn copy_message(&mut self, from: u32, to: u32);
    /// Replaces a node with one that has only its disk.
    fn crash(&mut self, id: NodeId);
    /// Replaces a node with one that has an empty disk.
    fn wipe(&mut self, id: NodeId);
}

impl<P: Protocol> AnyMembers for Members<P> {
    fn title(&self, id: NodeId) -> Option<Phrase> {
        (P::DISPLAY.title)(&self.nodes[id.index()])
    }

    fn badge(&self, id: NodeId) -> Phrase {
        (P::DISPLAY.badge)(&self.nodes[id.index()])
    }

    fn votes(&self, id: NodeId) -> NodeSet {
        (P::DISPLAY.votes)(&self.nodes[id.index()])
    }

    fn copies(&self, id: NodeId) -> Option<(u32, NodeSet)> {
        (P::DISPLAY.copies)(&self.nodes[id.index()])
    }

    fn state(&self, id: NodeId) -> Fields {
        (P::DISPLAY.state)(&self.nodes[id.index()])
    }

    fn report(&self, id: NodeId) -> Fields {
        (P::DISPLAY.report)(&self.nodes[id.index()])
    }

    fn boards(&self, window: Window) -> Vec<Board> {
        (P::DISPLAY.boards)(&self.nodes, window)
    }

    fn carried(&self, from: NodeId, slot: u32, board: &Board) -> Vec<Cell> {
        (P::DISPLAY.carried)(&self.nodes[from.index()], self.mail.get(slot), board)
    }

    fn class(&self, slot: u32) -> MessageClass {
        (P::DISPLAY.class)(self.mail.get(slot))
    }

    fn label(&self, slot: u32) -> Phrase {
        (P::DISPLAY.label)(self.mail.get(slot))
    }

    fn contents(&self, slot: u32) -> Fields {
        (P::DISPLAY.contents)(self.mail.get(slot))
    }

    fn timer_name(&self, slot: usize) -> String {
        P::timer_name(&self.timers[slot])
    }

    fn timer_label(&self, slot: usize) -> Phrase {
        (P::DISPLAY.timer)(&self.timers[slot])
    }

    fn crash(&mut self, id: NodeId) {
        let node = &mut self.nodes[id.index()];
        let crashed = std::mem::replace(node, (self.new)(id));
        node.recover(crashed);
    }

    fn wipe(&mut self, id: NodeId) {
        self.nodes[id.index()] = (self.blank)(id);
        self.crash(id);
    }

    fn copy_message(&mut self, from: u32, to: u32) {
        self.mail.store(to, self.mail.get(from).clone());
    }
}
