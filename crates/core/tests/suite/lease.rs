//! The lease follows client-go's leader election, and fencing stops what that cannot.

use crate::support::{
    at, each, report, report_at, scenario, sent, then, transcript, violated, with_seed,
};
use hustings_core::engine::{Property, Stop};
use hustings_core::hunt::Hunt;
use hustings_core::registry;
use serde_json::{Value, json};

/// client-go's timings. S3 asks first, holds the lease from 40 ms, and renews at 40, 2060, 4080 ms and so on.
fn kubernetes(nodes: u32, actions: &[Value]) -> Value {
    let mut json = registry().named("lease").unwrap().presets()["client-go"].clone();
    json["options"]["write_every_ms"] = 0.into();
    let base = json!({"algorithm": "lease", "nodes": nodes, "until_ms": 60_000,
        "network": {"latency_ms": 10}, "options": json["options"]});
    then(&base, actions)
}

fn write(ms: u32, node: u32, value: &str) -> Value {
    at(ms, json!({"write": {"node": node, "value": value}}))
}

fn leaders_at(json: &Value, ms: f64) -> Value {
    report_at(json, ms)["leaders"].clone()
}

/// S3 is paused with a client's write waiting, and wakes after S4 has taken over and written.
fn long_pause() -> Value {
    kubernetes(
        4,
        &[
            at(3000, json!({"pause": 3})),
            write(3000, 3, "old"),
            write(30_000, 4, "new"),
            at(31_000, json!({"resume": 3})),
        ],
    )
}

#[test]
fn the_preset_has_the_usual_timings_and_the_defaults_their_proportions() {
    let timings = |json: &Value| {
        let options = &scenario(json).to_full_json()["options"];
        json!([
            options["lease_duration_ms"],
            options["renew_deadline_ms"],
            options["retry_period_ms"]
        ])
    };
    assert_eq!(timings(&kubernetes(3, &[])), json!([15_000, 10_000, 2000]));
    assert_eq!(timings(&json!({"algorithm": "lease"})), json!([300, 200, 40]));
    let slow = json!({"algorithm": "lease", "network": {"latency_ms": 100}});
    assert_eq!(timings(&slow), json!([1500, 1000, 200]));
}

#[test]
fn of_those_who_race_one_wins_and_keeps_the_lease_with_one_call_a_renewal() {
    let end = report(&kubernetes(6, &[]));
    let roles = json!(["store", "resource", "leader", "follower", "follower", "follower"]);
    assert_eq!(each(&end, "role"), roles);
    assert_eq!([sent(&end, "Acquire"), sent(&end, "Conflict")], [4, 3]);
    assert_eq!((&end["election_ms"], &end["nodes"][0]["token"]), (&json!(40), &json!(1)));

    let alone = report(&kubernetes(3, &[]));
    assert_eq!([sent(&alone, "Get"), sent(&alone, "Renew")], [1, 1 + (60_000 - 40) / 2020]);
}

#[test]
fn a_waiting_contender_tries_every_one_to_two_point_two_retry_periods() {
    let mut json = kubernetes(4, &[]);
    json["until_ms"] = 3_600_000.into();
    let mean_wait = 3_600_000.0 / f64::from(sent(&report(&json), "Get")) - 20.0;
    assert!((mean_wait / 3200.0 - 1.0).abs() < 0.02, "{mean_wait}");
}

#[test]
fn a_successor_waits_a_whole_duration_from_when_it_saw_the_last_renewal() {
    let crash = kubernetes(4, &[at(2070, json!({"crash": "leader"}))]);
    // It sees the renewal up to one try late, and the expiry likewise.
    let (least, most) = (15_000.0, 15_000.0 + 2.0 * 4420.0 + 40.0);
    for seed in 0..100 {
        let end = report(&with_seed(&crash, seed));
        let failover = end["failover_ms"].as_f64().unwrap();
        assert!((least..most).contains(&failover), "{failover}");
        assert_eq!((&end["leaders"], &end["nodes"][3]["token"]), (&json!([4]), &json!(2)));
    }
}

#[test]
fn a_newcomer_waits_a_whole_duration_however_old_the_lease_is() {
    let late = kubernetes(
        4,
        &[
            at(1000, json!({"crash": 3})),
            at(1000, json!({"crash": 4})),
            at(30_000, json!({"restart": 4})),
        ],
    );
    assert_eq!(leaders_at(&late, 45_000.0), json!([]));
    assert_eq!(leaders_at(&late, 50_000.0), json!([4]));
}

#[test]
fn a_holder_that_is_cut_off_stops_at_its_deadline_before_anyone_takes_over() {
    let cut = kubernetes(5, &[at(3000, json!({"cut": [1, 3]}))]);
    assert_eq!(leaders_at(&cut, 4080.0 + 9999.0), json!([3]));
    assert_eq!(leaders_at(&cut, 4080.0 + 10_000.0), json!([]));
    assert_eq!(leaders_at(&cut, 2070.0 + 15_000.0), json!([]));
    assert_eq!(report(&cut)["nodes"][0]["token"], 2);
}

#[test]
fn one_lost_call_does_not_cost_the_lease() {
    let lost = kubernetes(4, &[at(2065, json!({"drop": {"from": 3, "to": 1}}))]);
    let told = transcript(&lost);
    assert!(told.contains("7060.000  S3 gives up on a call"), "{told}");
    assert!(!told.contains("stops leading"), "{told}");
    assert_eq!(report(&lost)["nodes"][0]["token"], 1);
}

