//! What every state machine here is made of: ids, time, chance, and an outbox. It knows no protocol.

mod ids;
pub mod java;
mod named;
mod outbox;
mod random;
pub mod sort;
mod time;

pub use ids::{ClientId, Epoch, Host, ServerId, ServerSet, SessionId, Zxid};
pub(crate) use named::named;
pub use outbox::{Effect, Outbox, Port, Reports, Sends, Socket, Sockets, Timers, Writes};
pub use random::{Random, Stream};
pub use time::{Duration, Time};
