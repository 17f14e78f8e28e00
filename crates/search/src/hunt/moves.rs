//! What a trial can do to a cluster.

use super::machines::MachineMove;
use super::profile::NetworkFaults;
use super::trial::Trial;
use hustings_protocol::{NodeId, NodeSet, Operation};
use hustings_sim::action::{Action, ConditionsChange, MessageRef, Who};
use hustings_sim::engine::ClusterStatus;
use hustings_sim::limits;
use hustings_sim::random::Probability;
use hustings_sim::time::Span;

/// One action, or a few that belong together. Each is aimed at a node.
#[derive(Clone, Copy)]
pub enum Move {
    Crash,
    /// Crashes and restarts it in one instant.
    Restart,
    Pause,
    /// Restarts or resumes some node.
    Recover,
    Timeout,
    /// Two nodes time out within a message's flight.
    TwoTimeouts,
    /// Sets its timer.
    SetTimer,
    /// Parts it, perhaps with a minority, from the rest, who can all talk again.
    Partition,
    /// The same, and a client turns to it.
    PartitionThenWrite,
    /// The same, and one of the rest times out.
    PartitionThenTimeout,
    /// Leaves it in a bare majority, and each of the others alone.
    BareMajorityWith,
    /// The same, but it is one of the others.
    BareMajorityWithout,
    /// The same, and a client turns to the majority.
    BareMajorityThenWrite,
    Isolate,
    Cut,
    Heal,
    Write,
    Read,
    /// Each node that claims to lead gets a write.
    WriteToLeaders,
    Drop,
    Delay,
    Duplicate,
    /// Changes the network's latency, loss and duplication.
    ChangeNetwork,
    Machine(MachineMove),
    /// Asks it, or a leader, for other members.
    Reconfigure,
    /// Parts it from the rest, and asks it for members that favour its side.
    PartitionThenReconfigure,
    Transfer,
    Snapshot,
    /// A follower misses a write that its leader then compacts.
    IsolateThenSnapshot,
    /// A whole change of leader.
    HandOver,
}

/// The moves for algorithms that take [`Operation`]s, each with its chance as in [`MOVES`].
pub const OPERATIONS: [(Move, u16); 5] = [
    (Move::Reconfigure, 100),
    (Move::PartitionThenReconfigure, 70),
    (Move::Transfer, 70),
    (Move::Snapshot, 70),
    (Move::IsolateThenSnapshot, 50),
];

/// The moves for every algorithm, with the chance in per cent that the most varied trials use it.
pub const MOVES: [(Move, u16); 23] = [
    (Move::Crash, 40),
    (Move::Restart, 60),
    (Move::Pause, 30),
    (Move::Recover, 50),
    (Move::Timeout, 80),
    (Move::TwoTimeouts, 60),
    (Move::SetTimer, 10),
    (Move::Partition, 70),
    (Move::PartitionThenWrite, 80),
    (Move::PartitionThenTimeout, 70),
    (Move::BareMajorityWith, 20),
    (Move::BareMajorityWithout, 20),
    (Move::BareMajorityThenWrite, 20),
    (Move::Isolate, 20),
    (Move::Cut, 40),
    (Move::Heal, 50),
    (Move::Write, 100),
    (Move::Read, 70),
    (Move::WriteToLeaders, 60),
    (Move::Drop, 40),
    (Move::Delay, 50),
    (Move::Duplicate, 20),
    (Move::ChangeNetwork, 15),
];