#[test]
fn a_restarted_holder_takes_its_own_lease_back_at_once_and_the_store_forgets_nothing() {
    let restarts = [1, 2, 3].map(|node| at(3000, json!({"restart": node})));
    let json = then(&kubernetes(4, &[write(1000, 3, "kept")]), &restarts);
    let after = report_at(&json, 3040.0);
    assert_eq!(after["leaders"], json!([3]));
    assert_eq!(each(&after, "token"), json!([1, 1, 1, null]));
    assert_eq!(after["nodes"][1]["value"], "kept");
}

#[test]
fn releasing_spares_the_successor_the_wait_even_with_a_renewal_in_flight() {
    for at_ms in [3000, 2065] {
        let mut json = kubernetes(4, &[at(at_ms, json!({"resign": "leader"}))]);
        assert!(report(&json)["failover_ms"].as_f64().unwrap() > 15_000.0);
        json["options"]["release_on_cancel"] = true.into();
        let end = report(&json);
        assert!(end["failover_ms"].as_f64().unwrap() < 4500.0, "{end}");
        assert_eq!(each(&end, "role"), json!(["store", "resource", "observer", "leader"]));
        assert_eq!(end["nodes"][3]["token"], 2);
    }
}

#[test]
fn a_holder_never_releases_its_successors_lease() {
    let mut json = long_pause();
    json["options"]["release_on_cancel"] = true.into();
    let end = report(&json);
    assert_eq!((sent(&end, "Release"), &end["leaders"]), (0, &json!([4])));
}

#[test]
fn a_paused_holder_leads_on_for_a_whole_deadline_after_it_wakes() {
    assert_eq!(leaders_at(&long_pause(), 40_999.0), json!([3, 4]));
    assert_eq!(leaders_at(&long_pause(), 41_000.0), json!([4]));
}

#[test]
fn without_fencing_it_overwrites_its_successor_and_with_fencing_it_cannot() {
    let outcomes = |end: &Value| json!([end["requests"][0]["outcome"], end["nodes"][1]["value"]]);
    let mut json = long_pause();
    let fenced = report(&json);
    assert_eq!((outcomes(&fenced), violated(&fenced)), (json!(["refused", "new"]), vec![]));

    json["broken"] = json!(["fencing"]);
    let open = report(&json);
    assert_eq!((outcomes(&open), violated(&open)), (json!(["ok", "old"]), vec!["stale-write"]));
    assert_eq!(open["violations"][0]["nodes"], json!([2, 3, 4]));
    insta::assert_snapshot!(transcript(&json));
}

#[test]
fn a_pause_alone_is_enough_as_the_holder_writes_by_itself() {
    let json = json!({"algorithm": "lease", "broken": ["fencing"], "actions": [
        at(500, json!({"pause": "leader"})), at(1500, json!({"resume": "former-leader"}))]});
    for seed in 0..20 {
        assert_eq!(violated(&report(&with_seed(&json, seed))), ["stale-write"]);
    }
}

#[test]
fn an_old_token_is_good_until_the_resource_has_seen_a_newer_one() {
    let json = kubernetes(
        4,
        &[at(3000, json!({"pause": 3})), write(3000, 3, "old"), at(31_000, json!({"resume": 3}))],
    );
    let end = report(&json);
    assert_eq!((&end["nodes"][1]["value"], violated(&end)), (&json!("old"), vec![]));
}

#[test]
fn only_the_holder_writes_and_the_resource_answers_reads() {
    let asks = (1..=4).flat_map(|node| [write(9000, node, "x"), at(9100, json!({"read": node}))]);
    let end = report(&kubernetes(4, &Vec::from_iter(asks)));
    let requests = end["requests"].as_array().unwrap();
    let served: Vec<_> = requests.iter().filter(|it| it["outcome"] == "ok").collect();
    let served: Value =
        served.iter().map(|it| json!([it["kind"], it["node"], it["value"]])).collect();
    assert_eq!(served, json!([["write", 3, "x"], ["read", 2, "x"], ["read", 3, "x"]]));
    assert!(requests.iter().all(|it| it["outcome"] != "pending"), "{requests:?}");
}

#[test]
fn what_client_go_refuses_is_refused() {
    let refusal = |nodes: u32, [lease, deadline, retry]: [u32; 3]| {
        let options = json!({"lease_duration_ms": lease, "renew_deadline_ms": deadline, "retry_period_ms": retry});
        let json = json!({"algorithm": "lease", "nodes": nodes, "options": options});
        registry().read(&json).err().map(|problem| problem.to_string()).unwrap_or_default()
    };
    assert_eq!(refusal(3, [122, 121, 100]), "");
    assert!(refusal(3, [121, 121, 100]).contains("shorter than the lease duration of 121 ms"));
    assert!(refusal(3, [122, 120, 100]).contains("shorter than the renew deadline of 120 ms"));
    assert!(refusal(2, [122, 121, 100]).contains("at least 3 nodes"));
}

#[test]
fn the_hunt_finds_a_stale_write_from_ten_seeds() {
    for preset in registry().named("lease").unwrap().presets().as_object().unwrap().values() {
        let json =
            json!({"algorithm": "lease", "broken": ["fencing"], "options": preset["options"]});
        for seed in 1..=10 {
            let mut hunt = Hunt::new(&scenario(&json), seed).unwrap();
            let trial = hunt.search(0..5000).unwrap_or_else(|| panic!("seed {seed} of {json}"));
            let found = hunt.scenario(trial);
            let mut replay = found.start();
            replay.run(Stop::at(found.end()), None);
            assert_eq!(replay.run_state().violations[0].property, Property::STALE_WRITE);
        }
    }
}
