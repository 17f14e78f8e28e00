//! The sides of a comparison: how they are read from a link, made, changed and acted on.

use crate::support::{at, each, scenario};
use hustings_core::comparison::{Comparison, Revised, with_action};
use hustings_core::engine::Stop;
use hustings_core::text::Narrator;
use hustings_core::time::{MILLISECOND, Micros};
use hustings_core::{Link, Problem, registry};
use serde_json::{Value, json};

fn shared(actions: Value) -> Link {
    Link::to(scenario(&json!({ "algorithm": "raft", "seed": 3, "actions": actions })))
}

fn pair() -> Value {
    json!([{ "algorithm": "bully", "nodes": 5 }, { "algorithm": "raft", "nodes": 3 }])
}

fn read(shared: &Link) -> Comparison {
    Comparison::read(shared, &json!({ "sides": pair() })).unwrap()
}

fn sides(revised: &Revised) -> &Value {
    &revised.link.extras["compare"]["sides"]
}

#[test]
fn a_side_has_the_shared_faults_but_those_on_nodes_that_it_lacks() {
    let shared = shared(json!([at(100, json!({ "crash": 5 })), at(200, json!({ "crash": 1 }))]));
    let comparison = read(&shared);
    let side = |place| comparison.side(&shared.scenario, place).unwrap().scenario;
    let facts = [0, 1].map(side).map(|it| (it.algorithm.name, it.size, it.seed, it.actions.len()));
    assert_eq!(facts, [("bully", 5, 3, 2), ("raft", 3, 3, 1)]);
    assert_eq!(comparison.preview(1).scenario.size, 3);
    assert!(comparison.preview(1).scenario.actions.is_empty());
}

#[test]
fn a_strangers_sides_are_checked() {
    let first = &pair()[0];
    let cases = [
        (json!("all"), "two to four sides"),
        (json!([first]), "two to four sides"),
        (json!(vec![first; 5]), "two to four sides"),
        (json!([first, []]), "two to four sides"),
        (json!([first, { "seed": 2 }]), "algorithm, nodes, options, broken"),
        (json!([first, { "algorithm": "nonesuch" }]), "nonesuch"),
        (json!([first, { "algorithm": "work-stealing" }]), "cannot be compared"),
    ];
    for (sides, complaint) in cases {
        let refusal = Comparison::read(&shared(json!([])), &json!({ "sides": sides })).err();
        assert!(refusal.unwrap().to_string().contains(complaint), "{sides}");
    }
    for saved in [json!(null), json!(7), json!([])] {
        assert!(Comparison::read(&shared(json!([])), &saved).is_err());
    }
}

#[test]
fn a_digest_counts_only_for_todays_revision_and_within_the_run() {
    let today = registry().named("raft").unwrap().revision();
    let side = |shared: &Link, revisions: Value, at_ms: u32| {
        let saved = json!({ "sides": pair(), "revisions": revisions, "at_ms": at_ms, "digests": ["a", "b"] });
        let comparison = Comparison::read(shared, &saved).unwrap();
        assert_eq!(comparison.to_json(), read(shared).to_json());
        let side = comparison.side(&shared.scenario, 1).unwrap();
        (side.correction().is_some(), side.digest.is_some())
    };
    let (new, old) = (shared(json!([])), Link { revision: 1, ..shared(json!([])) });
    assert_eq!(side(&new, json!([1, today]), 900), (false, true));
    assert_eq!(side(&new, json!([1, today]), 3_000_000), (false, false));
    assert_eq!(side(&new, json!([today, 1]), 900), (true, false));
    assert_eq!(side(&new, json!([today, 99]), 900), (true, false));
    assert_eq!(side(&new, json!([today, "x"]), 900), (false, true));
    assert_eq!(side(&new, json!(null), 900), (true, false));
    assert_eq!(side(&old, json!(null), 900), (true, false));
}

#[test]
fn an_edit_changes_one_side_and_what_all_share() -> Result<(), Problem> {
    let shared = shared(json!([]));
    let patch = json!({ "nodes": 7, "options": { "pre_vote": true }, "seed": null });
    let revised = read(&shared).edited(&shared.scenario, 1, &patch)?;
    let second = json!({ "algorithm": "raft", "nodes": 7, "options": { "pre_vote": true } });
    assert_eq!(*sides(&revised), json!([pair()[0], second]));
    let scenario = revised.link.scenario;
    assert_eq!((scenario.size, scenario.seed, scenario.options.is_empty()), (7, 1, true));
    Ok(())
}

#[test]
fn removing_the_largest_side_says_which_actions_went() -> Result<(), Problem> {
    let shared = shared(json!([at(100, json!({ "crash": 5 }))]));
    let revised = read(&shared).arranged(&shared.scenario, &[1, 1])?;
    assert_eq!(*sides(&revised), json!([pair()[1], pair()[1]]));
    assert!(revised.link.scenario.actions.is_empty() && revised.dropped.is_some());
    assert!(read(&shared).arranged(&shared.scenario, &[0]).is_err());
    Ok(())
}

#[test]
fn a_run_keeps_its_options_from_its_rivals() -> Result<(), Problem> {
    let own = json!({ "algorithm": "raft", "nodes": 4, "options": { "pre_vote": true } });
    let revised = Comparison::of_run(&scenario(&own), &["bully", "raft", "zab", "ring"])?;
    let rival = |name| json!({ "algorithm": name, "nodes": 4 });
    assert_eq!(*sides(&revised), json!([own, rival("bully"), rival("zab")]));
    assert!(revised.link.scenario.options.is_empty());
    Ok(())
}

#[test]
fn an_action_keeps_later_ones_and_finds_each_sides_former_leader() -> Result<(), Problem> {
    let shared = shared(json!([at(600, json!({ "crash": "leader" })), at(1900, json!("heal"))]));
    let restart = json!({ "restart": "former-leader" });
    let acted = with_action(&shared.scenario, 1500 * MILLISECOND, restart.clone())?;
    assert_eq!(acted.to_json()["actions"][1], at(1500, restart));
    assert_eq!(acted.actions.len(), 3);
    let down = |place, ms: Micros| {
        let mut run = read(&shared).side(&acted, place).unwrap().scenario.start();
        run.run(Stop::at(ms * MILLISECOND), None);
        let roles = each(&run.report(Narrator::english()), "role");
        roles.as_array().unwrap().iter().position(|role| role == "down")
    };
    assert_eq!(down(0, 1400), Some(4));
    assert!(down(1, 1400).is_some_and(|place| place < 3));
    assert_eq!([down(0, 1500), down(1, 1500)], [None, None]);
    Ok(())
}
