//! Stepping by hand: each server's ballot box, inbox and timers. Every choice is a `deliver` or a `fire` line.

use yew::prelude::*;
use zooscope_core::event::{Election, Event as Happening};
use zooscope_core::view::{Incoming, ServerDetail, ServerView};
use zooscope_core::{Duration, Power, ServerId, ServerState, Timeline, TimerKind, Vote, VoteField};
use zooscope_draw::fill;
use zooscope_draw::text::{Phrase, Text, caption, label};

use crate::app::PanelProps;
use crate::app::records::guess::{self, Sighting};
use crate::player::Player;

/// A vote that changed longer ago than this many steps is not explained.
const STEPS_RECALLED: usize = 400;

#[derive(Clone, PartialEq)]
struct Choice {
    server: ServerId,
    line: String,
    words: String,
}

/// What is said above the servers. It belongs to one revision of the world, and goes with it.
#[derive(Clone, PartialEq)]
enum Word {
    Question(Choice),
    Outcome(Option<(bool, Text)>, Vec<Text>),
}

#[component]
pub fn ByHand(props: &PanelProps) -> Html {
    let PanelProps { driver, view, .. } = props;
    let (guesses_first, word) = (use_state_eq(|| false), use_state_eq(|| None::<(u64, Word)>));
    use_effect_with(driver.clone(), |driver| driver.change(Player::pause));
    let make = {
        let (driver, word) = (driver.clone(), word.setter());
        Callback::from(move |(choice, guess): (Choice, Option<Phrase>)| {
            let outcome = driver.change(|player| make(player, &choice, guess));
            word.set(Some((driver.player().revision(), outcome)));
        })
    };
    let choose = {
        let (driver, word, make, guesses_first) = (driver.clone(), word.setter(), make.clone(), *guesses_first);
        Callback::from(move |choice: Choice| {
            if guesses_first {
                driver.change(Player::pause);
                word.set(Some((driver.player().revision(), Word::Question(choice))));
            } else {
                make.emit((choice, None));
            }
        })
    };
    let question = use_node_ref();
    use_effect_with((question.clone(), Option::clone(&word)), |(question, _)| {
        question.cast::<web_sys::HtmlElement>().map(|question| question.focus());
    });
    let player = driver.player();
    let said = match word.as_ref().filter(|(revision, _)| *revision == player.revision()).map(|(_, word)| word) {
        None => html! { <p class="quiet">{ Phrase::HandAbout.text() }</p> },
        Some(Word::Outcome(verdict, captions)) => html! {
            <p>
                { verdict.as_ref().map(|(is_right, words)| html! { <span class={if *is_right { "correct" } else { "failure" }}>{ words.html() }{ " " }</span> }) }
                { for captions.iter().map(|caption| html! { <>{ caption.html() }{ " " }</> }) }
            </p>
        },
        Some(Word::Question(choice)) => {
            let answer = |name: Phrase, guess| {
                let choice = choice.clone();
                html! { <button onclick={make.reform(move |_| (choice.clone(), guess))}>{ name.text() }</button> }
            };
            html! {
                <div class="question" ref={question} tabindex="-1">
                    <p><span class="code">{ &choice.words }</span>{ " " }{ fill!(Phrase::GuessQuestion, me = choice.server).html() }</p>
                    { for guess::choices(&view.servers[choice.server.index()]).map(|guess| answer(guess, Some(guess))) }
                    { answer(Phrase::GuessSkip, None) }
                </div>
            }
        }
    };
    let on_guessing = {
        let guesses_first = guesses_first.clone();
        move |_| guesses_first.set(!*guesses_first)
    };
    html! {
        <>
            <div class="toolbar hand">
                <div class="said" role="status">{ said }</div>
                <label><input type="checkbox" checked={*guesses_first} onchange={on_guessing} />{ Phrase::HandGuess.text() }</label>
                <button disabled={view.leader.is_none()} title={Phrase::HandFreshAbout.text()} onclick={driver.on::<MouseEvent>(new_election)}>{ Phrase::HandFresh.text() }</button>
            </div>
            <div class="body desks" tabindex="0">{ for view.servers.iter().map(|server| desk(server, props, player.timeline(), &choose)) }</div>
        </>
    }
}

fn make(player: &mut Player, choice: &Choice, guess: Option<Phrase>) -> Word {
    player.pause();
    player.finish_advance();
    let (before, first) = (Sighting::of(player.timeline(), choice.server), player.timeline().position() + 1);
    player.press(&choice.line);
    if player.failure().is_none() {
        player.finish_advance();
    }
    let timeline = player.timeline();
    let outcomes = before.outcomes(&Sighting::of(timeline, choice.server), choice.line.ends_with(" disk"));
    let verdict = guess.map(|guess| outcomes.contains(&guess)).map(|is_right| {
        (is_right, if is_right { fill!(Phrase::GuessRight) } else { fill!(Phrase::GuessWrong, answer = outcomes[0]) })
    });
    Word::Outcome(
        verdict,
        timeline
            .steps(first..timeline.position() + 1)
            .take(3)
            .map(|step| caption(&step.note, timeline.names()))
            .collect(),
    )
}

