//! Tables of ping times, as people paste and type them.

use crate::support::scenario;
use hustings_core::layout::Layout;
use serde_json::{Value, json};

const NAMES: [&str; 3] = ["fra", "lon", "sfo"];

fn regions(names: &[&str]) -> Value {
    names.iter().zip([2, 2, 1, 1]).map(|(name, size)| json!({"name": name, "size": size})).collect()
}

fn read(names: &[&str], pings: &str) -> Result<Value, String> {
    let layout = Layout::read(&json!({"regions": regions(names), "pings": pings}));
    layout.map(|it| it.to_json()).map_err(|problem| problem.to_string())
}

fn expected() -> Value {
    json!([["", "12.5", "140"], ["12.5", "", "130"], ["140", "130", ""]])
}

/// Tables that name their regions.
const NAMED: &[&str] = &[
    "\tfra\tlon\tsfo\nfra\t0\t12.5\t140\nlon\t12.5\t0\t130\nsfo\t140\t130\t0\n",
    "fra\tlon\tsfo\r\nfra\t\t12,5\t140\r\nlon\t12,5\t\t130\r\nsfo\t140\t130\t\r\n\t\t\t\r\n",
    "\u{feff}Source,FRA,LON,SFO\nFRA,-,12.5,140\nLON,12.5,-,130\nSFO,140,130,-",
    "\"\",\"fra\",\"lon\",\"sfo\"\n\"fra\",0,\"12,5\",140\n\"lon\",\"12,5\",0,130\n\"sfo\",140,130,0",
    "RTT (ms);fra;lon;sfo\nfra;;12,5;140\nlon;;;130\nsfo;;;",
    "Ping times\n\tfra\tlon\tsfo\nfra\t\t\t\nlon\t12.5\t\t\nsfo\t140\t130\t",
    "\tlon\tsfo\nfra\t12.5\t140\nlon\t\t130",
    "\tfra\tlon\nlon\t12.5\nsfo\t140\t130",
    "\tfra\tlon\tsfo\nfra\t0\t12.5\t140\nlon\t0\t0\t130\nsfo\t0\t0\t0",
    "\tsfo\tfra\tlon\nlon\t129\t12\t0\nsfo\t0\t141\t131\nfra\t139\t0\t13",
    "| | fra | lon | sfo |\n|---|--:|--:|--:|\n| **fra** | – | 12.5 ms | 140 ms |\n| **lon** | | – | 130 ms |\n| **sfo** | | | – |",
    "      fra   lon   sfo\nfra     0  12,5   140\nlon  12,5     0   130\nsfo   140   130     0",
    "      fra   lon   sfo\nfra        12.5   140\nlon  12.5         130\nsfo   140   130",
    "     lon     sfo\nfra  12.5 ms 0.14 s\nlon          130ms",
    "fra lon sfo\nlon 12.5\nsfo 140 130",
    "ms fra lon sfo\nfra 0\nlon 12.5 0\nsfo 140 130 0",
    "fra: 0, 12,5, 140\nlon: 12,5, 0, 130\nsfo: 140, 130, 0",
    "fra\t0\t12.5\t140\nlon\t12.5\t0\t130\nsfo\t140\t130\t0",
    "fra\tlon\tsfo\n0\t12.5\t140\n12.5\t0\t130\n140\t130\t0",
    "seconds\tfra\tlon\tsfo\nfra\t0\t0,0125\t0,140\nlon\t\t0\t0,13\nsfo\t\t\t0",
    "fra-lon 12.5ms\nfra-sfo 140 ms\nlon-sfo 0.13 s",
    "fra – lon: 12,5 ms\nsfo ↔ fra = ~140\n- lon to sfo 130000 µs.",
    "fra lon 12.5\nfra sfo 140\nlon sfo 130\nsfo lon 130",
    "from,to,rtt_ms\nfra,lon,12.5\nfra,sfo,140\nlon,sfo,130\n",
    "fra\tlon\t12,5\t\nfra\tsfo\t140\t\nlon\tsfo\t130\t",
    "fra-lon 12.5ms, fra-sfo 140ms; lon->sfo 130",
    "fra到lon：１２.５毫秒\nfra，sfo，140\nlon\u{a0}sfo\u{3000}130 毫秒",
];

