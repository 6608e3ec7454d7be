//! The pages of signing in with a link.

use leptos::prelude::*;

use super::Card;
use crate::SIGN_IN_KEY;

/// A link that is still good. A form spends it, so that fetching the page does not.
pub struct Offer {
    /// Whose link it is.
    pub name: String,
    pub token: String,
    pub request_id: String,
    /// Someone else, whom the browser is signed in as.
    pub replaces: Option<String>,
    pub submits_itself: bool,
}

/// The form that spends a link. It warns if the browser is signed in as someone else.
#[component]
pub fn Welcome(offer: Offer, nonce: String) -> impl IntoView {
    let Offer {
        name,
        token,
        request_id,
        replaces,
        submits_itself,
    } = offer;
    let remember = format!(
        "try {{ localStorage.setItem('{SIGN_IN_KEY}', document.forms[0].request_id.value) }} catch {{}}"
    );
    let script = if submits_itself {
        format!("{remember} document.forms[0].submit()")
    } else {
        remember
    };
    let form = move |button: AnyView| form(token, request_id, button, script, nonce);
    if let Some(current) = replaces {
        let switch = view! { <button class="button">{format!("Sign in as {name}")}</button> };
        return view! {
            <Card title=format!("This link is for {name}")>
                <p>{format!("You are signed in as {current}. Using the link signs you out here, and spends it, so that {name} cannot use it.")}</p>
                <a class="button primary" href="/" autofocus>{format!("Stay signed in as {current}")}</a>
                {form(switch.into_any())}
            </Card>
        }
        .into_any();
    }
    view! {
        <Card title=format!("Welcome, {name}")>
            <p>{format!("This link signs in one browser as {name}, once.")}</p>
            {form(view! { <button class="button primary" autofocus>"Sign in"</button> }.into_any())}
            <small>
                {format!("Not {name}? Ask an administrator for your own link, or on the server run ")}
                <code>"neural-terminal link NAME"</code>"."
            </small>
        </Card>
    }
    .into_any()
}

fn form(
    token: String,
    request_id: String,
    button: AnyView,
    script: String,
    nonce: String,
) -> impl IntoView {
    view! {
        <form method="post" action="/sign-in">
            <input type="hidden" name="token" value=token />
            <input type="hidden" name="request_id" value=request_id />
            {button}
        </form>
        <script nonce=nonce inner_html=script></script>
    }
}

/// For a used or expired link. It repeats this browser's sign-in if that lost its reply.
#[component]
pub fn LinkRefused(
    signed_in_as: Option<String>,
    token: Option<String>,
    nonce: String,
) -> impl IntoView {
    // Someone whose sign-in lost its reply opens the link again. The same request finishes it.
    let repeat = format!(
        "const id = localStorage.getItem('{SIGN_IN_KEY}'); localStorage.removeItem('{SIGN_IN_KEY}'); \
         if (id) {{ document.forms[0].request_id.value = id; document.forms[0].submit(); }}"
    );
    match signed_in_as {
        Some(name) => view! {
            <Card title=format!("You are signed in as {name}")>
                <p>"The link that you opened has been used or has expired."</p>
                <a class="button primary" href="/" autofocus>"Go to the desktop"</a>
            </Card>
        }
        .into_any(),
        None => view! {
            <Card title="This link no longer works">
                <p>"It has been used or has expired."</p>
                <HowToGetALink />
                {token.map(|token| form(token, String::new(), ().into_any(), repeat, nonce))}
            </Card>
        }
        .into_any(),
    }
}

/// For a visitor with no sign-in: says how to get a link.
#[component]
pub fn SignedOut() -> impl IntoView {
    view! {
        <Card title="Sign in to Neural Terminal">
            <p>"You sign in by opening a one-use link."</p>
            <HowToGetALink />
        </Card>
    }
}

/// For someone whom an administrator has disabled: says who can undo that.
#[component]
pub fn Disabled() -> impl IntoView {
    view! {
        <Card title="Your account is disabled">
            <p>"An administrator has disabled it. They can enable it, and give you a new sign-in link, from People."</p>
        </Card>
    }
}

#[component]
fn HowToGetALink() -> impl IntoView {
    view! {
        <p>"Get one from Your devices where you are still signed in, or ask an administrator. Or run this on the server, with your name:"</p>
        <code class="command">"neural-terminal link NAME"</code>
        <small>
            "Without a name, the link is the first administrator's. From a checkout, the command is scripts/run link. "
            "Give it the server's --data-dir if you set one."
        </small>
    }
}
