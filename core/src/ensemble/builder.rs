//! Making a client (`CuratorFrameworkFactory.builder`).

use crate::base::{ClientId, Duration};
use crate::client::curator::{Backoff, ConnectionState, Namespace, Settings};
use crate::ensemble::{Client, Ensemble, Listener, Result, listener};
use crate::scenario::{self, Problem};
use crate::shell::News;
use crate::tree::Path;

/// The defaults are Curator's: a session timeout of 60 s and a connection timeout of 15 s.
///
/// ```
/// use std::sync::mpsc::channel;
/// use zooscope_core::ensemble::Ensemble;
/// use zooscope_core::{Backoff, ConnectionState::*, Duration};
///
/// let ensemble = Ensemble::new(3)?;
/// let (states, heard) = channel();
/// ensemble
///     .client("alice")
///     .session_timeout(Duration::seconds(6))
///     .retry(Backoff { base: Duration::millis(200), max_retries: 5, max_sleep: None })
///     .on_state(move |state| states.send(state).unwrap())
///     .start()?;
///
/// ensemble.run("partition alice | s1 s2 s3\nwait 20s\nheal\nwait 10s")?;
/// assert!(heard.try_iter().eq([Connected, Suspended, Lost, Reconnected]));
/// # Ok::<(), zooscope_core::ensemble::Error>(())
/// ```
#[must_use]
pub struct ClientBuilder {
    ensemble: Ensemble,
    name: String,
    servers: Vec<u8>,
    settings: Settings,
    namespace: String,
    listeners: Vec<Listener>,
}

impl ClientBuilder {
    pub(super) fn new(ensemble: Ensemble, name: &str) -> Self {
        let (servers, listeners) = (Vec::new(), Vec::new());
        Self {
            ensemble,
            name: name.to_owned(),
            servers,
            settings: Settings::default(),
            namespace: String::new(),
            listeners,
        }
    }

    /// By id, in the order to try them. The default is all of them, shuffled.
    pub fn servers(self, ids: &[u8]) -> Self {
        Self { servers: ids.to_vec(), ..self }
    }

    pub fn session_timeout(mut self, timeout: Duration) -> Self {
        self.settings.session_timeout = timeout;
        self
    }

    pub fn connection_timeout(mut self, timeout: Duration) -> Self {
        self.settings.connection_timeout = timeout;
        self
    }

    pub fn retry(mut self, backoff: Backoff) -> Self {
        self.settings.backoff = backoff;
        self
    }

    pub fn namespace(self, namespace: &str) -> Self {
        Self { namespace: namespace.to_owned(), ..self }
    }

    pub fn on_state(mut self, mut listen: impl FnMut(ConnectionState) + 'static) -> Self {
        self.listeners.push(listener(move |news| {
            if let News::State(state) = news {
                listen(*state);
            }
        }));
        self
    }

    /// Waits for the first connection.
    pub fn start(self) -> Result<Client> {
        let Self { ensemble, name, servers, mut settings, namespace, listeners } = self;
        let refuse = |problem| scenario::Error { line: 1, problem };
        // It becomes a word of the client's line.
        if namespace.contains(char::is_whitespace) {
            return Err(refuse(Problem::BadName(namespace)).into());
        }
        let top = Path::parse(&format!("/{}", namespace.trim_start_matches('/')));
        settings.namespace = Namespace(top.map_err(|error| refuse(error.into()))?);

        let id = ClientId(ensemble.0.live.borrow().client_names().len() as u8);
        ensemble.0.listeners.borrow_mut().extend(listeners.into_iter().map(|listener| ((id, 0), listener)));
        ensemble
            .enter(|live, hear| live.add_client(&name, &servers, settings, hear))
            .inspect_err(|_| ensemble.0.listeners.borrow_mut().retain(|((client, _), _)| *client != id))?;
        Ok(Client { ensemble, id })
    }
}
