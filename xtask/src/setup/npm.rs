//! The packages in `package-lock.json`.

use anyhow::{Context, Result};
use which::which;
use xshell::cmd;

use crate::workspace::Workspace;

pub fn install(ws: &Workspace) -> Result<()> {
    // Inside node_modules, so that it goes when the packages do.
    const INSTALLED: &str = "node_modules/.installed-lock.json";
    let sh = ws.shell()?;
    let lock = sh.read_file("package-lock.json")?;
    if !sh.read_file(INSTALLED).is_ok_and(|installed| installed == lock) {
        let npm = which("npm").context("npm is missing: install Node.js 20.19 or later")?;
        cmd!(sh, "{npm} ci --include=dev --ignore-scripts --no-audit --no-fund").run()?;
        sh.write_file(INSTALLED, lock)?;
    }
    Ok(())
}