const UNNAMED: &[&str] = &[
    "0\t12.5\t140\n12.5\t0\t130\n140\t130\t0",
    "\t12.5\t140\n\t\t130\n\t\t",
    "0,12.5,140\n12.5,0,130\n140,130,0",
    "12,5 140\n130",
    "12.5\n140 130",
    "0\n12.5 0\n140 130 0",
    "0 12.5 140\n0 130\n0",
];

#[test]
fn every_way_of_writing_a_table_gives_the_same_times() {
    for text in NAMED.iter().chain(UNNAMED) {
        assert_eq!(read(&NAMES, text).map(|it| it["pings"].clone()), Ok(expected()), "{text}");
    }
}

#[test]
fn a_table_alone_names_its_regions_or_gets_letters() {
    let alone = |text: &str| {
        let layout =
            Layout::read(&json!({"pings": text})).unwrap_or_else(|it| panic!("{text}: {it}"));
        let raft = scenario(&json!({"algorithm": "raft"}));
        raft.edited(&layout.patch(&raft)).unwrap()
    };
    for (texts, names) in [(NAMED, NAMES), (UNNAMED, ["a", "b", "c"])] {
        for text in texts {
            let cluster = alone(text);
            let [a, b, c] = names.map(|name| {
                cluster
                    .regions
                    .iter()
                    .find(|it| it.is_called(name))
                    .unwrap_or_else(|| panic!("{text}"))
                    .nodes
            });
            let one_way =
                |(a, b)| cluster.link_table().between(a, b, cluster.network).unwrap().typical;
            assert_eq!([(a, b), (a, c), (b, c)].map(one_way), [6250, 70_000, 65_000], "{text}");
            assert_eq!(cluster.size, 3, "{text}");
        }
    }
}

#[test]
fn names_may_hold_hyphens_digits_and_spaces() {
    let cases: [(_, &[&str]); 2] = [
        (
            ["us-east-1", "eu-west-1", "ap-south-1"],
            &[
                "us-east-1 eu-west-1 12.5\nus-east-1 - ap-south-1 140\neu-west-1-ap-south-1 130",
                "us-east-1, eu-west-1, 12.5\nus-east-1, ap-south-1, 140\neu-west-1, ap-south-1, 130",
                "us-east-1\teu-west-1\tap-south-1\n0\t12.5\t140\n12.5\t0\t130\n140\t130\t0",
                "us-east-1 eu-west-1\neu-west-1 12.5\nap-south-1 140 130",
            ],
        ),
        (
            ["US East", "West Europe", "Japan"],
            &[
                "US East West Europe Japan\nUS East 0 12.5 140\nWest Europe 12.5 0 130\nJapan 140 130 0",
                "US East West Europe 12.5\nUS East – Japan 140\nWest Europe,Japan,130",
                "\tUS East\tWest Europe\nWest Europe\t12.5\t\nJapan\t140\t130",
            ],
        ),
    ];
    for (names, texts) in cases {
        for text in texts {
            assert_eq!(read(&names, text).map(|it| it["pings"].clone()), Ok(expected()), "{text}");
        }
    }
}

#[test]
fn two_regions_need_one_time() {
    for text in [
        "70",
        "70 ms",
        "a b 70",
        "\tb\na\t70",
        "0 70\n70 0",
        "\ta\tb\na\t\t70\nb\t70\t",
        "a b\na 70",
    ] {
        assert_eq!(
            read(&["a", "b"], text).map(|it| it["pings"][0][1].clone()),
            Ok(json!("70")),
            "{text}"
        );
    }
}

#[test]
fn a_round_trip_is_two_flights_and_the_diagonal_is_inside_a_region() {
    let pings = "\tfra\tlon\tsfo\nfra\t2\t14-18 ms\t140\nlon\t\t0\t1,200.5\nsfo\t\t\t3";
    let layout = Layout::read(&json!({"regions": regions(&NAMES), "pings": pings})).unwrap();
    assert_eq!(
        layout.patch(&scenario(&json!({"algorithm": "raft"}))),
        json!({
            "nodes": 5, "regions": {"fra": [1, 2], "lon": [3, 4], "sfo": [5]},
            "network": {"latency_ms": 0.5, "links": [
                {"between": ["fra", "fra"], "latency_ms": 1},
                {"between": ["fra", "lon"], "latency_ms": [7, 9]},
                {"between": ["fra", "sfo"], "latency_ms": 70},
                {"between": ["lon", "sfo"], "latency_ms": 600.25},
            ]},
        })
    );
}

