//! Snippets that put the current run in someone's docs.

use yew::prelude::*;
use zooscope_core::Moment;
use zooscope_draw::fill;
use zooscope_draw::text::Phrase;

use crate::app::share::snippet;
use crate::app::{PanelProps, Sheet};
use crate::link;

#[component]
pub fn Embed(PanelProps { driver, on_side, .. }: &PanelProps) -> Html {
    let (player, home) = (driver.player(), driver.home());
    // A figure ends with its last statement, and the sandbox may have run on.
    let text = player.whole_run();
    let script = format!("<script src=\"{}zooscope.js\"></script>", html_escape::encode_double_quoted_attribute(home));
    let frame = format!("{home}embed.html#{}", link::fragment(&link::pack(&text), Moment::default()));
    let frame = html_escape::encode_double_quoted_attribute(&frame);
    let forms = [
        (Phrase::EmbedHtml, format!("{script}\n{}", element(&text))),
        (Phrase::EmbedMarkdown, format!("{script}\n\n{}", fenced(&text))),
        (
            Phrase::EmbedFrame,
            format!(
                "<iframe src=\"{frame}\" title=\"Zooscope\" width=\"100%\" height=\"740\" frameborder=\"0\"></iframe>"
            ),
        ),
    ];
    html! {
        <Sheet title={Phrase::EmbedTitle.to_string()} on_side={on_side.clone()}>
            <p>{ fill!(Phrase::EmbedAbout).html() }</p>
            { for forms.map(|(name, code)| html! { <><h3>{ name.text() }</h3>{ snippet(name, code) }</> }) }
            <p class="quiet">{ fill!(Phrase::EmbedHosting).html() }</p>
        </Sheet>
    }
}

/// Without blank lines, at which Markdown would end the HTML.
fn element(scenario: &str) -> String {
    let lines = scenario.lines().filter(|line| !line.trim().is_empty());
    let inside: String = lines.map(|line| format!("  {}\n", html_escape::encode_text(line))).collect();
    format!("<zoo-scope>\n{inside}</zoo-scope>")
}

fn fenced(scenario: &str) -> String {
    let longest_run = scenario.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(3.max(longest_run + 1));
    format!("{fence}zooscope\n{}\n{fence}", scenario.trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scenario_cannot_break_out_of_its_snippet() {
        assert_eq!(
            element("say </zoo-scope>\n\na> ls / &\n"),
            "<zoo-scope>\n  say &lt;/zoo-scope&gt;\n  a&gt; ls / &amp;\n</zoo-scope>"
        );
        assert_eq!(fenced("say ```\n"), "````zooscope\nsay ```\n````");
    }
}
