//! A namespace, a transaction, a cache and a lock, through the crash of a leader.
//!
//! Run it with `cargo run -p zooscope-core --example curator`.

use zooscope_core::ensemble::{Ensemble, Error};
use zooscope_core::{Duration, Scope};

fn main() -> Result<(), Error> {
    let ensemble = Ensemble::new(3)?;
    let alice = ensemble.client("alice").namespace("shop").on_state(|state| println!("alice is {state:?}")).start()?;
    let bob = ensemble.client("bob").namespace("shop").session_timeout(Duration::seconds(10)).start()?;

    alice.create("/stock/apples").data("7").creating_parents().run()?;
    let stock =
        bob.cache("/stock", Scope::Children, |event| println!("bob hears {} {}", event.kind.name(), event.path))?;

    let lock = alice.lock("/locks/stock")?;
    let (_, apples) = alice.get("/stock/apples").run()?;
    ensemble.run("crash leader\nwait 3s")?;
    alice
        .transaction()
        .check("/stock/apples", apples.version)
        .set("/stock/apples", "6")
        .create("/sold", "1")
        .commit()?;
    lock.release()?;

    for (path, data) in stock.nodes()? {
        println!("bob has {path} = {}", String::from_utf8_lossy(&data));
    }
    Ok(())
}
