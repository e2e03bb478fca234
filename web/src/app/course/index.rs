//! The course's chapters, with the learner's progress.

use web_sys::{File, HtmlInputElement};
use yew::prelude::*;
use zooscope_draw::fill;
use zooscope_draw::text::{Language, Phrase};

use crate::app::course::library::{self, Entry, Source, use_loaded};
use crate::app::course::progress::Progress;
use crate::app::route::Route;
use crate::browser;
use crate::driver::Driver;

#[derive(Properties, PartialEq)]
pub struct IndexProps {
    pub driver: Driver,
    pub language: Language,
    pub go: Callback<Route>,
}

#[component]
pub fn Index(IndexProps { driver, language, go }: &IndexProps) -> Html {
    let home = driver.home().to_owned();
    let syllabus = use_loaded(*language, move |language| library::syllabus(home, language));
    let (stored, notice) = (use_state(Progress::load), use_state(String::new));
    let syllabus = match syllabus {
        Some(Ok(syllabus)) => syllabus,
        Some(Err(cause)) => return html! { <main class="index"><p class="failure" role="alert">{ cause }</p></main> },
        None => return html! { <main class="index" /> },
    };
    let progress = Option::clone(&stored).unwrap_or_else(Progress::empty);
    let is_solved = |entry: &&Entry| progress.of(&entry.name).is_some_and(|standing| standing.solved);
    let href = |entry: &Entry| {
        let step = progress.of(&entry.name).filter(|standing| !standing.solved).map_or(0, |standing| standing.step);
        Route::Lesson(Source::Course(entry.name.clone()), step).href()
    };
    let (count, total) = (syllabus.entries.iter().filter(is_solved).count(), syllabus.entries.len());
    let next = syllabus.entries.iter().find(|entry| !is_solved(entry));
    let row = |entry: &Entry| {
        let (class, standing) = match progress.of(&entry.name) {
            Some(standing) if standing.solved => ("done", format!("✓ {}", Phrase::LessonSolved)),
            Some(_) => ("", Phrase::LessonBegun.to_string()),
            None => ("", String::new()),
        };
        let number = syllabus.position(&entry.name).unwrap_or_default() + 1;
        html! { <li {class}><a href={href(entry)}><span class="mark">{ number }</span>{ &entry.title }<small>{ standing }</small></a></li> }
    };
    let chapters = syllabus.entries.chunk_by(|a, b| a.chapter == b.chapter).map(|entries| {
        html! { <section class="panel"><h2>{ &entries[0].chapter }</h2><ol>{ for entries.iter().map(row) }</ol></section> }
    });

    let json = progress.to_json();
    let export = move |_| browser::download("zooscope-progress.json", "application/json", &json);
    let reset = {
        let stored = stored.setter();
        move |_| {
            if browser::window().confirm_with_message(Phrase::ProgressResetSure.text()).unwrap_or(false) {
                Progress::empty().save();
                stored.set(Some(Progress::empty()));
            }
        }
    };
    let import = {
        let (stored, notice, progress) = (stored.setter(), notice.setter(), progress.clone());
        move |event| {
            let (stored, notice, mut progress) = (stored.clone(), notice.clone(), progress.clone());
            let Some(file) = chosen_files(&event).pop() else { return };
            yew::platform::spawn_local(async move {
                let Some(other) = library::text_of(&file).await.ok().and_then(|json| Progress::from_json(&json)) else {
                    return notice.set(fill!(Phrase::ProgressNotOurs, name = file.name()).to_string());
                };
                progress.merge(other);
                progress.save();
                stored.set(Some(progress));
                notice.set(String::new());
            });
        }
    };
    let go = go.clone();
    let open_own = move |event| {
        let files = chosen_files(&event);
        if !files.is_empty() {
            go.emit(Route::Lesson(Source::Files(files.into()), 0));
        }
    };
    html! {
        <main class="index">
            <div class="summary">
                <div>
                    <h2>{ Phrase::Course.text() }</h2>
                    <p>{ Phrase::CourseAbout.text() }</p>
                    <p class="quiet"><progress aria-hidden="true" value={count.to_string()} max={total.to_string()} />{ fill!(Phrase::CourseSolved, count = count, total = total).to_string() }</p>
                </div>
                if let Some(next) = next {
                    <a class="call primary" href={href(next)}>{ if progress == Progress::empty() { Phrase::CourseStart } else { Phrase::CourseContinue }.text() }</a>
                }
            </div>
            <div class="chapters">{ for chapters }</div>
            <div class="actions">
                <button onclick={export}>{ Phrase::ProgressExport.text() }</button>
                <label class="file">{ Phrase::ProgressImport.text() }<input type="file" accept=".json" onchange={import} /></label>
                <button onclick={reset}>{ Phrase::ProgressReset.text() }</button>
                <label class="file" title={Phrase::LessonOwnAbout.text()}>{ Phrase::LessonOwn.text() }<input type="file" multiple=true accept=".md,.zk" onchange={open_own} /></label>
            </div>
            <p class="failure" role="alert">{ if stored.is_none() && notice.is_empty() { Phrase::ProgressUnreadable.text() } else { &notice } }</p>
        </main>
    }
}

/// Clears the field, so that the same files can be chosen again after an edit.
fn chosen_files(event: &Event) -> Vec<File> {
    let input: HtmlInputElement = event.target_unchecked_into();
    let files = input.files().map(|files| (0..files.length()).filter_map(|index| files.get(index)).collect());
    input.set_value("");
    files.unwrap_or_default()
}
