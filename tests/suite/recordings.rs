//! Scenario files give the answers written in them, whatever the seed.

use similar::TextDiff;
use zooscope_core::scenario::Scenario;

use crate::files_in;

fn check_folder(folder: &str) {
    let mut failures = Vec::new();
    for (path, text) in files_in(folder) {
        let scenario = Scenario::parse(&text).unwrap();
        failures.extend((0..20).find_map(|seed| {
            let report = scenario.clone().with_seed(seed).run();
            let diff = report.mismatch().map(|(old, new)| TextDiff::from_lines(&old, &new).unified_diff().to_string());
            let broken = report.has_failed_guarantee().then(|| format!("{:?}", report.broken));
            let fault = report.error.map(|error| error.to_string()).or(diff).or(broken)?;
            Some(format!("{}, seed {seed}:\n{fault}", path.display()))
        }));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// These answers come from Apache ZooKeeper.
#[test]
fn recordings_of_real_zookeeper_hold_for_seeds_0_to_19() {
    check_folder("recordings");
}

/// These use statements that only the simulator has.
#[test]
fn our_own_scenarios_hold_for_seeds_0_to_19() {
    check_folder("scenarios");
}

#[test]
fn a_star_matches_any_value_and_nothing_else() {
    let mismatch = |recorded: &str| {
        let text = format!(
            "client a\n#> a: WatchedEvent state:SyncConnected type:None path:null\na> create /k 'x = 1'\n#> Created /k\na> get /k\n#> {recorded}\n"
        );
        Scenario::parse(&text).unwrap().run().mismatch().is_some()
    };
    assert!(!mismatch("x = *"));
    assert!(!mismatch("x = 1"));
    assert!(mismatch("x = 2"));
    assert!(mismatch("y = *"));
    assert!(mismatch("x = *\n#> more"));
}

#[test]
fn a_transcript_is_a_scenario_that_prints_itself() {
    for (path, text) in files_in("recordings") {
        let transcript = Scenario::parse(&text).unwrap().run().transcript();
        assert_eq!(Scenario::parse(&transcript).unwrap().run().transcript(), transcript, "{}", path.display());
    }
}

#[test]
fn the_examples_in_the_docs_give_the_answers_shown() {
    let examples: Vec<&str> = include_str!("../../docs/scenarios.md").split("```zk\n").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let text = example.split("```").next().unwrap();
        assert_eq!(Scenario::parse(text).unwrap().run().transcript(), text);
    }
}
