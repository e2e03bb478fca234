//! Python's tools, in virtual environments under the target directory.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::cmd;

use super::apt;
use crate::workspace::Workspace;

/// Installs `xtask/requirements{suffix}.txt`, and returns the environment's interpreter.
pub fn install(ws: &Workspace, suffix: &str) -> Result<PathBuf> {
    let (sh, requirements) = (ws.shell()?, format!("xtask/requirements{suffix}.txt"));
    let venv = ws.target.join(format!("xtask/venv{suffix}"));
    let python = venv.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let (wanted, stamp) = (sh.read_file(&requirements)?, venv.join("installed.txt"));
    if python.exists() && sh.read_file(&stamp).is_ok_and(|installed| installed == wanted) {
        return Ok(python);
    }
    // Debian ships Python without the part that puts pip in an environment.
    if cmd!(sh, "python3 -c 'import ensurepip'").quiet().ignore_stderr().run().is_err() {
        apt::install(&sh, "python3-venv").context("this needs Python 3.10 or later, with venv")?;
    }
    cmd!(sh, "python3 -m venv --clear {venv}").run()?;
    cmd!(sh, "{python} -m pip install --quiet --disable-pip-version-check --requirement {requirements}").run()?;
    sh.write_file(stamp, wanted)?;
    Ok(python)
}
