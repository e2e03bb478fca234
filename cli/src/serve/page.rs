//! Serves the sandbox, and one WebSocket that attaches it to the run: lines of the run go out, and faults come in.

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, anyhow, ensure};
use axum::Router;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Path as Segment, Request, State};
use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::task::spawn_local;
use tower_http::services::ServeDir;
use zooscope_core::scenario::MAX_BYTES;

use crate::serve::hub::{Hub, Source};

pub const HOW_TO_GET: &str = "There is no page beside this command. To watch the run, build one with `cargo xtask dist` in a checkout, and add `--page dist`.";

#[derive(Clone)]
struct Gate {
    /// As a browser that was given our address names us.
    host: String,
    token: String,
    attached: mpsc::Sender<WebSocket>,
}

/// `None` if none was named, and there is none beside the command.
pub fn find(named: Option<&Path>) -> Result<Option<PathBuf>> {
    let is_site = |folder: &Path| folder.join("zooscope-app_bg.wasm").exists();
    let Some(folder) = named else {
        return Ok(Some(std::env::current_exe()?.with_file_name("dist")).filter(|folder| is_site(folder)));
    };
    ensure!(is_site(folder), "{} is not the built site; `cargo xtask dist` writes that to dist/", folder.display());
    Ok(Some(folder.to_owned()))
}

/// Returns the page's address. Its token is in the fragment, which a browser sends to nobody.
pub async fn open(site: &Path, hub: Rc<Hub>) -> Result<String> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(|error| anyhow!("cannot make a token: {error}"))?;
    let (attached, mut sockets) = mpsc::channel(1);
    let gate = Gate {
        host: listener.local_addr()?.to_string(),
        token: format!("{:032x}", u128::from_be_bytes(secret)),
        attached,
    };
    let address = format!("http://{}/#live/{}", gate.host, gate.token);
    let router = Router::new()
        .route("/live/{token}", get(attach))
        .fallback_service(ServeDir::new(site))
        .layer(middleware::from_fn_with_state(gate.clone(), require_host))
        .with_state(gate);
    spawn_local(axum::serve(listener, router).into_future());
    spawn_local(async move {
        while let Some(socket) = sockets.recv().await {
            spawn_local(converse(socket, hub.clone()));
        }
    });
    Ok(address)
}

fn has(headers: &HeaderMap, name: HeaderName, value: &str) -> bool {
    headers.get(name).is_some_and(|given| given == value)
}

/// Another site's name can be made to resolve to 127.0.0.1.
async fn require_host(State(gate): State<Gate>, request: Request, next: Next) -> Response {
    if has(request.headers(), HOST, &gate.host) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, "Use the address that `zooscope serve` printed.").into_response()
    }
}

async fn attach(
    State(gate): State<Gate>,
    Segment(token): Segment<String>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    if token != gate.token || !has(&headers, ORIGIN, &format!("http://{}", gate.host)) {
        return StatusCode::FORBIDDEN.into_response();
    }
    upgrade.max_message_size(MAX_BYTES).on_upgrade(async move |socket| _ = gate.attached.send(socket).await)
}

/// Each message to the page is a word, a line break and the rest. `web/src/app/live.rs` reads them.
async fn converse(mut socket: WebSocket, hub: Rc<Hub>) -> Result<(), axum::Error> {
    let (mut record, mut refusals, mut sent) = (hub.record.subscribe(), hub.page_refusals.subscribe(), 0);
    record.mark_changed();
    socket.send(format!("servers\n{}", hub.connect_string()).into()).await?;
    loop {
        let message = tokio::select! {
            Ok(()) = record.changed() => {
                let record = record.borrow_and_update();
                let lines = &record.text[std::mem::replace(&mut sent, record.text.len())..];
                format!("{}\n{lines}", if record.is_full { "last" } else { "lines" })
            }
            Ok(words) = refusals.recv() => format!("refused\n{}", words.join("\n")),
            received = socket.recv() => {
                match received.transpose()? {
                    Some(Message::Text(lines)) => hub.enter(Source::Page, &lines),
                    Some(_) => {}
                    None => return Ok(()),
                }
                continue;
            }
        };
        socket.send(message.into()).await?;
    }
}
