//! The statements that only say how a run is drawn: `detail` and `focus`.

use crate::base::named;
use crate::event::{Broadcast, Event, Recovery, Scene, Service};
use crate::monitor::{Note, Remark};
use crate::scenario::error::Problem;
use crate::scenario::run::{Activity, Run};
use crate::scenario::script::Statement;
use crate::scenario::term::Term;
use crate::scenario::words;
use crate::tree::{Path, TxnBody};

named! {
    /// How much of the ensemble's inside is shown.
    #[non_exhaustive]
    Detail {
        Client = "client",
        Plain = "plain",
        Protocol = "protocol",
    }
}

impl Detail {
    pub fn parse(word: &str) -> Result<Self, Problem> {
        words::keyword(Term::Value, word.trim(), Self::ALL, Self::name)
    }
}

impl Run {
    /// The level that the scenario asks for at this moment.
    pub fn detail(&self) -> Detail {
        let level = |statement: &Statement| if let Statement::Detail(level) = statement { Some(*level) } else { None };
        self.statements_in_force().find_map(level).unwrap_or(Detail::Protocol)
    }

    /// The path that the scenario has pinned at this moment.
    pub(crate) fn focus(&self) -> Option<&Path> {
        let mut statements = self.statements_in_force();
        statements
            .find_map(|statement| if let Statement::Focus(path) = statement { Some(path) } else { None })?
            .as_ref()
    }

    /// Latest first. Those that come next count too, or a run would open on a frame at the wrong level.
    fn statements_in_force(&self) -> impl Iterator<Item = &Statement> {
        let statements = &self.scenario.statements;
        let is_at_boot = self.advances == 0 && self.activity == Activity::Ready;
        let ahead =
            statements[self.statement..].iter().take_while(|placed| is_at_boot && placed.statement.is_for_show());
        statements[..self.statement + ahead.count()].iter().rev().map(|placed| &placed.statement)
    }
}

impl Statement {
    pub(super) fn is_for_show(&self) -> bool {
        matches!(self, Self::Detail(_) | Self::Focus(_))
    }
}

impl Note {
    /// Whether it passes between servers with nothing for a client to see, so that `detail client` skips it.
    pub fn is_internal(&self) -> bool {
        match &self.event {
            _ if matches!(self.remark(), Some(Remark::TooLarge { .. })) => false,
            Event::Recovery(Recovery::Established { .. }) => false,
            Event::Broadcast(Broadcast::Committed { txn, .. }) => matches!(txn.body, TxnBody::CreateSession { .. }),
            Event::Service(event) => !matches!(
                event,
                Service::ReadServed { .. } | Service::WatchFired { .. } | Service::SessionExpired { .. }
            ),
            Event::Election(_) | Event::Recovery(_) | Event::Broadcast(_) => true,
            Event::Scene(
                Scene::Held { to: Some(other) }
                | Scene::Released { to: Some(other) }
                | Scene::Delayed { to: Some(other), .. }
                | Scene::Reset { other },
            ) => other.server().is_some() && self.actor.is_some_and(|actor| actor.server().is_some()),
            Event::Scene(event) => matches!(event, Scene::Delivered { .. } | Scene::Flushed),
            _ => false,
        }
    }
}
