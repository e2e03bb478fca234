//! The link to the moment shown.

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;
use zooscope_draw::fill;
use zooscope_draw::text::Phrase;

use crate::app::{PanelProps, Sheet};
use crate::browser;

/// Some chat programs cut a message at about this length.
const LONG: usize = 2_000;

#[component]
pub fn Share(PanelProps { driver, side, on_side, .. }: &PanelProps) -> Html {
    let link = format!("{}#{}", driver.home(), driver.player().link());
    let copied = use_state(String::new);
    use_effect_with(side.clone(), {
        let (link, copied) = (link.clone(), copied.setter());
        move |_| {
            yew::platform::spawn_local(async move {
                copied.set(if browser::copy(&link).await { link } else { String::new() })
            })
        }
    });
    html! {
        <Sheet title={Phrase::Share.to_string()} on_side={on_side.clone()}>
            <p role="status">{ fill!(if *copied == link { Phrase::ShareCopied } else { Phrase::ShareCopyIt }).html() }</p>
            { snippet(Phrase::ShareLink, link.clone()) }
            if link.len() > LONG {
                <p class="failure">{ fill!(Phrase::ShareLong, count = link.len()).to_string() }</p>
            }
            if driver.player().draft().is_some() {
                <p class="failure">{ Phrase::ShareWithoutEdit.text() }</p>
            }
            <p class="quiet">{ Phrase::ShareAbout.text() }</p>
        </Sheet>
    }
}

/// Text to copy. A click selects all of it.
pub fn snippet(name: Phrase, value: String) -> Html {
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlTextAreaElement>().select();
    html! { <textarea class="snippet" aria-label={name.text()} readonly=true rows="6" {value} {onfocus} /> }
}
