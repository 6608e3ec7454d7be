//! The small mark that tells needs-you from working from done, by shape as well as by colour.

use leptos::prelude::*;
use model::marks::Mark;

/// `work` names what is done, as in "Command finished".
#[component]
pub fn MarkView(
    #[prop(into)] mark: Signal<Option<Mark>>,
    #[prop(default = "Command")] work: &'static str,
) -> impl IntoView {
    let mark = Memo::new(move |_| mark.get());
    move || {
        let (class, label, percent) = match mark.get()? {
            Mark::Working(None) => ("badge is-working", "Working".into(), 0),
            Mark::Working(Some(percent)) => {
                ("badge is-working", format!("Working, {percent}%"), percent)
            }
            Mark::Finished => ("badge is-good", format!("{work} finished"), 0),
            Mark::Failed => ("badge is-bad", format!("{work} failed"), 0),
            Mark::Bell => ("badge", "Bell".into(), 0),
            Mark::NeedsYou => ("badge", "Needs you".into(), 0),
        };
        Some(
            view! { <span class=class style=format!("--done:{percent}%") role="img" aria-label=label.clone() title=label></span> },
        )
    }
}
