//! The menu that jumps ahead: to the next turning point, or until a condition holds.

use yew::prelude::*;
use zooscope_core::scenario::Probe;
use zooscope_core::view::View;
use zooscope_core::{KeeperState, Power, ServerState};
use zooscope_draw::fill;
use zooscope_draw::text::Phrase;

use crate::app::{PanelProps, chosen_from_menu, open_menu};
use crate::player::{Landmark, Skip};

const LANDMARKS: [(Phrase, Landmark); 4] = [
    (Phrase::NextElection, Landmark::Election),
    (Phrase::NextCommit, Landmark::Commit),
    (Phrase::NextWatch, Landmark::Watch),
    (Phrase::NextHandoff, Landmark::Handoff),
];

#[component]
pub fn GoTo(PanelProps { driver, view, .. }: &PanelProps) -> Html {
    // The menu stands still while it has the focus, or playback would change it under the user's hand.
    let offered = use_state(Vec::new);
    let onfocus = {
        let (offered, view) = (offered.setter(), view.clone());
        move |_| offered.set(conditions(&view))
    };
    let onchange = {
        let (driver, offered) = (driver.clone(), offered.clone());
        move |event: Event| {
            let Some(index) = chosen_from_menu(&event) else { return };
            driver.change(|player| {
                player.pause();
                let timeline = player.timeline();
                let goal = match index.checked_sub(LANDMARKS.len()) {
                    None => Ok(Skip::Next(LANDMARKS[index].1, timeline.position() + 1)),
                    Some(index) => Probe::parse(&offered[index].1, timeline.run())
                        .map(|probe| Skip::Until(probe, timeline.moment())),
                };
                goal.into_iter().for_each(|goal| player.pursue(goal));
                offered.set(conditions(&player.timeline().view()));
            });
        }
    };
    html! {
        <select class="menu" aria-label={Phrase::GoTo.text()} {onfocus} {onchange} onkeydown={open_menu}>
            <option selected=true>{ Phrase::GoTo.text() }</option>
            <optgroup label={Phrase::GoToNext.text()}>{ for LANDMARKS.map(|(name, _)| html! { <option>{ name.text() }</option> }) }</optgroup>
            <optgroup label={Phrase::GoToUntil.text()}>{ for offered.iter().map(|(name, _)| html! { <option>{ name }</option> }) }</optgroup>
        </select>
    }
}

/// Those that do not hold now, each with its wording in the scenario language.
fn conditions(view: &View) -> Vec<(String, String)> {
    let mut all = Vec::new();
    let mut offer = |phrase: Phrase, me: &str, message: &str, rest: &str| {
        all.push((fill!(phrase, me = me, message = message).to_string(), format!("{me} {rest} {message}")));
    };
    match view.leader {
        Some(leader) => ["PROPOSAL", "COMMIT"]
            .iter()
            .for_each(|message| offer(Phrase::UntilSent, &leader.to_string(), message, "sends")),
        None => offer(Phrase::UntilLeader, "", "", "leader"),
    }
    for server in view.servers.iter().filter(|server| server.power != Power::Down) {
        match server.state {
            Some(ServerState::Looking) if server.voter => {
                offer(Phrase::UntilFollower, &server.id.to_string(), "", "is follower")
            }
            Some(ServerState::Looking) => {}
            _ => offer(Phrase::UntilLooking, &server.id.to_string(), "", "is looking"),
        }
    }
    for client in view.clients.iter().filter(|client| !client.session_ended) {
        match client.state {
            _ if client.power == Power::Down => {}
            KeeperState::SyncConnected => offer(Phrase::UntilDisconnected, &client.name, "", "is disconnected"),
            _ => offer(Phrase::UntilConnected, &client.name, "", "is connected"),
        }
        offer(Phrase::UntilExpired, &client.name, "", "is expired");
    }
    if view.violations.is_empty() {
        offer(Phrase::UntilBroken, "", "", "broken");
    }
    all
}
