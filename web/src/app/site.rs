//! The app's pages: the front, the course's index, a lesson and the sandbox.

use yew::prelude::*;
use zooscope_draw::text::Phrase;

use crate::app::course::{Index, LessonPage, Source};
use crate::app::route::{Route, use_route};
use crate::app::{Sandbox, address, header};
use crate::driver::DriverProps;
use crate::player::Player;
use crate::theatre::{Frame, Theatre, use_view};

#[component]
pub fn App(DriverProps { driver }: &DriverProps) -> Html {
    let view = use_view(driver);
    let (route, visits, go) = use_route(driver);
    // The sandbox's run waits while the course has the stage.
    use_effect_with((driver.clone(), matches!(route, Route::Course | Route::Lesson(..))), |(driver, is_away)| {
        let (driver, parked) = (driver.clone(), is_away.then(|| driver.change(Player::park)));
        move || parked.into_iter().for_each(|parked| driver.change(|player| player.resume(parked)))
    });
    use_effect_with((driver.clone(), visits), |(driver, visits)| {
        if *visits > 0 {
            address::arrive(driver);
        }
    });

    let language = driver.player().language();
    let page = match route.clone() {
        Route::Sandbox => return html! { <Sandbox driver={driver.clone()} {view} frame={Frame} /> },
        Route::Course => html! { <Index driver={driver.clone()} {language} {go} /> },
        Route::Lesson(source, step) => {
            let key = if let Source::Course(name) = &source { name.clone() } else { String::new() };
            html! { <LessonPage {key} driver={driver.clone()} {view} frame={Frame} {source} {step} {go} /> }
        }
        Route::Front => html! {
            <main class="front">
                <div class="pitch">
                    <h2>{ Phrase::FrontTitle.text() }</h2>
                    <p>{ Phrase::FrontAbout.text() }</p>
                    <a class="call primary" href={Route::Course.href()}>{ Phrase::CourseStart.text() }</a>
                    <a class="call" href={Route::Sandbox.href()}>{ Phrase::FrontSandbox.text() }</a>
                </div>
                <div class="panel main"><Theatre driver={driver.clone()} {view} frame={Frame} /></div>
            </main>
        },
    };
    let link = |to: Route, name: Phrase| {
        html! { <a href={to.href()} aria-current={(to == route).then_some("page")}>{ name.text() }</a> }
    };
    html! {
        <div class={classes!("site", (!address::owns_page(driver)).then_some("guest"))} lang={language.tag()}>
            if address::owns_page(driver) {
                <header>
                    <h1><a href={Route::Front.href()}>{ "Zooscope" }</a></h1>
                    <nav>{ link(Route::Course, Phrase::Course) }{ link(Route::Sandbox, Phrase::Sandbox) }</nav>
                    <header::Preferences driver={driver.clone()} {language} />
                </header>
            }
            { page }
        </div>
    }
}
