//! What applications build on ZooKeeper. A recipe uses only the client's own API; no server knows that it exists.

mod lock;

pub use lock::{Lock, Standing, Verdict, sequence_of};
