//! One trial: lets a chosen node become the leader, waits for calm, and then acts.

use super::cluster::{Cluster, Question};
use super::timers::{System, Timers};
use hustings_protocol::{NodeId, NodeSet, Setting, Settings};
use hustings_sim::action::{Action, RegionAction, TimedAction, Who};
use hustings_sim::engine::{Halt, Simulation, Stop};
use hustings_sim::limits;
use hustings_sim::link::Link;
use hustings_sim::random::{scramble, trial_seed};
use hustings_sim::scenario::Scenario;
use hustings_sim::time::{MILLISECOND, Micros};
use std::rc::Rc;

pub const SECOND: Micros = 1000 * MILLISECOND;
/// How long a trial waits for a leader or an answer, besides ten timeouts.
const PATIENCE: Micros = 60 * SECOND;
/// How long a healthy cluster is watched in one trial. It takes a write every second.
pub const WATCH: Micros = 300 * SECOND;
/// ZooKeeper's wait for a better vote.
const FINALIZE_WAIT: Micros = 200 * MILLISECOND;
/// A new leader has brought all the others into line after this many round trips.
const SETTLING_ROUND_TRIPS: Micros = 6;

/// How a question was answered.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub enum Ending {
    After(Micros),
    /// It was still waiting at the end of its patience.
    Unfinished,
    /// The nodes that are left can never have a leader.
    NoMajority,
    /// The chosen node was not the leader when the question was due.
    NoLeader,
}

/// What became of a cluster that was left alone.
pub struct Watched {
    pub time: Micros,
    pub unseatings: u32,
    pub was_led: bool,
}

type Run = dyn Simulation + 'static;

/// A cluster under one choice of timers.
pub struct Trials<'a> {
    cluster: &'a Cluster,
    timers: Timers,
    /// For each node, a scenario in which it wins the first election, and its run.
    runs: Vec<(Scenario, Box<Run>)>,
    /// The latest trial's run, its seed, and when what it shows begins.
    latest: (usize, u32, Micros),
    /// The slowest, with a disk write at each end.
    round_trip: Micros,
}

/// Gives a node a head start: in Raft it stands at once, and in ZAB it has the best vote.
fn favouring(leader: NodeId, system: System, cluster: &Cluster, mut it: Scenario) -> Scenario {
    let latency = cluster.slowest_link();
    match system {
        System::Etcd => it.actions.push(TimedAction::new(0, Action::Timeout(leader.into()))),
        System::ZooKeeper => {
            it.initial = vec![(leader, Settings(vec![("epoch", Setting::Count(1))]))];
            // The others would settle before that vote came.
            for other in it.nodes().without(leader).iter().filter(|_| latency >= FINALIZE_WAIT) {
                it.actions.insert(0, TimedAction::new(0, Action::Pause(other.into())));
                it.actions.push(TimedAction::new(latency, Action::Resume(other.into())));
            }
        }
    }
    it
}

