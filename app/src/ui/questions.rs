//! Asking a person to confirm something, or for one line of text.

use futures::channel::oneshot;
use leptos::html;
use leptos::prelude::*;
use protocol::limits::TITLE_CHARS;

use super::Dialog;

#[derive(Clone, Default)]
pub struct Question {
    pub title: String,
    pub detail: String,
    /// Text to show as it is, such as a command.
    pub quote: Option<String>,
    /// The label and first value of a field to fill in.
    pub field: Option<(&'static str, String)>,
    /// The label of the button that says yes.
    pub action: &'static str,
    pub is_destructive: bool,
}

#[derive(Clone, Copy)]
pub struct Questions {
    current: RwSignal<Option<Question>>,
    answer: StoredValue<Option<oneshot::Sender<String>>>,
}

impl Questions {
    pub fn new() -> Self {
        Self {
            current: RwSignal::new(None),
            answer: StoredValue::new(None),
        }
    }

    /// The field's text, or `None` if the person declined.
    pub async fn ask(self, question: Question) -> Option<String> {
        let (answer, answered) = oneshot::channel();
        self.answer.set_value(Some(answer));
        self.current.set(Some(question));
        answered.await.ok()
    }

    pub async fn confirm(self, question: Question) -> bool {
        self.ask(question).await.is_some()
    }

    fn settle(self, text: Option<String>) {
        self.current.set(None);
        if let Some((answer, text)) = self.answer.write_value().take().zip(text) {
            let _ = answer.send(text);
        }
    }

    pub fn view(self) -> impl IntoView {
        move || {
            self.current
                .get()
                .map(|question| view! { <QuestionDialog question questions=self /> })
        }
    }
}

#[component]
fn QuestionDialog(question: Question, questions: Questions) -> impl IntoView {
    let Question {
        title,
        detail,
        quote,
        field,
        action,
        is_destructive,
    } = question;
    let input = NodeRef::<html::Input>::new();
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        questions.settle(Some(
            input
                .get_untracked()
                .map(|input| input.value())
                .unwrap_or_default(),
        ));
    };
    let has_field = field.is_some();
    let field = field.map(|(label, value)| {
        let select = move |event: web_sys::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
        view! {
            <label class="field">
                {label}
                <input node_ref=input value=value maxlength=TITLE_CHARS autocomplete="off" on:focus=select />
            </label>
        }
    });
    view! {
        <Dialog label=title.clone() class="question" on_close=move || questions.settle(None)>
            <form on:submit=submit>
                <h2>{title}</h2>
                {(!detail.is_empty()).then(|| view! { <p>{detail}</p> })}
                {quote.map(|quote| view! { <pre class="quote" tabindex="0">{quote}</pre> })}
                {field}
                <div class="actions">
                    <button type="button" class="button" autofocus=!has_field on:click=move |_| questions.settle(None)>
                        "Cancel"
                    </button>
                    <button class="button primary" class:danger=is_destructive>{action}</button>
                </div>
            </form>
        </Dialog>
    }
}
