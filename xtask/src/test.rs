//! Every lint and every test.

use std::time::UNIX_EPOCH;

use anyhow::{Result, ensure};
use xshell::cmd;

use crate::setup::rust::WASM_TARGET;
use crate::wasm::Build;
use crate::workspace::Workspace;
use crate::{dist, serve, setup};

/// Carries on after a failure, so that one run shows everything there is to fix.
pub fn run(ws: &Workspace, is_all: bool) -> Result<()> {
    setup::rust::install_linters(ws)?;
    let toolchain = setup::rust::wasm_toolchain(ws)?;
    setup::npm::install(ws)?;
    let python = setup::python::install(ws, "")?;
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
        if is_all {
            steps.run("sites and the npm package", || cmd!(sh, "{playwright} test --project sites").run());
            steps.run("embedding in Firefox", || -> Result<()> {
                setup::browsers::install_firefox(ws)?;
                Ok(cmd!(sh, "{playwright} test --project firefox").run()?)
            });
            if cfg!(target_os = "linux") {
                steps.run("embedding in WebKit", || -> Result<()> {
                    setup::browsers::install_webkit(ws)?;
                    Ok(cmd!(sh, "{playwright} test --project webkit").run()?)
                });
            }
        }
    }
    if is_all {
        steps.run("real clients", || real_clients(ws));
        steps.run("cargo package", || package(ws));
        steps.run("the oldest Rust", || check_with_oldest_rust(ws));
    }

    ensure!(steps.failed.is_empty(), "failed: {}", steps.failed.join(", "));
    eprintln!("\nEverything passed.");
    Ok(())
}

/// Serves `dist/` to the browser tests, and tells Playwright where that, the command line and the browsers are.
pub fn server(ws: &Workspace) -> Result<()> {
    // Nothing is served at `/`, so an absolute URL in the site fails the tests.
    const PREFIX: &str = "/some/sub-path";
    ensure!(ws.dist().join("index.html").exists(), "there is no dist/ yet: run `cargo xtask dist`");
    let (cli, chromium) = (dist::build_cli(ws)?, setup::chromium::install(ws)?);
    let listener = serve::listen(Some(serve::ANY_PORT))?;
    let [firefox, webkit] = [setup::browsers::firefox(), setup::browsers::webkit()].map(Option::unwrap_or_default);
    let programs = [cli, chromium, firefox, webkit].map(|path| path.display().to_string()).join("\t");
    println!("ready\thttp://{}{PREFIX}/\t{programs}", listener.local_addr()?);
    serve::run(listener, &ws.dist(), PREFIX)
}

fn real_clients(ws: &Workspace) -> Result<()> {
    setup::java::install(ws)?;
    let (sh, python) = (ws.shell()?, setup::python::install(ws, "-clients")?);
    sh.set_var("ZOOSCOPE", dist::build_cli(ws)?);
    Ok(cmd!(sh, "{python} -B -m pytest -q -p no:cacheprovider tests/real-clients").run()?)
}

/// The second check is of the figure, which is what is left without the `app` feature.
fn check_with_oldest_rust(ws: &Workspace) -> Result<()> {
    let toolchain = setup::rust::oldest_toolchain(ws)?;
    let (sh, cargo) = (toolchain.shell(ws)?, toolchain.program("cargo"));
    sh.set_var("CARGO_TARGET_DIR", ws.target.join("xtask/oldest"));
    cmd!(sh, "{cargo} check --locked --workspace --all-targets --all-features").run()?;
    Ok(cmd!(sh, "{cargo} check --locked --workspace").run()?)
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
