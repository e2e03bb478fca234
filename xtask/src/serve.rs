//! Serves a directory on loopback.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

use anyhow::{Context, Result};
use axum::Router;
use axum::http::HeaderValue;
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL};
use tower_http::{services::ServeDir, set_header::SetResponseHeaderLayer};

const DEFAULT_PORT: u16 = 8080;
pub const ANY_PORT: u16 = 0;

/// Only the default port gives way to a free one: whoever names a port means that port.
pub fn listen(port: Option<u16>) -> Result<TcpListener> {
    let wanted = port.unwrap_or(DEFAULT_PORT);
    match TcpListener::bind((Ipv4Addr::LOCALHOST, wanted)) {
        Err(error) if port.is_none() && error.kind() == ErrorKind::AddrInUse => listen(Some(ANY_PORT)),
        bound => bound.with_context(|| format!("cannot listen on port {wanted}")),
    }
}

/// Serves `dir` under `prefix`, which is empty or like `/name`, until the process is stopped.
pub fn run(listener: TcpListener, dir: &Path, prefix: &str) -> Result<()> {
    let files = ServeDir::new(dir).redirect_path_prefix(prefix);
    let site = match prefix {
        "" => Router::new().fallback_service(files),
        _ => Router::new().nest_service(prefix, files),
    };
    let header = |name, value| SetResponseHeaderLayer::overriding(name, HeaderValue::from_static(value));
    // After a rebuild, cached glue would not fit the new wasm.
    let site = site.layer(header(CACHE_CONTROL, "no-cache"));
    // Embed's snippets are pasted into pages of other origins.
    let site = site.layer(header(ACCESS_CONTROL_ALLOW_ORIGIN, "*"));
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async { Ok(axum::serve(tokio::net::TcpListener::from_std(listener)?, site).await?) })
}