impl Trial<'_> {
    /// Makes a move, aimed at `focus` more often than not. One that cannot apply does nothing.
    pub fn make(&mut self, chosen: Move, focus: Option<NodeId>) -> Option<()> {
        let status = self.cluster_status();
        let running = status.up - status.paused;
        let aimed = focus.filter(|&node| running.contains(node)).or(status.foremost);
        let aimed = aimed.filter(|_| self.rng.percent(self.profile.aim));
        let Some(node) = aimed.or_else(|| self.rng.member(running)) else {
            return self.recover(status);
        };
        let who = self.name(node, status);
        // With no majority left, little more could happen.
        if matches!(chosen, Move::Crash | Move::Pause) && running.len() <= self.base.size / 2 + 1 {
            self.recover(status)?;
        }
        match chosen {
            Move::Crash => self.act(Action::Crash(who)),
            Move::Pause => self.act(Action::Pause(who)),
            Move::Restart
                if self.base.algorithm.operations.contains(&"resign") && self.rng.percent(50) =>
            {
                self.act(Action::Operate(who, Operation::Resign))?;
                let away = self.rng.log_uniform(self.scale.latency, self.scale.timeout);
                self.wait(away)?;
                self.act(Action::Restart(node.into()))
            }
            Move::Restart => self.act(Action::Restart(who)),
            Move::Recover => self.recover(status),
            Move::Timeout => self.time_out(node, running).map(drop),
            Move::TwoTimeouts => {
                let first = self.time_out(node, running)?;
                let gap = self.rng.up_to(self.scale.latency);
                self.wait(gap)?;
                self.time_out(node, running - first).map(drop)
            }
            Move::SetTimer => {
                let after = self.rng.log_uniform(self.scale.latency, self.scale.timeout);
                self.act(Action::Timer(who, after))
            }
            Move::Partition => self.partition(node, status).map(drop),
            Move::PartitionThenWrite => {
                self.partition(node, status)?;
                self.write(who, status)
            }
            Move::PartitionThenTimeout => {
                let parted = self.partition(node, status)?;
                self.time_out(node, running - parted).map(drop)
            }
            Move::BareMajorityWith => {
                self.leave_bare_majority(NodeSet::only(node), NodeSet::EMPTY).map(drop)
            }
            Move::BareMajorityWithout => {
                self.leave_bare_majority(NodeSet::EMPTY, NodeSet::only(node)).map(drop)
            }
            Move::BareMajorityThenWrite => {
                let majority = self.leave_bare_majority(NodeSet::EMPTY, NodeSet::only(node))?;
                let leader = self.rng.member(majority & status.leaders);
                let server = leader.or_else(|| self.rng.member(majority)).unwrap_or(node);
                self.write(server.into(), status)
            }
            Move::Isolate => self.act(Action::Isolate(who)),
            Move::Cut => self.cut(node),
            Move::Heal if status.has_cuts => self.act(Action::Heal),
            Move::Heal => self.recover(status),
            Move::Write => {
                let server = self.server(node, status);
                self.write(server, status)
            }
            Move::Read if status.serves_clients => {
                let server = self.server(node, status);
                self.act(Action::Read(server))
            }
            Move::Read => Some(()),
            Move::WriteToLeaders => status
                .leaders
                .iter()
                .take(3)
                .try_for_each(|leader| self.write(leader.into(), status)),
            Move::Drop => self.act_on_message(node, Action::Drop),
            Move::Duplicate => self.act_on_message(node, Action::Duplicate),
            Move::Delay => {
                let by = self.rng.log_uniform(self.scale.latency, self.scale.timeout);
                self.act_on_message(node, |message| Action::Delay(message, by))
            }
            Move::Machine(chosen) => self.move_machine(chosen, node, who),
            Move::ChangeNetwork => {
                let network = NetworkFaults::draw(&mut self.rng);
                self.change_network(network)
            }
            Move::Reconfigure => {
                let leader = self.likely_leader(node, status);
                self.reconfigure(leader)
            }
            Move::PartitionThenReconfigure => {
                let side = self.partition(node, status)?;
                self.reconfigure_towards(node, side)
            }
            Move::Transfer => {
                let leader = self.likely_leader(node, status);
                self.transfer(leader)
            }
            Move::HandOver => self.hand_over(),
            Move::Snapshot => self.operate(node, Operation::Snapshot),
            Move::IsolateThenSnapshot => self.leave_behind(status.foremost.unwrap_or(node)),
        }
    }

    pub fn name(&self, node: NodeId, status: ClusterStatus) -> Who {
        if self.profile.names_roles && status.foremost == Some(node) {
            Who::Leader
        } else {
            node.into()
        }
    }

    /// Clients mostly find a node that claims to lead, though it may be wrong.
    fn likely_leader(&mut self, otherwise: NodeId, status: ClusterStatus) -> NodeId {
        self.rng.member(status.leaders).filter(|_| self.rng.percent(85)).unwrap_or(otherwise)
    }

    fn server(&mut self, otherwise: NodeId, status: ClusterStatus) -> Who {
        let server = self.likely_leader(otherwise, status);
        self.name(server, status)
    }

    pub fn write(&mut self, server: Who, status: ClusterStatus) -> Option<()> {
        if !status.serves_clients {
            return Some(());
        }
        self.writes += 1;
        self.act(Action::Write(server, self.writes.to_string()))
    }

    /// Times out one of `among` that does not lead, `preferred` if it can, and says which.
    fn time_out(&mut self, preferred: NodeId, among: NodeSet) -> Option<NodeSet> {
        let able = among - self.cluster_status().leaders;
        let node = if able.contains(preferred) { Some(preferred) } else { self.rng.member(able) };
        let Some(node) = node else { return Some(NodeSet::EMPTY) };
        self.act(Action::Timeout(node.into())).map(|()| NodeSet::only(node))
    }

    /// Gives the side that `node` is on.
    fn partition(&mut self, node: NodeId, status: ClusterStatus) -> Option<NodeSet> {
        let mut side = NodeSet::only(node);
        let joining = if self.rng.percent(50) { 0 } else { self.rng.below(self.base.size / 2 + 1) };
        for _ in 0..joining {
            side = self.rng.member(self.base.nodes() - side).map_or(side, |it| side.with(it));
        }
        let members = side.iter().map(|member| self.name(member, status)).collect();
        let keeps_cuts = status.has_cuts && self.rng.percent(20);
        let action = if keeps_cuts { Action::Split } else { Action::Partition };
        self.act(action(vec![members])).map(|()| side)
    }

    /// Fills up a bare majority from the nodes that are not `excluded`, and gives it.
    pub fn leave_bare_majority(
        &mut self,
        mut majority: NodeSet,
        excluded: NodeSet,
    ) -> Option<NodeSet> {
        let everyone = self.base.nodes();
        while majority.len() <= self.base.size / 2
            && let Some(node) = self.rng.member(everyone - majority - excluded)
        {
            majority.insert(node);
        }
        let others = (everyone - majority).iter().map(|node| vec![node.into()]);
        self.act(Action::Partition(others.collect())).map(|()| majority)
    }

    /// Clients turn to different nodes at about the same time.
    pub fn write_to_several(&mut self) -> Option<()> {
        let spacing = self.rng.pick(&[0, 2, 6]) * self.scale.latency;
        let mut unasked = self.base.nodes();
        for _ in 0..self.profile.opening_writes {
            let Some(node) = self.rng.member(unasked) else { break };
            unasked.remove(node);
            self.write(node.into(), self.cluster_status())?;
            let gap = self.rng.up_to(spacing);
            self.wait(gap)?;
        }
        Some(())
    }

    fn cut(&mut self, node: NodeId) -> Option<()> {
        let Some(other) = self.rng.member(self.base.nodes().without(node)) else {
            return Some(());
        };
        let (a, b) = (node.into(), other.into());
        let action = match self.rng.below(7) {
            0 | 1 => Action::Cut(a, b),
            2 | 3 => Action::CutOneWay(a, b),
            4 | 5 => Action::CutOneWay(b, a),
            _ => Action::Mend(a, b),
        };
        self.act(action)
    }

    fn recover(&mut self, status: ClusterStatus) -> Option<()> {
        match self.rng.member(self.base.nodes() - (status.up - status.paused)) {
            Some(node) if status.paused.contains(node) => self.act(Action::Resume(node.into())),
            Some(node) => self.act(Action::Restart(node.into())),
            None => Some(()),
        }
    }

    pub fn repair_all(&mut self) -> Option<()> {
        let status = self.cluster_status();
        for _ in self.base.nodes() - (status.up - status.paused) {
            self.recover(self.cluster_status())?;
        }
        if status.has_cuts { self.act(Action::Heal) } else { Some(()) }
    }

    /// Acts on a message that `node` sent or, if none is in flight, on any.
    fn act_on_message(
        &mut self,
        node: NodeId,
        action: impl Fn(MessageRef) -> Action,
    ) -> Option<()> {
        let flights = self.flights();
        let has_sent = flights.iter().any(|it| it.is_sound && it.from == node);
        let mut targets = flights.iter().filter(|it| it.is_sound && (it.from == node || !has_sent));
        let Some(target) = targets.nth(self.rng.below(targets.clone().count())) else {
            return Some(());
        };
        let (from, to) = (target.from, target.to);
        let ahead = flights.iter().filter(|it| (it.from, it.to) == (from, to));
        let place = ahead.filter(|it| it.serial <= target.serial).count() as u32;
        self.act(action(MessageRef { from: from.into(), to: to.into(), place }))
    }

    pub fn change_network(&mut self, network: NetworkFaults) -> Option<()> {
        let usual = self.base.network.latency;
        let slowest = (usual.hi + network.extra_latency * self.scale.latency).min(limits::TIME);
        let chance = |percent| Some(Probability::of(f64::from(percent) / 100.0));
        self.act(Action::Network(ConditionsChange {
            latency: Some(Span { hi: slowest, ..usual }),
            loss: chance(network.loss),
            duplicate: chance(network.duplicate),
        }))
    }
}
