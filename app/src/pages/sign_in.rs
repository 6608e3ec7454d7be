//! The pages of signing in with a link.

use leptos::prelude::*;

use super::Card;

/// With a `nonce`, the form submits itself.
#[component]
pub fn Welcome(name: String, token: String, nonce: Option<String>) -> impl IntoView {
    let submit = "document.forms[0].submit()";
    view! {
        <Card title=format!("Welcome, {name}")>
            <p>"This link signs in one browser, once."</p>
            <form method="post" action="/sign-in">
                <input type="hidden" name="token" value=token />
                <button class="button primary" autofocus>"Sign in"</button>
            </form>
            {nonce.map(|nonce| view! { <script nonce=nonce inner_html=submit></script> })}
        </Card>
    }
}

#[component]
pub fn LinkRefused() -> impl IntoView {
    view! {
        <Card title="This link no longer works">
            <p>"It has been used or has expired."</p>
            <HowToGetALink />
        </Card>
    }
}

#[component]
pub fn SignedOut() -> impl IntoView {
    view! {
        <Card title="Sign in to Neural Terminal">
            <p>"You sign in by opening a one-use link."</p>
            <HowToGetALink />
        </Card>
    }
}

#[component]
fn HowToGetALink() -> impl IntoView {
    view! {
        <p>"Ask an administrator for a new one, or run this on the server:"</p>
        <code class="command">"neural-terminal link"</code>
        <small>"From a checkout, that is scripts/run link. Give it the server's --data-dir if you set one."</small>
    }
}
