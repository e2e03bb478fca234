//! Every lint and every test.

use std::time::UNIX_EPOCH;

use anyhow::{Result, ensure};
use xshell::cmd;

use crate::setup::rust::WASM_TARGET;
use crate::wasm::Build;
use crate::workspace::Workspace;
use crate::{dist, serve, setup};

/// Carries on after a failure, so that one run shows everything there is to fix.
pub fn run(ws: &Workspace, with_sites: bool) -> Result<()> {
    setup::rust::install_linters(ws)?;
    let toolchain = setup::rust::wasm_toolchain(ws)?;
    setup::npm::install(ws)?;
    let python = setup::python::install(ws)?;
    setup::chromium::install(ws)?;

    let (sh, wasm_sh, wasm_cargo) = (ws.shell()?, toolchain.shell(ws)?, toolchain.program("cargo"));
    let [eslint, tsc, playwright] = ["eslint", "tsc", "playwright"].map(|name| ws.npm_bin(name));
    sh.set_var("RUFF_CACHE_DIR", ws.target.join("xtask/ruff"));
    sh.set_var("MYPY_CACHE_DIR", ws.target.join("xtask/mypy"));

    let mut steps = Steps::default();
    steps.run("rustfmt", || cmd!(sh, "cargo fmt --all --check").run());
    steps.run("clippy", || cmd!(sh, "cargo clippy --workspace --all-targets --all-features -- -D warnings").run());
    for build in Build::ALL {
        let args = build.cargo_args();
        steps.run(&format!("clippy on {}", build.name()), || {
            cmd!(wasm_sh, "{wasm_cargo} clippy {args...} --target {WASM_TARGET} -- -D warnings").run()
        });
    }
    steps.run("eslint", || cmd!(sh, "{eslint} --max-warnings 0").run());
    steps.run("tsc", || cmd!(sh, "{tsc}").run());
    steps.run("ruff check", || cmd!(sh, "{python} -m ruff check").run());
    steps.run("ruff format", || cmd!(sh, "{python} -m ruff format --check").run());
    steps.run("mypy", || cmd!(sh, "{python} -m mypy").run());
    steps.run("cargo test", || cmd!(sh, "cargo test --workspace --all-features --no-fail-fast").run());
    steps.run("cargo test on the figure", || cmd!(sh, "cargo test --package zooscope-web --lib figure").run());
    if steps.run("dist", || dist::write(ws)) {
        steps.run("browser tests", || cmd!(sh, "{playwright} test --project browser").run());
        if with_sites {
            steps.run("sites and the npm package", || cmd!(sh, "{playwright} test --project sites").run());
        }
    }
    if with_sites {
        steps.run("cargo package", || package(ws));
    }

    ensure!(steps.failed.is_empty(), "failed: {}", steps.failed.join(", "));
    eprintln!("\nEverything passed.");
    Ok(())
}

/// Serves `dist/` to the browser tests, and tells Playwright where that, the command line and Chromium are.
pub fn server(ws: &Workspace) -> Result<()> {
    // Nothing is served at `/`, so an absolute URL in the site fails the tests.
    const PREFIX: &str = "/some/sub-path";
    ensure!(ws.dist().join("index.html").exists(), "there is no dist/ yet: run `cargo xtask dist`");
    let (cli, chromium) = (dist::build_cli(ws)?, setup::chromium::install(ws)?);
    let listener = serve::listen(Some(serve::ANY_PORT))?;
    println!("ready\thttp://{}{PREFIX}/\t{}\t{}", listener.local_addr()?, cli.display(), chromium.display());
    serve::run(listener, &ws.dist(), PREFIX)
}

/// In a new folder each time, or Cargo would check each crate against the copy of its siblings that it unpacked first.
fn package(ws: &Workspace) -> Result<()> {
    let (sh, runs) = (ws.shell()?, ws.target.join("xtask/package"));
    sh.remove_path(&runs)?;
    let dir = runs.join(UNIX_EPOCH.elapsed()?.as_secs().to_string());
    Ok(cmd!(sh, "cargo package --allow-dirty --workspace --exclude xtask --exclude zooscope-tests --target-dir {dir}")
        .run()?)
}

#[derive(Default)]
struct Steps {
    failed: Vec<String>,
}

impl Steps {
    /// Returns whether the step passed.
    fn run<T, E: Into<anyhow::Error>>(&mut self, name: &str, step: impl FnOnce() -> Result<T, E>) -> bool {
        eprintln!("\n== {name}");
        let Err(error) = step() else { return true };
        eprintln!("error: {:#}", error.into());
        self.failed.push(name.to_owned());
        false
    }
}
