//! A teacher's own lesson: choosing its files, and hearing what is wrong with them.

use web_sys::{File, HtmlInputElement};
use yew::prelude::*;
use zooscope_draw::text::Phrase;

use crate::app::course::Source;
use crate::app::route::Route;

pub fn chooser(name: Phrase, go: Callback<Route>) -> Html {
    let onchange = move |event| {
        let files = chosen_files(&event);
        if !files.is_empty() {
            go.emit(Route::Lesson(Source::Files(files.into()), 0));
        }
    };
    html! {
        <label class="file" title={Phrase::LessonOwnAbout.text()}>{ name.text() }<input type="file" multiple=true accept=".md,.zk" {onchange} /></label>
    }
}

/// With a way to try again. A browser cannot read a chosen file anew once it has been edited.
pub fn mistakes(causes: &[String], source: &Source, go: &Callback<Route>, reload: &Callback<()>) -> Html {
    html! {
        <div class="panel mistakes">
            <div role="alert">{ for causes.iter().map(|cause| html! { <p class="failure">{ cause }</p> }) }</div>
            if let Source::Files(_) = source {
                { chooser(Phrase::LessonChooseAgain, go.clone()) }
            } else {
                <button onclick={reload.reform(drop::<MouseEvent>)}>{ Phrase::LessonRetry.text() }</button>
            }
        </div>
    }
}

/// Clears the field, so that the same files can be chosen again after an edit.
pub fn chosen_files(event: &Event) -> Vec<File> {
    let input: HtmlInputElement = event.target_unchecked_into();
    let files = input.files().map(|files| (0..files.length()).filter_map(|index| files.get(index)).collect());
    input.set_value("");
    files.unwrap_or_default()
}
