//! A run that would take minutes or gigabytes is refused, with the limit that it met.

use zooscope_core::Timeline;
use zooscope_core::scenario::Scenario;

fn refusal(text: &str) -> String {
    Scenario::parse(text).unwrap().run().error.map(|error| error.to_string()).unwrap_or_default()
}

#[test]
fn a_wait_that_is_too_busy_is_refused_before_it_is_over() {
    let text = "servers 15\nconfig tickTime=10\nwait 23h\nmark start";
    assert!(refusal(text).starts_with("line 3: over the limit of 40 million events"));
    let mut timeline = Timeline::new(Scenario::parse(text).unwrap());
    timeline.seek_end();
    assert_eq!(timeline.run().error().unwrap().to_string(), refusal(text));
    assert!(timeline.time().0 < 3_600_000_000);
}

#[test]
fn a_day_of_the_largest_ensemble_is_not() {
    let mut run = Timeline::new(Scenario::parse("servers 15\nwait 23h").unwrap());
    // Past the point at which the rest of a wait is estimated.
    (0..600_000).for_each(|_| assert!(run.explore()));
    assert_eq!(run.head().error(), None);
}

#[test]
fn sessions_that_pile_up_meet_the_limit_of_history() {
    let text = "servers 15\nconfig tickTime=600000 maxSessionTimeout=10 minSessionTimeout=10\ncurator bob &\nwait 2h";
    assert!(refusal(text).starts_with("line 4: over the limit of 512 MB of history"), "{}", refusal(text));
}
