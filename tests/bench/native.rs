//! The simulator's budgets, measured natively, with history kept and every guarantee checked.

use std::time::Instant;

use peak_alloc::PeakAlloc;
use zooscope_core::Timeline;
use zooscope_core::scenario::Scenario;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const RUNS: usize = 15;

/// Each kind of workload, with `N` for its size, and the smaller of the two sizes that are compared.
const WORKLOADS: [(&str, &str, usize); 7] = [
    ("sequential nodes", "client a s1\nrepeat N a> create -s /n", 5_000),
    ("cached children", "curator a s1\nclient b s2\na> cache /q --children\nrepeat N b> create -s /q/n-", 300),
    ("queued items", "client a s1\nrepeat N a> enqueue /jobs x\nrepeat N a> dequeue /jobs", 300),
    ("background writes", "curator a s1\na> create /x\nrepeat N a> set /x v --background &\nwait 1m", 5_000),
    ("lists of 1,000", "client a s1\nrepeat 1000 a> create -s /n\nrepeat N a> ls /", 300),
    ("levels of a path", "client a s1\na> create --parents PATH", 200),
    ("minutes idle", "client a s1\nwait Nm", 60),
];

struct Figures {
    seconds: f64,
    messages: f64,
    megabytes: f64,
}

fn explored(text: &str) -> Timeline {
    let mut timeline = Timeline::new(Scenario::parse(text).unwrap());
    timeline.seek_end();
    timeline
}

/// The fastest run. The shortest takes a few milliseconds, so any noise would swamp a ratio.
fn measure(text: &str) -> Figures {
    let runs = [(); RUNS].map(|()| {
        let (heap, start) = (HEAP.current_usage(), Instant::now());
        let timeline = explored(text);
        let (seconds, bytes) = (start.elapsed().as_secs_f64(), HEAP.current_usage() - heap);
        Figures { seconds, messages: timeline.view().messages_delivered as f64, megabytes: bytes as f64 / 1e6 }
    });
    runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap()
}

fn writes(count: u32) -> String {
    include_str!("writes.zk").replace("repeat 400", &format!("repeat {count}"))
}

fn row(name: &str, figure: String) {
    println!("  {name:<54}{figure:>12}");
}

fn main() {
    println!("Native");
    let idle = measure(include_str!("idle.zk"));
    let [few, more, most] = [400, 4_000, 40_000].map(|count| measure(&writes(count)));
    row("Messages a second, idle", format!("{:.0}", idle.messages / idle.seconds));
    row("Messages a second, under 4,000 writes", format!("{:.0}", more.messages / more.seconds));
    for (name, small, large) in [("400 to 4,000", &few, &more), ("4,000 to 40,000", &more, &most)] {
        row(&format!("Time, from {name} writes"), format!("{:.1} times", large.seconds / small.seconds));
        row(&format!("Memory, from {name} writes"), format!("{:.1} times", large.megabytes / small.megabytes));
    }
    for (name, text, size) in WORKLOADS {
        let sized = |size: usize| text.replace('N', &size.to_string()).replace("PATH", &"/a".repeat(size));
        let [small, large] = [size, 10 * size].map(|size| measure(&sized(size)));
        let (time, memory) = (large.seconds / small.seconds, large.megabytes / small.megabytes);
        row(&format!("Time and memory, {size} to {} {name}", 10 * size), format!("{time:.1}, {memory:.1} times"));
    }
    row("History after 400 writes", format!("{:.2} MB", few.megabytes));

    let mut timeline = explored(&writes(5_000));
    let (events, steps) = (timeline.run().ticks(), timeline.step_count());
    let seeks = (0..500).map(|index| {
        let start = Instant::now();
        timeline.seek_step(index * 7_919 % steps);
        start.elapsed().as_secs_f64()
    });
    row(&format!("Slowest of 500 seeks in {events} events"), format!("{:.1} ms", seeks.fold(0.0, f64::max) * 1e3));
}
