//! The library's tools, on algorithms that are not `Clone` and have no catalogue.

use hustings_core::export::Excerpt;
use hustings_core::playback::Playback;
use hustings_core::protocol::{Effects, Protocol, Role, Status, Weight};
use hustings_core::time::{MILLISECOND, Micros};
use hustings_core::view::Target;
use hustings_core::{Algorithm, Format, Link, NodeId, registry, story, write_export};
use hustings_core::{engine::Stop, hunt::Hunt, scenario::Scenario, text::Narrator};

const SECOND: Micros = 1000 * MILLISECOND;
const END: Micros = 4000 * MILLISECOND;

fn scenario(seed: u32) -> Scenario {
    let text = r#"{ "algorithm": "election", "disk_ms": 2, "network": { "loss": 0.1, "duplicate": 0.1 },
        "actions": [
            { "at_ms": 0, "do": { "crash": 5 } },
            { "at_ms": 700, "do": { "pause": 2 } },
            { "at_ms": 1000, "do": { "crash": 1 } },
            { "at_ms": 1000, "do": { "restart": 5 } },
            { "at_ms": 1500, "do": { "resume": 2 } },
            { "at_ms": 2000, "do": { "restart": 1 } }
        ] }"#;
    Scenario { seed, ..registry().with(election::algorithm(true)).parse(text).unwrap() }
}

/// The playhead's report is that of a run that never went back.
#[track_caller]
fn assert_straight(playback: &Playback) {
    let (mut run, english) = (playback.scenario().start(), Narrator::english());
    let stop = run.stop_at(playback.moment());
    run.run(stop, None);
    run.run_state_mut().now = playback.now();
    assert_eq!(playback.report(english), run.report(english));
}

#[test]
fn seeking_and_stepping_match_a_straight_run() {
    for seed in 1..=5 {
        let mut playback = Playback::new(scenario(seed));
        assert!(playback.present().forks_by_replay());
        for ms in [4000, 1000, 999, 2500, 0, 1500] {
            playback.seek(ms * MILLISECOND);
            assert_eq!(playback.now(), ms * MILLISECOND);
            assert_straight(&playback);
            for step in [Playback::step_back, Playback::step_forward] {
                for _ in 0..10 {
                    step(&mut playback, Weight::Routine);
                    assert_straight(&playback);
                }
            }
        }
        while !playback.approach(END.into()) {}
        assert_straight(&playback);
    }
}

#[test]
fn acting_after_any_event_matches_a_straight_run() {
    for event in 0..150 {
        let mut playback = Playback::new(scenario(1));
        playback.seek(END);
        playback.seek_event(event);
        let branch = playback.now();
        for action in [r#"{ "restart": 3 }"#, r#"{ "isolate": 4 }"#] {
            playback.act(&action.parse().unwrap()).unwrap();
            assert_straight(&playback);
        }
        for time in [END, branch / 2, branch, branch + 300 * MILLISECOND] {
            playback.seek(time);
            assert_straight(&playback);
        }
    }
}

#[test]
fn a_fork_at_any_event_runs_on_as_its_original_does() {
    let english = Narrator::english();
    for events in 0..200 {
        let mut run = scenario(1).start();
        run.restart(7);
        run.run(Stop::after(events), None);
        let mut fork = run.fork();
        assert_eq!(fork.report(english), run.report(english));
        for run in [&mut run, &mut fork] {
            run.run(Stop::at(END), None);
        }
        assert_eq!(fork.report(english), run.report(english));
    }
}

#[test]
fn an_added_algorithm_stays_in_its_own_registry() {
    let ours = registry().with(election::algorithm(true));
    assert!(ours.named("election").is_ok() && ours.named("raft").is_ok());
    let problem = registry().named("election").unwrap_err();
    assert_eq!(format!("{problem:?}"), problem.to_string(), "`?` in `main` prints words");
    assert_eq!(ours.with(election::algorithm(false)).iter().count(), registry().iter().count() + 1);
}