impl<'a> Trials<'a> {
    pub fn new(cluster: &'a Cluster, timers: Timers) -> Trials<'a> {
        let base = cluster.under(timers);
        let run = |leader| {
            let scenario = favouring(leader, timers.system, cluster, base.clone());
            let run = scenario.start();
            (scenario, run)
        };
        let round_trip = 2 * (cluster.slowest_link() + cluster.slowest_disk());
        let runs = base.nodes().iter().map(run).collect();
        Trials { cluster, timers, runs, latest: (0, 0, 0), round_trip }
    }

    pub fn ask(&mut self, question: &Question, trial: u32) -> Ending {
        let leader = self.begin(self.cluster.leaders(question), trial);
        let is_calm = self.settle();
        if !is_calm || self.run().cluster_status().and_then(|it| it.foremost) != Some(leader) {
            return Ending::NoLeader;
        }
        self.latest.2 = self.now();
        let who = Who::Node(leader);
        let faults = match question {
            Question::Commit(_) => return self.time_commit(who),
            Question::Crash => vec![Action::Crash(who)],
            // The cut keeps the news of closed connections from getting out.
            Question::Silence => vec![Action::Isolate(who), Action::Crash(who)],
            Question::Loss(region) => [RegionAction::Isolate, RegionAction::Crash]
                .map(|fault| Action::Region(fault, region.clone()))
                .into(),
        };
        faults.into_iter().for_each(|fault| self.act(fault));
        self.wait_until(|run| run.measures().failover.is_some() || !run.may_be_led());
        match self.run().measures().failover {
            Some(time) => Ending::After(time),
            None if self.run().may_be_led() => Ending::Unfinished,
            None => Ending::NoMajority,
        }
    }

    fn time_commit(&mut self, leader: Who) -> Ending {
        self.act(Action::Write(leader, "1".to_owned()));
        self.wait_until(|run| run.writes(limits::TIME).pending == 0);
        let writes = self.run().writes(limits::TIME);
        if writes.acknowledged == 1 { Ending::After(writes.time) } else { Ending::Unfinished }
    }

    /// Leaves the cluster alone but for its clients, for [`WATCH`] or until it has lost `enough` leaders.
    pub fn watch(&mut self, trial: u32, enough: u32) -> Watched {
        self.begin(self.cluster.voters, trial);
        let is_calm = self.settle();
        let (start, before) = (self.now(), self.run().measures());
        let mut unseatings = 0;
        for second in (1..=WATCH / SECOND).filter(|_| is_calm) {
            let shown = self.now().saturating_sub(self.timers.timeout()).max(start);
            self.act(Action::Write(Who::Leader, second.to_string()));
            let goes_on = self.wait(SECOND);
            let so_far = self.run().measures().unseatings - before.unseatings;
            if unseatings == 0 {
                self.latest.2 = if so_far > 0 { shown } else { start };
            }
            unseatings = so_far;
            if !goes_on || unseatings >= enough {
                break;
            }
        }
        let was_led = self.run().measures().led > before.led;
        Watched { time: self.now() - start, unseatings, was_led }
    }

    /// The latest trial as an ordinary scenario, opened where it gets interesting.
    pub fn link(&self) -> Link {
        let (place, seed, shown) = self.latest;
        let steps = self.run().run_state().schedule.steps.iter();
        let actions = steps.map(|step| TimedAction::new(step.at, (*step.action).clone())).collect();
        let until = Some((self.now() + self.round_trip).next_multiple_of(SECOND).min(limits::TIME));
        let scenario = Scenario { seed, until, actions, ..self.runs[place].0.clone() };
        Link { playhead: Some(shown.saturating_sub(MILLISECOND).into()), ..Link::to(scenario) }
    }

    /// Starts a trial, and says whose turn it is to lead.
    fn begin(&mut self, leaders: NodeSet, trial: u32) -> NodeId {
        let leader = leaders.iter().nth(trial as usize % leaders.len()).expect("it is one of them");
        let seed = trial_seed(self.cluster.layout().seed, trial);
        self.latest = (leader.index(), seed, 0);
        self.runs[leader.index()].1.restart(seed);
        leader
    }

    /// Waits for a leader and for its followers, and then for a random part of a timeout, so that what
    /// comes next falls anywhere between two heartbeats.
    fn settle(&mut self) -> bool {
        let phase = scramble(self.latest.1.into()) % self.timers.timeout();
        let calm = FINALIZE_WAIT + SETTLING_ROUND_TRIPS * self.round_trip + phase;
        self.wait_until(|run| run.measures().election.is_some()) && self.wait(calm)
    }

    fn wait_until(&mut self, is_done: fn(&Run) -> bool) -> bool {
        let end = self.now() + PATIENCE + 10 * self.timers.timeout();
        let step = self.timers.timeout() / 4;
        while self.now() < end && self.wait(step) {
            if is_done(self.run()) {
                return true;
            }
        }
        false
    }

    /// Lets time pass, and says whether the run has met no limit.
    fn wait(&mut self, time: Micros) -> bool {
        let end = self.now() + time;
        self.runs[self.latest.0].1.run(Stop::at(end), None) == Halt::Time && end < limits::TIME
    }

    fn act(&mut self, action: Action) {
        let run = self.runs[self.latest.0].1.run_state_mut();
        Rc::make_mut(&mut run.schedule).push(run.now.into(), action);
    }

    fn run(&self) -> &Run {
        &*self.runs[self.latest.0].1
    }

    fn now(&self) -> Micros {
        self.run().run_state().now
    }
}
