//! Debian's packages.

use anyhow::{Result, ensure};
use which::which;
use xshell::{Shell, cmd};

/// Installs a package if we are root. It never calls sudo: that is for the user to decide.
pub fn install(sh: &Shell, package: &str) -> Result<()> {
    ensure!(which("apt-get").is_ok(), "this system has no apt-get");
    ensure!(cmd!(sh, "id -u").read()? == "0", "it takes root to run `sudo apt-get install {package}`");
    // One unreachable source fails the update, though the package may come from another.
    cmd!(sh, "apt-get update -qq").ignore_status().run()?;
    cmd!(sh, "apt-get install -qq --no-install-recommends {package}").env("DEBIAN_FRONTEND", "noninteractive").run()?;
    Ok(())
}