#[test]
fn a_link_opens_where_the_algorithm_is_known() {
    let mut playback = Playback::new(scenario(3));
    playback.seek(1200 * MILLISECOND);
    let fragment = playback.link().fragment().unwrap();
    let url = format!("https://example.org/#{}", fragment.trim_start_matches('#'));
    let link = Link::read(&url, &registry().with(election::algorithm(true))).unwrap();
    assert_eq!((&link.scenario, link.moment()), (playback.scenario(), playback.moment()));
    assert_eq!(link.mismatch(|moment| link.scenario.digest_at(moment)), None);
    assert!(Link::read(&url, registry()).is_err());
}

#[test]
fn each_export_tells_the_run_in_each_language() {
    let excerpt = Excerpt {
        from_ms: 0.0,
        until_ms: 600.0,
        after_events: None,
        heartbeats: true,
        by_time: false,
        dark: false,
    };
    for narrator in ["en", "zh-CN"].map(Narrator::for_language) {
        for (name, format) in Format::ALL {
            let mut text = String::new();
            let written = write_export(&scenario(1), format, &excerpt, narrator, &mut |lines| {
                text += lines;
                true
            });
            // One is for work stealing, and the other for algorithms that show their logs.
            let is_refused = matches!(format, Format::Chrome | Format::Logs);
            assert_eq!(written.is_err(), is_refused, "{name}");
            assert_eq!(text.contains("Ask(1)"), !is_refused, "{name}: {text}");
        }
    }
}

#[test]
fn reports_count_messages_by_their_first_word() {
    let mut playback = Playback::new(scenario(1));
    playback.seek(END);
    let report = playback.report(Narrator::english());
    let counts = report["messages"].as_object().unwrap();
    assert_eq!(Vec::from_iter(counts.keys()), ["Ask", "Vote"]);
    assert!(counts["Ask"].as_u64() > counts["Vote"].as_u64() && counts["Vote"] != 0);
}

/// Node 1 has a timer for each peer, and moves one and cancels another.
struct Caller(NodeId);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Call(u8);

impl Protocol for Caller {
    type Message = ();
    type Timer = Call;

    fn on_start(&mut self, ctx: &mut impl Effects<Self>) {
        if self.0 == NodeId(1) {
            for (peer, seconds) in [(5, 50), (4, 40), (3, 30), (2, 20), (2, 60)] {
                ctx.set_timer(Call(peer), seconds * SECOND);
            }
            ctx.cancel_timer(Call(4));
        }
    }

    fn on_timer(&mut self, ctx: &mut impl Effects<Self>, Call(peer): Call) {
        ctx.note(format_args!("calls {peer} {{now}}"));
        ctx.send(NodeId(peer), ());
    }

    fn on_message(&mut self, _: &mut impl Effects<Self>, _: NodeId, (): ()) {}

    fn status(&self) -> Status {
        Status { role: Role::Follower, leader: None, term: 0 }
    }
}

fn calls() -> Scenario {
    Scenario { until: Some(70 * SECOND), ..Scenario::new(&Algorithm::new("calls", |_| Caller)) }
}

#[test]
fn the_hunt_waits_for_long_timers_that_no_option_tells_of() {
    let mut hunt = Hunt::new(&calls(), 1).unwrap();
    for trial in 0..100 {
        let scenario = hunt.scenario(trial);
        assert!(scenario.end() >= 60 * SECOND, "{}", scenario.to_json());
    }
}

#[test]
fn timers_with_data_run_apart_and_show_their_names() {
    let (scenario, english) = (calls(), Narrator::english());
    let lines = story(&scenario, english);
    assert_eq!(
        Vec::from_iter(lines.iter().map(|line| line.trim())),
        [
            "30000.000 ms  calls 3 {now}",
            "50000.000 ms  calls 5 {now}",
            "60000.000 ms  calls 2 {now}"
        ]
    );
    let mut playback = Playback::new(scenario);
    playback.seek(35 * SECOND);
    let timers = playback.inspect(Target::Node(NodeId(1)), english).unwrap().fields;
    let timers = Vec::from_iter(timers.iter().map(|(name, due)| format!("{name} {due}")));
    assert_eq!(timers, ["Call(2) due at 60000 ms", "Call(5) due at 50000 ms"]);
    assert_eq!(playback.report(english)["messages"].to_string(), r#"{"Message":1}"#);
}
