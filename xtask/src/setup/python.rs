//! Ruff and mypy, in a virtual environment under the target directory.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::cmd;

use super::apt;
use crate::workspace::Workspace;

const REQUIREMENTS: &str = "xtask/requirements.txt";

/// Returns the environment's interpreter.
pub fn install(ws: &Workspace) -> Result<PathBuf> {
    let sh = ws.shell()?;
    let venv = ws.target.join("xtask/venv");
    let python = venv.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let (wanted, stamp) = (sh.read_file(REQUIREMENTS)?, venv.join("installed.txt"));
    if python.exists() && sh.read_file(&stamp).is_ok_and(|installed| installed == wanted) {
        return Ok(python);
    }
    // Debian ships Python without the part that puts pip in an environment.
    if cmd!(sh, "python3 -c 'import ensurepip'").quiet().ignore_stderr().run().is_err() {
        apt::install(&sh, "python3-venv").context("the Python lints need Python 3.10 or later, with venv")?;
    }
    cmd!(sh, "python3 -m venv --clear {venv}").run()?;
    cmd!(sh, "{python} -m pip install --quiet --disable-pip-version-check --requirement {REQUIREMENTS}").run()?;
    sh.write_file(stamp, wanted)?;
    Ok(python)
}