#[test]
fn a_bad_table_is_refused_with_its_cause() {
    let cases = [
        ("fra lon 12\nfra sfo 140", "no ping time between “lon” and “sfo”"),
        ("", "no ping time between “fra” and “lon”"),
        (
            "fra lon 12\nfra sfo 140\nlon sof 130",
            "“sof”, which is not one of the regions: fra, lon, sfo",
        ),
        ("fra lon 12\nlon fra 120", "12 ms one way round and 120 ms the other"),
        ("\tlon\tsfo\nfra\t12\tslow\nlon\t\t130", "Between “fra” and “sfo”: “slow” is not a time"),
        ("fra,lon,-12", "“-12” is not a time"),
        ("fra lon 9-7", "“9-7” is not a time"),
        ("fra\tlon\t1,200", "the comma in “1,200” could be"),
        (
            "fra lon sfo\nfra 0 12 140 7\nlon 12 0 130\nsfo 140 130 0",
            "“fra 0 12 140 7” does not fit",
        ),
        ("fra lon sfo\nfra 0 12 140\nlon 12 130\nsfo 140 130 0", "“lon 12 130” does not fit"),
        (
            "fra-lon 12\nfra-sfo 140\nlon-sfo far",
            "“lon-sfo far” should have two regions and a time",
        ),
        ("fra,lon,12\nfra,sfo,140\nlon,sfo,", "no ping time between “lon” and “sfo”"),
        ("\tfra\tlon\tsfo\nfra\t2\t60\t140\nlon\t60\t2\t\nsfo\t140\t\t", "between “lon” and “sfo”"),
        ("fra lon sfo\nfra 2 60 140\nlon 60 2\nsfo 140", "inside “lon” would take 60 ms"),
        ("hello there", "no ping times"),
    ];
    for (text, cause) in cases {
        let message = read(&NAMES, text).unwrap_err();
        assert!(message.contains(cause), "{text}: {message}");
    }
    assert!(read(&["a", "A"], "1").unwrap_err().contains("Two regions are called"));
    assert!(read(&["a", "7"], "1").unwrap_err().contains("Region 2 needs a name"));
    assert!(read(&NAMES, &"1 ".repeat(60_000)).unwrap_err().contains("too big"));
}

#[test]
fn no_cut_or_slip_in_a_table_panics() {
    for text in NAMED.iter().chain(UNNAMED) {
        let mut accepted = 0;
        for (at, character) in text.char_indices() {
            let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
            for damaged in [
                before.to_owned(),
                after.to_owned(),
                [before, after].concat(),
                [before, "\n", after].concat(),
            ] {
                accepted += u32::from(read(&NAMES, &damaged).is_ok());
                accepted += u32::from(Layout::pasted(&json!({}), &damaged).is_ok());
            }
        }
        assert!(accepted > 0, "{text}");
    }
}

#[test]
fn pasting_keeps_the_sizes_and_picks_from_a_providers_whole_table() {
    let form = json!({"regions": regions(&NAMES)});
    let pasted = |text: &str| Layout::pasted(&form, text).unwrap().to_json();
    assert_eq!(
        pasted("sfo fra 140")["regions"],
        json!([{"name": "sfo", "size": 1}, {"name": "fra", "size": 2}])
    );
    assert_eq!(pasted("a b 1\na c 2")["regions"], regions(&["a", "b", "c"]));

    let others: String = (0..40).map(|it| format!("fra other{it} 99\n")).collect();
    let whole = others + "fra lon 12.5\nfra sfo 140\nlon sfo 130";
    assert_eq!(pasted(&whole), json!({"regions": regions(&NAMES), "pings": expected()}));
    assert_eq!(read(&NAMES, &whole), Ok(pasted(&whole)));
}

#[test]
fn a_form_that_is_applied_unchanged_loses_nothing() {
    let cluster = scenario(&json!({
        "algorithm": "raft", "nodes": 6, "regions": {"a": [1, 4], "b": [2, 3], "c": [5]},
        "network": {"latency_ms": 1, "links": [
            {"between": ["a", "b"], "latency_ms": [7, 9], "loss": 0.1},
            {"between": [1, 5], "latency_ms": 70},
        ]},
        "actions": [{"at_ms": 5, "do": {"crash": "c"}}],
    }));
    let form = Layout::of(&cluster).to_json();
    let applied = cluster.edited(&Layout::read(&form).unwrap().patch(&cluster)).unwrap();
    let end = cluster.end().into();
    assert_eq!(
        (&applied.regions, applied.digest_at(end)),
        (&cluster.regions, cluster.digest_at(end))
    );
}
