//! What makes one trial unlike the next. Leaving most kinds of fault out of each trial lets the others
//! pile up in ways that an even mix hardly ever reaches (swarm testing).

use super::moves::{MOVES, Move, OPERATIONS};
use super::quiet;
use super::rng::Rng;
use hustings_protocol::Setting;
use hustings_sim::scenario::Scenario;
use hustings_sim::time::{MILLISECOND, Micros};
use hustings_sim::{engine::Stop, limits};

/// The scenario's own units of time and work.
#[derive(Clone, Copy)]
pub struct Scale {
    /// How long a message typically takes, with its share of a disk write.
    pub latency: Micros,
    /// The longest of the nodes' timeouts.
    pub timeout: Micros,
    /// The most events in a trial.
    pub events: u32,
    /// How long a quiet ending waits for a leader, if trials have any.
    pub progress: Option<Micros>,
    /// Whether it is a user's own algorithm with a log. Its trials may be slow, so some go straight for the log's faults.
    pub has_own_log: bool,
}

impl Scale {
    pub fn of(scenario: &Scenario) -> Scale {
        // Short enough that a trial's waits and delays stay within the limit of time.
        const LONGEST: Micros = limits::TIME / 16;
        let latency = scenario.latencies().typical + scenario.disk.middle() / 2;
        let latency = latency.clamp(MILLISECOND / 10, LONGEST / 8);
        let times = scenario.algorithm.options.iter().filter_map(|spec| {
            let Setting::Time(span) = scenario.setup().option(spec) else { return None };
            Some(span.hi)
        });
        // With no option to tell of its timeouts, an algorithm shows them as it starts.
        let stated = times.max().or_else(|| scenario.algorithm.model().longest_timer(scenario));
        let timeout = stated.unwrap_or_else(|| {
            let mut run = Scenario { seed: 1, ..scenario.clone() }.start();
            run.run(Stop::at(0), None);
            run.last_deadline()
        });
        let timeout = timeout.clamp(8 * latency, LONGEST);
        let scale = Scale {
            latency,
            timeout,
            events: 2000 + 60 * (scenario.size as u32).pow(2),
            progress: None,
            has_own_log: scenario.algorithm.rules.is_empty()
                && scenario.start().cluster_status().is_some_and(|it| it.serves_clients),
        };
        let stated = scenario.progress.filter(|&it| it <= limits::TIME / 2);
        Scale { progress: stated.or_else(|| quiet::progress_limit(scenario, scale)), ..scale }
    }
}

/// How the network departs from the scenario's.
#[derive(Clone, Copy)]
pub struct NetworkFaults {
    /// How much longer the slowest message takes, in multiples of the usual latency.
    pub extra_latency: Micros,
    /// The chance of loss, in per cent.
    pub loss: u32,
    /// The chance of duplication, in per cent.
    pub duplicate: u32,
}

impl NetworkFaults {
    pub fn draw(rng: &mut Rng) -> NetworkFaults {
        NetworkFaults {
            extra_latency: rng.pick(&[0, 0, 3, 10, 30]),
            loss: rng.pick(&[0, 0, 10, 30, 50]),
            duplicate: rng.pick(&[0, 0, 10, 30]),
        }
    }
}

/// Which faults one trial makes, and when. Chances are in per cent.
pub struct FaultProfile {
    /// The moves that it draws from, the likelier ones several times over.
    pub moves: Vec<Move>,
    /// How many it makes.
    pub move_count: usize,
    /// The chance of a move after a milestone, such as an election or a commit.
    pub at_milestone: u8,
    /// The chance of a move after any decision, such as a vote.
    pub at_decision: u8,
    /// The chance of a move after a decision that sends several messages.
    pub at_broadcast: u8,
    /// The chance that a move is followed at once by another.
    pub back_to_back: u8,
    /// The longest wait for such an event, after which it moves anyway.
    pub longest_wait: Micros,
    /// The chance that a move is aimed at the node of that event.
    pub aim: u8,
    /// The network at the start, if it is not the scenario's.
    pub network: Option<NetworkFaults>,
    /// How many nodes get a client's write at the start.
    pub opening_writes: usize,
    /// The chance that everything is repaired after the last move.
    pub repair: u8,
    /// How long the run goes on after that.
    pub settle_time: Micros,
    /// Whether actions say `"leader"` where they can.
    pub names_roles: bool,
}

impl FaultProfile {
    pub fn draw(rng: &mut Rng, scale: Scale, takes_operations: bool) -> FaultProfile {
        if scale.has_own_log && rng.percent(40) {
            return FaultProfile::short_reigns(rng, scale);
        }
        if takes_operations && rng.percent(30) {
            return rng.pick(&[
                FaultProfile::mixed_with_operations,
                FaultProfile::rival_changes,
                FaultProfile::late_snapshots,
            ])(rng, scale);
        }
        rng.pick(&[
            FaultProfile::mixed,
            FaultProfile::mixed,
            FaultProfile::racing_clients,
            FaultProfile::shifting_quorums,
        ])(rng, scale)
    }

    /// Any mix of faults, at any pace.
    fn mixed(rng: &mut Rng, scale: Scale) -> FaultProfile {
        let variety = rng.pick(&[25, 50, 100]);
        FaultProfile {
            moves: draw_moves(rng, &MOVES, variety),
            move_count: rng.pick(&[4, 8, 12, 16, 24]),
            at_milestone: rng.pick(&[0, 50, 90, 100]),
            at_decision: rng.pick(&[0, 0, 10, 30, 60]),
            at_broadcast: rng.pick(&[0, 0, 50]),
            back_to_back: rng.pick(&[0, 0, 20, 50]),
            longest_wait: rng.log_uniform(2 * scale.latency, 4 * scale.timeout),
            aim: rng.pick(&[30, 70, 100]),
            network: rng.percent(25).then(|| NetworkFaults::draw(rng)),
            opening_writes: rng.pick(&[0, 0, 2]),
            repair: 60,
            settle_time: rng.pick(&[1, 1, 2, 4]) * scale.timeout,
            names_roles: rng.percent(50),
        }
    }

