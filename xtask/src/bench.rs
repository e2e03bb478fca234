//! Measures the budgets: natively, then in Chromium on the builds that ship.

use anyhow::Result;
use xshell::cmd;

use crate::workspace::Workspace;
use crate::{dist, setup};

pub fn run(ws: &Workspace) -> Result<()> {
    dist::write(ws)?;
    setup::chromium::install(ws)?;
    let (sh, playwright) = (ws.shell()?, ws.npm_bin("playwright"));
    cmd!(sh, "cargo bench --quiet --package zooscope-tests --bench native").quiet().run()?;
    Ok(cmd!(sh, "{playwright} test --config tests/bench/playwright.config.js").quiet().run()?)
}
