//! Picking the two sides of a partition.

use yew::prelude::*;
use zooscope_core::{Host, Power};
use zooscope_draw::text::{Phrase, label};

use crate::app::{PanelProps, Sheet, Side};

#[component]
pub fn Partition(props: &PanelProps) -> Html {
    let PanelProps { driver, view, on_side, .. } = props;
    let far = props.far_side();
    let clients =
        view.clients.iter().filter(|client| client.power != Power::Down).map(|client| Host::Client(client.id));
    let hosts: Vec<Host> = view.servers.iter().map(|server| server.id.into()).chain(clients).collect();
    let choice = |&host: &Host| {
        let (is_far, onchange) = (far.contains(&host), props.open::<Event>(toggle(far, host)));
        let role = host.server().map(|server| label::role(&view.servers[server.index()]).text());
        html! { <label><input type="checkbox" checked={is_far} {onchange} />{ label::host(host, view) }<small>{ role }</small></label> }
    };
    let side = |is_far| {
        hosts
            .iter()
            .filter(|host| far.contains(host) == is_far)
            .map(|&host| label::host(host, view))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let (line, is_split) =
        (format!("partition {} | {}", side(true), side(false)), !side(true).is_empty() && !side(false).is_empty());
    let onclick = {
        let (driver, line, on_side) = (driver.clone(), line.clone(), on_side.clone());
        move |_| {
            driver.change(|player| player.press(&line));
            on_side.emit(None);
        }
    };
    html! {
        <Sheet title={Phrase::PartitionTitle.to_string()} on_side={on_side.clone()}>
            <p class="quiet">{ Phrase::PartitionAbout.text() }</p>
            <div class="choices">{ for hosts.iter().map(choice) }</div>
            <div class="actions"><button class="primary" disabled={!is_split} {onclick}>{ Phrase::PartitionDo.text() }</button></div>
            <p class="code quiet">{ is_split.then_some(line) }</p>
        </Sheet>
    }
}

pub fn toggle(far: &[Host], host: Host) -> Side {
    Side::Partition(
        far.iter().copied().filter(|&other| other != host).chain((!far.contains(&host)).then_some(host)).collect(),
    )
}