/// Crashes the leader and lets its learners notice, so that every first vote is on its way and none has arrived.
fn new_election(player: &mut Player) {
    player.pause();
    let view = player.timeline().view();
    let Some(leader) = view.leader else { return };
    player.press(&format!("crash {leader}"));
    for id in
        view.servers.iter().filter(|server| server.id != leader && server.power == Power::Up).map(|server| server.id)
    {
        while player.failure().is_none() {
            player.finish_advance();
            let detail = ServerDetail::of(player.timeline().run().world(), id);
            if detail.inbox.iter().any(|incoming| incoming.from == leader.into() && !incoming.is_cut) {
                player.press(&format!("deliver {leader} {id}"));
            } else if detail.unflushed > 0 {
                player.press(&format!("deliver {id} disk"));
            } else {
                break;
            }
        }
    }
}

fn desk(server: &ServerView, props: &PanelProps, timeline: &Timeline, choose: &Callback<Choice>) -> Html {
    let (id, detail) = (server.id, ServerDetail::of(timeline.run().world(), server.id));
    let button = |class: &'static str, words: String, line: String, disabled: bool| {
        let (title, choice) = (line.clone(), Choice { server: id, line, words: words.clone() });
        html! { <button {class} {title} {disabled} onclick={choose.reform(move |_| choice.clone())}>{ words }</button> }
    };
    let mut choices: Vec<Html> = Vec::new();
    // A dead server reads nothing, and its machine only turns the sender away.
    for Incoming { from, message, behind, is_cut } in detail.inbox.iter().filter(|_| server.power != Power::Down) {
        let (other, what) = (
            label::host(*from, &props.view),
            message.as_ref().map_or_else(|| Phrase::HandHandshake.to_string(), label::message),
        );
        let more = if *behind > 0 { format!(" {}", fill!(Phrase::HandBehind, count = behind)) } else { String::new() };
        let words = format!("{}{more}", fill!(Phrase::HandFrom, other = other, message = what));
        choices.push(button(
            if message.is_some() { "mail" } else { "" },
            words,
            format!("deliver {other} {id}"),
            *is_cut,
        ));
    }
    choices.extend(server.flush.map(|_| button("", Phrase::HandDisk.to_string(), format!("deliver {id} disk"), false)));
    let mut fired: Vec<TimerKind> = Vec::new();
    for timer in server.timers.iter().filter(|timer| !matches!(timer.kind, TimerKind::Dial | TimerKind::Sweep)) {
        if !fired.contains(&timer.kind) {
            fired.push(timer.kind);
            let left = label::duration(Duration(timer.span.due.0.saturating_sub(props.view.time.0)));
            let words = format!("{} · {left}", fill!(Phrase::HandFire, timer = timer.kind.name()));
            choices.push(button("alarm", words, format!("fire {id} {}", timer.kind.name()), server.power != Power::Up));
        }
    }
    html! {
        <article aria-label={id.to_string()}>
            <h3>{ id.to_string() }<small>{ label::role(server).text() }{ detail.round.map(|round| format!(" · {}", fill!(Phrase::HandBallots, round = round))) }</small></h3>
            { for choices.iter().cloned() }
            { choices.is_empty().then(|| html! { <p class="quiet">{ Phrase::HandIdle.text() }</p> }) }
            { detail.vote.map(|own| ballot_box(id, own, &detail.ballots, timeline)) }
        </article>
    }
}

fn ballot_box(id: ServerId, own: Vote, ballots: &[(ServerId, Vote, ServerState)], timeline: &Timeline) -> Html {
    let recent = timeline
        .steps(0..timeline.position() + 1)
        .rev()
        .take(STEPS_RECALLED)
        .filter(|step| step.note.actor == Some(id.into()));
    let decided_by = recent
        .map_while(|step| match step.note.event {
            Happening::Election(Election::Began { .. } | Election::RoundJoined { .. }) => None,
            Happening::Election(Election::VoteChanged { decided_by, .. }) => Some(Some(decided_by)),
            _ => Some(None),
        })
        .flatten()
        .next();
    let fields = [(VoteField::Epoch, "epoch"), (VoteField::Zxid, "zxid"), (VoteField::Id, "id")];
    let row = |voter: String, vote: Vote, decided_by: Option<VoteField>| {
        let values = [vote.epoch.to_string(), vote.zxid.to_string(), vote.leader.to_string()];
        let cells = fields.iter().zip(values).map(|((field, _), value)| html! { <td class={classes!((Some(*field) == decided_by).then_some("winner"))}>{ value }</td> });
        html! { <tr class={classes!((vote == own).then_some("agrees"))}><th scope="row">{ voter }</th>{ for cells }</tr> }
    };
    let why = fields
        .iter()
        .find(|field| Some(field.0) == decided_by)
        .map(|(_, name)| fill!(Phrase::HandDecidedBy, field = name).to_string());
    html! {
        <table class="ballots">
            { why.map(|why| html! { <caption>{ why }</caption> }) }
            <tr><td />{ for fields.map(|(_, name)| html! { <th scope="col">{ name }</th> }) }</tr>
            { row(Phrase::HandOwnVote.to_string(), own, decided_by) }
            { for ballots.iter().filter(|ballot| ballot.0 != id).map(|&(voter, vote, _)| row(voter.to_string(), vote, None)) }
        </table>
    }
}
