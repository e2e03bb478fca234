//! Measures the budgets: natively, then in Chromium on the builds that ship, then `serve` beside Apache ZooKeeper.

use anyhow::Result;
use xshell::cmd;

use crate::workspace::Workspace;
use crate::{dist, setup};

pub fn run(ws: &Workspace) -> Result<()> {
    dist::write(ws)?;
    setup::chromium::install(ws)?;
    let (sh, playwright) = (ws.shell()?, ws.npm_bin("playwright"));
    cmd!(sh, "cargo bench --quiet --package zooscope-tests --bench native").quiet().run()?;
    cmd!(sh, "{playwright} test --config tests/bench/playwright.config.js").quiet().run()?;
    if cfg!(target_os = "linux") {
        setup::java::install(ws)?;
        cmd!(sh, "cargo build --quiet --release --package zooscope").quiet().run()?;
        cmd!(sh, "python3 tests/real-clients/bench.py")
            .env("ZOOSCOPE", ws.target.join("release/zooscope"))
            .quiet()
            .run()?;
    }
    Ok(())
}