    /// The same, among changes of members, transfers and snapshots.
    fn mixed_with_operations(rng: &mut Rng, scale: Scale) -> FaultProfile {
        let mut profile = FaultProfile::mixed(rng, scale);
        profile.moves.extend(draw_moves(rng, &OPERATIONS, 100));
        profile
    }

    /// Whoever has just won or committed is parted from the others, and asked for other members.
    fn rival_changes(rng: &mut Rng, scale: Scale) -> FaultProfile {
        use Move::*;
        let moves = [(PartitionThenReconfigure, 100), (Reconfigure, 50), (Heal, 20), (Restart, 10)];
        FaultProfile {
            moves: draw_moves(rng, &moves, 100),
            move_count: rng.pick(&[3, 4, 6, 10]),
            at_milestone: rng.pick(&[60, 90]),
            at_decision: 0,
            at_broadcast: 0,
            back_to_back: 0,
            longest_wait: 4 * scale.timeout,
            aim: 100,
            network: None,
            opening_writes: 0,
            repair: 30,
            settle_time: 2 * scale.timeout,
            names_roles: false,
        }
    }

    /// One handover follows another.
    fn short_reigns(rng: &mut Rng, scale: Scale) -> FaultProfile {
        FaultProfile {
            moves: vec![Move::HandOver],
            move_count: rng.pick(&[5, 7]),
            back_to_back: 100,
            repair: 0,
            settle_time: scale.timeout / 2,
            ..FaultProfile::rival_changes(rng, scale)
        }
    }

    /// Followers fall behind the leader's snapshot, and messages come late or twice.
    fn late_snapshots(rng: &mut Rng, scale: Scale) -> FaultProfile {
        use Move::*;
        let moves = [
            (IsolateThenSnapshot, 100),
            (Write, 100),
            (Duplicate, 70),
            (Delay, 70),
            (Snapshot, 30),
            (Read, 20),
            (Restart, 20),
        ];
        let network = NetworkFaults { extra_latency: rng.pick(&[3, 10]), loss: 0, duplicate: 30 };
        FaultProfile {
            moves: draw_moves(rng, &moves, 100),
            move_count: rng.pick(&[6, 12]),
            at_milestone: 100,
            network: rng.percent(50).then_some(network),
            longest_wait: scale.timeout,
            ..FaultProfile::rival_changes(rng, scale)
        }
    }

    /// Rivals race on a network where messages overtake each other, and a few go astray.
    fn racing_clients(rng: &mut Rng, scale: Scale) -> FaultProfile {
        use Move::*;
        let moves = [
            (Delay, 100),
            (Drop, 70),
            (WriteToLeaders, 70),
            (Restart, 50),
            (TwoTimeouts, 30),
            (Cut, 20),
            (Read, 20),
        ];
        let (extra_latency, loss) = (rng.pick(&[6, 10]), rng.pick(&[0, 10, 20, 30]));
        FaultProfile {
            moves: draw_moves(rng, &moves, 100),
            move_count: rng.pick(&[3, 8, 16]),
            at_milestone: 0,
            at_decision: rng.pick(&[10, 30, 60]),
            at_broadcast: 0,
            back_to_back: 0,
            longest_wait: 2 * scale.timeout,
            aim: 50,
            network: Some(NetworkFaults { extra_latency, loss, duplicate: 0 }),
            opening_writes: 3,
            repair: 0,
            settle_time: 3 * scale.timeout,
            names_roles: false,
        }
    }

    /// Whenever a node turns to the others, a different bare majority is left to talk.
    fn shifting_quorums(rng: &mut Rng, scale: Scale) -> FaultProfile {
        use Move::*;
        let moves = [
            (BareMajorityWith, 100),
            (BareMajorityWithout, 100),
            (BareMajorityThenWrite, 100),
            (WriteToLeaders, 70),
            (Restart, 40),
            (Read, 20),
        ];
        let network =
            NetworkFaults { extra_latency: rng.pick(&[0, 3, 3, 10]), loss: 0, duplicate: 0 };
        FaultProfile {
            moves: draw_moves(rng, &moves, 100),
            move_count: rng.pick(&[8, 16]),
            at_milestone: 0,
            at_decision: 0,
            at_broadcast: rng.pick(&[60, 100]),
            back_to_back: 0,
            longest_wait: 2 * scale.timeout,
            aim: 100,
            network: (network.extra_latency > 0).then_some(network),
            opening_writes: rng.pick(&[0, 2, 2]),
            repair: 50,
            settle_time: 2 * scale.timeout,
            names_roles: false,
        }
    }
}

/// Takes each move by its chance, scaled by `variety` per cent, and gives it a random weight.
fn draw_moves(rng: &mut Rng, moves: &[(Move, u16)], variety: u16) -> Vec<Move> {
    let mut taken = Vec::new();
    while taken.is_empty() {
        for &(candidate, chance) in moves {
            if rng.percent((chance * variety / 100) as u8) {
                taken.extend(std::iter::repeat_n(candidate, rng.pick(&[1, 2, 4])));
            }
        }
    }
    taken
}
