//! Standard input and output. Each has a thread, so that a pipe which nobody reads holds up no client.

use std::io::{self, BufRead, Write};
use std::thread;
use std::time::Duration;

use tokio::sync::mpsc;

/// Past this many unread lines, more are dropped.
const UNREAD_MAX: usize = 10_000;

#[derive(Clone)]
pub struct Terminal(mpsc::Sender<Message>);

enum Message {
    Out(String),
    Error(String),
    Done(mpsc::Sender<()>),
}

impl Terminal {
    pub fn open() -> Self {
        let (sender, mut messages) = mpsc::channel(UNREAD_MAX);
        thread::spawn(move || {
            while let Some(message) = messages.blocking_recv() {
                // A reader that has gone is no reason to stop serving.
                match message {
                    Message::Out(line) => _ = writeln!(io::stdout(), "{line}"),
                    Message::Error(line) => _ = writeln!(io::stderr(), "{line}"),
                    Message::Done(done) => drop(done),
                }
            }
        });
        Self(sender)
    }

    pub fn say(&self, line: impl Into<String>) {
        _ = self.0.try_send(Message::Out(line.into()));
    }

    pub fn complain(&self, line: String) {
        _ = self.0.try_send(Message::Error(line));
    }

    /// Gives the last lines a second to be written.
    pub async fn close(self) {
        let (done, mut is_done) = mpsc::channel(1);
        _ = self.0.try_send(Message::Done(done));
        _ = tokio::time::timeout(Duration::from_secs(1), is_done.recv()).await;
    }
}

pub fn lines() -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::channel(1);
    thread::spawn(move || {
        let mut typed = io::stdin().lock().split(b'\n').map_while(Result::ok);
        typed.try_for_each(|line| {
            sender.blocking_send(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').to_owned())
        })
    });
    lines
}

/// Ctrl-C, or a test fixture's `terminate`. Both are caught from this call on.
#[cfg(unix)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}
